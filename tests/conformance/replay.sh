#!/bin/bash
# Replays NVIDIA's recorded transcripts on the emulator.
[ -n "$CUDA_LIB" ] || exit 77
exec python3 "$BUILD/bundle/conformance/run.py" replay
