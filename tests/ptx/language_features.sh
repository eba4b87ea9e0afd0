#!/bin/bash
# Runs language_features.cu on the emulator, as nvcc builds it with and without optimization.
set -euo pipefail
[ -n "$CUDA_NVCC" ] || exit 77
program=$BUILD/tests/ptx/language_features
trap 'rm -f "$program"' EXIT

for option in -G --use_fast_math; do
    "$CUDA_NVCC" "$option" -arch=compute_90 -cudart shared -L"$CUDA_LIB" -o "$program" \
        "$SOURCE/tests/ptx/language_features.cu"
    output=$("$STAGE/bin/opencudart" run --emulate -- "$program")
    diff <(echo "$output") <(echo "864 threads passed, 12.00")
done
