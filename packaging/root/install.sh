#!/bin/sh
# Usage: install.sh PKGLIBDIR MAJOR CPU TOOLKIT_INCLUDE_DIRECTORY, in the build directory.
#
# Installs PKGLIBDIR/cuda-MAJOR, which has the Toolkit's layout and no absolute path to itself.
# If TOOLKIT_INCLUDE_DIRECTORY is empty, no file of NVIDIA's is copied.
set -eu
umask 022

root=$1/cuda-$2
major=$2
cpu=$3
toolkit_headers=$4
templates=$(dirname "$0")
headers=$templates/../../include

version=$(sed -n "s/^#define OPENCUDART_RUNTIME_VERSION \($major...\)/\1/p" "$headers/parts/base.h")
release=$major.$((version % 1000 / 10))

# expand_template NAME [SED_OPTION...]
expand_template() {
    template=$templates/$1
    shift
    sed -e "s/@MAJOR@/$major/g" -e "s/@RELEASE@/$release/g" "$@" "$template"
}

# Projects pass no -DOPENCUDART_MAJOR, and some read CUDART_VERSION from the header's text.
install_runtime_headers() {
    install -m 644 "$headers"/*.h "$root/include"
    install -m 644 "$headers"/parts/*.h "$headers"/parts/*.def "$root/include/parts"
    sed -i "s/^\(#define OPENCUDART_MAJOR\) .*/\1 $major/" "$root/include/parts/base.h"
    sed -i "s/^\(#define CUDART_VERSION\) .*/\1 $version/" "$root/include/cuda_runtime_api.h"
}

# Prints where NVIDIA's headers may be: in its wheel, beside ours, or else in a Toolkit.
list_header_directories() {
    if [ "$major" = 12 ]; then package=cuda_runtime; else package=cu$major; fi
    for minor in $(seq 8 19); do
        echo "../../../python3.$minor/site-packages/nvidia/$package/include"
    done
    echo "/usr/local/cuda-$major/include" /usr/local/cuda/include /opt/cuda/include
}

# print_forwarding_header NAME
print_forwarding_header() {
    echo "/* Includes NVIDIA's $1, which this package may not contain. */"
    printf '#pragma GCC system_header\n#if __has_include_next(<%s>)\n#include_next <%s>\n' "$1" "$1"
    for directory in $(list_header_directories); do
        printf '#elif __has_include("%s")\n#include "%s"\n' "$directory/$1" "$directory/$1"
    done
    printf '#else\n#error "%s"\n#endif\n' \
        "$1 is NVIDIA's: install a CUDA $major Toolkit, or the opencudart wheel's extra cu$major"
}

install_driver_headers() {
    for name in cuda.h cudaTypedefs.h; do
        if [ -n "$toolkit_headers" ]; then
            install -m 644 "$toolkit_headers/$name" "$root/include"
        else
            print_forwarding_header "$name" >"$root/include/$name"
        fi
    done
}

# For a file that -l finds, the linker records only the base name. A linker script avoids that.
install_libraries() {
    install -m 644 "root/libcudart.so.$major" "$root/lib64"
    echo "INPUT(libcudart.so.$major)" >"$root/lib64/libcudart.so"
    ln -s "../../$major/libcudart_static.a" "$root/lib64"
    install -m 644 root/libcuda.so "$root/lib64/stubs"
    # The runtime looks for the emulator beside its own directory.
    ln -s ../emulator "$root"
}

# install_pkg_config_files LIBRARY DIRECTORY_SUFFIX
install_pkg_config_files() {
    for name in "$1" "$1-$major" "$1-$release"; do
        expand_template library.pc.in -e "s/@LIBRARY@/$1/" -e "s|@SUFFIX@|$2|" \
            >"$root/lib64/pkgconfig/$name.pc"
    done
}

# The other paths by which a Toolkit's files are known.
install_directory_links() {
    target=$root/targets/$(echo "$cpu" | sed s/aarch64/sbsa/)-linux
    mkdir -p "$target"
    ln -s ../../include "$target/include"
    ln -s ../../lib64 "$target/lib"
    ln -s lib64 "$root/lib"
}

rm -rf "$root"
mkdir -p "$root/bin" "$root/include/parts" "$root/lib64/stubs" "$root/lib64/pkgconfig"
install_runtime_headers
install_driver_headers
install_libraries
install_pkg_config_files cudart ''
install_pkg_config_files cuda /stubs
install_directory_links
echo "CUDA Version $release.0" >"$root/version.txt"
expand_template version.json.in >"$root/version.json"
expand_template nvcc.sh >"$root/bin/nvcc"
chmod 755 "$root/bin/nvcc"
