#!/bin/sh
# Runs NVIDIA's nvcc for CUDA @MAJOR@, and has it link opencudart. Build systems recognize a Toolkit
# by this file, so it reports a version even where NVIDIA's is not installed.

# PATH may lead back to this script: directly, from the other major version, or through ccache.
[ -z "${IS_OPENCUDART_NVCC_PROBE-}" ] || exit 1

find_nvcc() (
    IFS=:
    for directory in $PATH /usr/local/cuda/bin /usr/local/cuda-@MAJOR@*/bin /opt/cuda/bin; do
        case $(IS_OPENCUDART_NVCC_PROBE=1 "$directory/nvcc" --version 2>/dev/null) in
        *'release @MAJOR@.'*) echo "$directory/nvcc" && break ;;
        esac
    done
)

root=$(dirname "$(dirname "$(readlink -f "$0")")")
nvcc=$(find_nvcc)

case ${nvcc:+found}:$* in
found:*__cmake_determine_cuda)
    # The other lines name NVIDIA's directories, in which CMake would find NVIDIA's runtime.
    "$nvcc" "$@" 2>&1 | grep NVVMIR_LIBRARY_DIR=
    ;;
found:*)
    exec "$nvcc" -L"$root/lib64" -L"$root/lib64/stubs" "$@"
    ;;
:--version | :-V)
    echo 'opencudart, with no device compiler, release @RELEASE@, V@RELEASE@.0'
    ;;
*)
    echo "$0: this needs NVIDIA's nvcc for CUDA @MAJOR@, and PATH has none" >&2
    exit 127
    ;;
esac
