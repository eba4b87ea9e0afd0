"""Print the emulator's speed against scalar C and, optionally, against another implementation."""

import argparse
import os
import statistics
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

FIRST_SORT_RUN_COUNT = 5


class Timing(NamedTuple):
    cpu_ms: float
    wall_ms: float
    scalar_ms: float


Timings = dict[str, Timing]
Environment = dict[str, str]


def run_program(command: list[str], environment: Environment, cpu_count: int) -> Timings:
    cpus = sorted(os.sched_getaffinity(0))[:cpu_count]
    process = subprocess.run(
        ["taskset", "--cpu-list", ",".join(map(str, cpus)), *command],
        env=os.environ | environment,
        stdout=subprocess.PIPE,
        text=True,
        check=False,
    )
    if process.returncode:
        sys.exit(f"{command[0]} exited with status {process.returncode} under {environment}")
    rows = (line.split("\t") for line in process.stdout.splitlines() if "\t" in line)
    return {title: Timing(*map(float, values)) for title, *values in rows}


def measure_other(program: str, directory: Path, settings: list[str]) -> dict[str, float]:
    """Return each workload's lowest CPU time over the settings, each of which is NAME=VALUE."""
    variants = [dict([setting.partition("=")[::2]]) for setting in settings] or [{}]
    runs = [
        run_program([program], {"LD_LIBRARY_PATH": str(directory)} | variant, 1)
        for variant in variants
    ]
    return {title: min(run[title].cpu_ms for run in runs) for title in runs[0]}


def print_row(cells: list[str]) -> None:
    print("| " + " | ".join(cells) + " |")


def print_table(times_ms: dict[str, dict[str, float]], ratios: dict[str, dict[str, float]]) -> None:
    """times_ms and ratios map a column's heading to its values by workload."""
    print_row(["Kernel", *times_ms, *ratios])
    print("|---|" + "--:|" * (len(times_ms) + len(ratios)))
    for title in next(iter(times_ms.values())):
        print_row(
            [title]
            + [f"{column[title]:.1f}" for column in times_ms.values()]
            + [f"{column[title]:.2f}×" for column in ratios.values()]
        )
    means = [f"{statistics.geometric_mean(column.values()):.2f}×" for column in ratios.values()]
    print_row(["Geometric mean", *[""] * len(times_ms), *means])


def print_kernels(program: str, environment: Environment, arguments: argparse.Namespace) -> None:
    one_cpu = run_program([program], environment, 1)
    ours = {title: timing.cpu_ms for title, timing in one_cpu.items()}
    peers = {"Scalar C": {title: timing.scalar_ms for title, timing in one_cpu.items()}}
    if arguments.other:
        peers["Other"] = measure_other(program, arguments.other, arguments.other_settings)
    ratios = {
        f"{name} / emulator": {title: times[title] / ours[title] for title in ours}
        for name, times in peers.items()
    }
    if len(os.sched_getaffinity(0)) > 1:
        two_cpus = run_program([program], environment, 2)
        ratios["One CPU / two"] = {
            title: one_cpu[title].wall_ms / two_cpus[title].wall_ms for title in ours
        }
    columns = {"Emulator": ours} | peers
    print_table({f"{name}, ms": times for name, times in columns.items()}, ratios)


def print_latencies(directory: Path, environment: Environment) -> None:
    empty = run_program([str(directory / "workloads"), "empty"], environment, 2)["empty"]
    first_sort_ms = min(
        run_program([str(directory / "first_sort")], environment, 2)["first_sort"].wall_ms
        for _ in range(FIRST_SORT_RUN_COUNT)
    )
    print(f"\nLaunch of an empty kernel, and its wait: {empty.wall_ms * 1000:.1f} µs")
    print(f"First thrust::sort of a process: {first_sort_ms:.1f} ms")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("programs", type=Path, help="directory of workloads and first_sort")
    parser.add_argument("runtime", type=Path, help="directory of our libcudart.so.13")
    parser.add_argument("--other", type=Path, help="directory of another libcudart.so.13")
    parser.add_argument(
        "--other-settings",
        nargs="*",
        default=[],
        metavar="NAME=VALUE",
        help="environment variables to try one at a time on --other; the fastest counts",
    )
    arguments = parser.parse_args()
    for directory in (arguments.runtime, arguments.other):
        if directory and not (directory / "libcudart.so.13").exists():
            parser.error(f"{directory} has no libcudart.so.13")
    environment = {"LD_LIBRARY_PATH": str(arguments.runtime), "OPENCUDART_EMULATE": "1"}
    print_kernels(str(arguments.programs / "workloads"), environment, arguments)
    print_latencies(arguments.programs, environment)


if __name__ == "__main__":
    main()
