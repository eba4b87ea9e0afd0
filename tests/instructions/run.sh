#!/bin/bash
# usage: run.sh record|check DIRECTORY
# Writes the recordings in DIRECTORY, or compares with those that it has, on the libcuda.so.1 that
# the dynamic loader finds.
directory=$(dirname "$0")
status=0
for forms in "$directory"/forms/*.txt; do
    recording=${2:?expected a directory}/$(basename "$forms")
    if [[ $1 == record ]]; then
        "$directory/instructions" record "$forms" >"$recording" || status=1
    elif [[ -e $recording ]]; then
        "$directory/instructions" check "$forms" <"$recording" || status=1
    fi
done
exit $status
