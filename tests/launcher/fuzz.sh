#!/bin/bash
# Usage: fuzz.sh SECONDS. Runs the harnesses that "make fuzz-launcher" builds, in their folder.
set -euo pipefail
mkdir -p binary arguments

echo 'int cudaGetDevice(); int main() { return cudaGetDevice(); }' |
    clang -x c - -x none -s -Wl,-z,noseparate-code -o binary/seed \
        "$STAGE/lib/opencudart/13/libcudart.so.13"
printf '%s\n' run --emulate=2 --trace a --fail cudaMalloc:1:cudaErrorNoDevice --fail \
    cudaFree:2 --stats -- libcudart-0123abcd.so.13 >arguments/run
printf '%s\n' info --json --emulate-memory 1G -h --version >arguments/info

for harness in binary arguments; do
    "./fuzz_$harness" -max_total_time="$1" -timeout=5 -close_fd_mask=2 -verbosity=0 \
        -print_final_stats=1 "$harness"
done
