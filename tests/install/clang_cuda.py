"""Clang's CUDA mode builds with pkg-config's flags, and the kernel runs on the emulator."""

from pathlib import Path

from user import SOURCE, STAGE, TOOLKITS, User, main, manual

DEVICE_CODE = """
__global__ void use_helpers(uint2 *pair, cuComplex *z)
{
    *pair = make_uint2(dim3(1, 2).y, threadIdx.x);
    *z = cuCmulf(*z, make_cuComplex(1, 2));
}
"""


class ClangCuda(User):
    def create_toolkit(self):
        """Gives conda's CUDA 12.9 the layout that clang expects."""
        toolkit = self.home / "cuda"
        conda_prefix = Path(TOOLKITS[12].path("NVCC")).parent.parent
        toolkit.mkdir()
        for name in "bin", "nvvm":
            (toolkit / name).symlink_to(conda_prefix / name)
        (toolkit / "include").symlink_to(TOOLKITS[12].path("INCLUDE"))
        (toolkit / "lib64").symlink_to(TOOLKITS[12].path("LIB"))
        return toolkit

    def create_compatibility_flags(self):
        """Clang includes a header of cuRAND, and before version 17 it needs texture references."""
        (self.home / "empty").mkdir()
        for name in "curand_mtgp32_kernel.h", "texture_fetch_functions.h":
            (self.home / "empty" / name).touch()
        return "-idirafter empty -D__CLANG_CUDA_TEXTURE_INTRINSICS_H__ -Wno-unknown-cuda-version"

    def test_device_code_uses_the_toolkits_headers(self):
        self.require("clang++")
        self.install()
        names = sorted(path.name for path in Path(STAGE).glob("include/opencudart/*.h"))
        includes = "".join(f"#include <{name}>\n" for name in names)
        program = (SOURCE / "tests/install/app.cu").read_text()
        (self.home / "app.cu").write_text(includes + DEVICE_CODE + program)

        command = manual("clang++ app.cu", 13).rstrip()
        command = command.replace("/usr/local/cuda-12.9", str(self.create_toolkit()))
        self.shell(f"{command} {self.create_compatibility_flags()}")
        self.assert_shared(12)
        self.assertIn("CUDA 12: cudaSuccess: 7 14 21", self.run_app())


if __name__ == "__main__":
    main()
