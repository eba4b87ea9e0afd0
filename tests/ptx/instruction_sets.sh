#!/bin/bash
# Repeats the tests of execution with the builds for older CPUs, which glibc's tunable selects.
set -euo pipefail

for feature in AVX512F AVX2; do
    if grep -qiw "$feature" /proc/cpuinfo; then
        for program in control_flow memory random_programs synchronization; do
            GLIBC_TUNABLES=glibc.cpu.hwcaps=-$feature "$BUILD/tests/ptx/13/$program"
        done
    fi
done
