#!/bin/bash
# Usage: late_free.sh [RUNS]. A global Thrust vector, freed after main, must exit with 0 each time.
set -euo pipefail
bundle=$(realpath "$(dirname "$0")/..")
runs=${1:-200}
ours=$bundle/lib/opencudart/13

# One connection halves the time that the driver takes to start.
export CUDA_DEVICE_MAX_CONNECTIONS=1 LD_LIBRARY_PATH=$ours${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
passed=$(seq "$runs" | xargs -P 4 -I {} "$bundle/lifecycle/vector" | grep -cxF "7 $ours/libcudart.so.13")
echo "$passed of $runs runs passed"
((passed == runs))
