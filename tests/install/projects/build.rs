// As -sys crates do: validate CUDA_HOME by its cuda.h, and pass a search path but no RPATH.
fn main() {
    let root = std::env::var("CUDA_HOME").expect("CUDA_HOME is not set");
    assert!(std::path::Path::new(&root).join("include/cuda.h").is_file());
    println!("cargo:rustc-link-search=native={}/lib64", root);
    println!("cargo:rustc-link-lib=dylib=cudart");
}
