#!/bin/bash
# The handlers for the host's widest instruction set and for its baseline give the same results for
# every form. The results also match the GPU's recordings, if there are any.
set -e
export LD_LIBRARY_PATH="$STAGE/lib/opencudart/emulator"
run="$BUILD/bundle/instructions/run.sh"
own_recordings=$(mktemp -d)
trap 'rm -rf "$own_recordings"' EXIT

bash "$run" record "$own_recordings"
GLIBC_TUNABLES=glibc.cpu.hwcaps=-AVX2 bash "$run" check "$own_recordings"
bash "$run" check "$SOURCE/tests/instructions/recordings"
