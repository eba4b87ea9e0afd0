#!/bin/bash
# Runs Thrust's and CUB's algorithms on the emulator.
[ -n "$CUDA_NVCC" ] || exit 77
LD_LIBRARY_PATH=$STAGE/lib/opencudart/13:$STAGE/lib/opencudart/emulator \
    exec "$BUILD/bundle/kernels/13/algorithms"
