#!/bin/bash
# Runs the GPU tests that need neither CUDA arrays nor a GPU's machine code.
set -eu
LD_LIBRARY_PATH=$STAGE/lib/opencudart/emulator "$BUILD/bundle/observe/13/interposer_rows"
OPENCUDART_EMULATE=1 python3 -B "$BUILD/bundle/observe/on_gpu.py" \
    -k capture_with_everything_on -k mistakes_are_explained -k graphs_allocation_leaks
