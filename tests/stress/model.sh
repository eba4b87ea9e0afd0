#!/bin/bash
# The model test on the emulator, with another seed for each major.
set -e
run=(python3 "$BUILD/bundle/stress/run.py" emulator --operations 6000)
"${run[@]}" --major 12 --seed 12 --cache
"${run[@]}" --major 13 --seed 13
# A sanitizer cannot instrument the audit module, which has its own libc.
[[ $CFLAGS == *-fsanitize* ]] || "${run[@]}" --major 13 --seed 14 --launcher --operations 2000
