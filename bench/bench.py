#!/usr/bin/env python3
"""Runs the benchmarks of the bundle that holds this script, under NVIDIA's library and ours in turn."""

import argparse
import os
import subprocess
import sys
from pathlib import Path
from typing import Iterator, List

import chart
from figures import Row, gather, table

HERE = Path(__file__).resolve().parent
sys.path.append(str(HERE.parent / "conformance"))
from run import KIT, NVIDIA, OURS, Scenario, environment, gpu, transcript  # noqa: E402

RUNTIME_PARTS = ["copies", "few_cpus", "contention", "allocations", "cache", "calls", "launches", "start", "side_by_side"]
PARTS = [*RUNTIME_PARTS, "observing", "pytorch"]


def runtime_rows(major: str, part: str, rounds: int) -> Iterator[Row]:
    scenario = Scenario(major, HERE / major / "runtime", part, "gpu")

    def run(library: str) -> str:
        if part == "side_by_side":
            theirs = str(NVIDIA / major / f"libcudart.so.{major}")
            return transcript(scenario, OURS, NVIDIA_RUNTIME=theirs) if library == "ours" else ""
        if part == "allocations" and library == "ours":
            # Large pinned blocks need the interposer, which the launcher's audit module loads.
            audit = str(OURS / "audit.so")
            return transcript(scenario, OURS, LD_AUDIT=audit, OPENCUDART_RUNTIME="nvidia")
        cache = "1" if part == "cache" else "0"
        return transcript(scenario, OURS if library == "ours" else NVIDIA, OPENCUDART_CACHE=cache)

    if part != "few_cpus":
        yield from gather(run, rounds)
        return
    cpus = os.sched_getaffinity(0)
    for count in (1, 2, 4):
        os.sched_setaffinity(0, sorted(cpus)[:count])
        yield from gather(run, rounds, f", on {count} CPU{'s' * (count > 1)}")
    os.sched_setaffinity(0, cpus)


def run_pytorch(library: str) -> str:
    launcher = [KIT / "bin" / "opencudart", "run", "--"] if library == "ours" else []
    command = [*launcher, sys.executable, HERE / "pytorch.py", library]
    return subprocess.check_output(command, text=True)


def show(title: str, rows: List[Row]) -> None:
    if rows:
        print(f"\n### {title}\n", *table(rows), sep="\n", flush=True)


def show_observing() -> None:
    print("\n### Observing, in CUDA 13\n", flush=True)
    subprocess.run([HERE / "observing"], env=environment(OURS / "13"), cwd=HERE, check=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"only these, of: {' '.join(PARTS)}")
    parser.add_argument("--major", choices=["12", "13"], help="only this CUDA")
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--chart", type=Path, help="draw the copies of CUDA 13 here (matplotlib)")
    arguments = parser.parse_args()
    parts = arguments.parts or PARTS
    if not set(parts) <= set(PARTS):
        parser.error(f"the parts are: {' '.join(PARTS)}")

    print(f"{gpu()}, {len(os.sched_getaffinity(0))} CPUs, {arguments.rounds} rounds")
    for major in [arguments.major] if arguments.major else ["13", "12"]:
        if not (HERE / major).exists():
            continue
        own = [part for part in parts if part in RUNTIME_PARTS]
        rows = [row for part in own for row in runtime_rows(major, part, arguments.rounds)]
        show(f"CUDA {major}", rows)
        if arguments.chart and major == "13":
            chart.draw(rows, arguments.chart)
    if "observing" in parts:
        show_observing()
    if "pytorch" in parts:
        show("PyTorch", list(gather(run_pytorch, arguments.rounds)))


if __name__ == "__main__":
    main()
