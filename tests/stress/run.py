#!/usr/bin/env python3
"""Runs the model test of the test bundle that holds this script, and checks that it reached every fast path.

emulator  under our library, on three emulated devices
gpu       under NVIDIA's library and then ours, on this machine's GPUs
"""

import argparse
import errno
import mmap
import os
import subprocess
import sys
from pathlib import Path
from typing import Dict, List

HERE = Path(__file__).resolve().parent
OURS = HERE.parent / "lib" / "opencudart"
MADV_COLLAPSE = 25


def has_spare_cpu() -> bool:
    limit = Path("/sys/fs/cgroup/cpu.max")
    quota, period = limit.read_text().split() if limit.exists() else ("max", "")
    return len(os.sched_getaffinity(0)) > 1 and (quota == "max" or int(quota) >= 2 * int(period))


def has_shared_huge_pages() -> bool:
    with mmap.mmap(-1, 4 << 20) as pages:
        pages.write(bytes(len(pages)))
        try:
            pages.madvise(MADV_COLLAPSE)
        except OSError as error:
            return error.errno != errno.EINVAL
    return True


def is_open_to_this_machine(path: str) -> bool:
    if path.startswith("cached"):
        return True
    return has_spare_cpu() and path.startswith("staged")


def run(options: argparse.Namespace, folders: List[Path], **variables: str) -> Dict[str, str]:
    """The first folder holds the runtime."""
    search = [*map(str, folders), *filter(None, [os.environ.get("LD_LIBRARY_PATH")])]
    launcher = [HERE.parent / "bin/opencudart", "run"] if variables and options.launcher else []
    report = subprocess.run(
        [*launcher, HERE / options.major / "model", str(options.seed), str(options.operations)],
        env={**os.environ, **variables, "LD_LIBRARY_PATH": ":".join(search)},
        stdout=subprocess.PIPE,
        text=True,
    )
    print(report.stdout, end="", flush=True)
    if report.returncode:
        sys.exit(f"seed {options.seed} failed with status {report.returncode} under {folders[0]}")
    facts = dict(line.split(" ", 1) for line in report.stdout.splitlines())
    if Path(facts.pop("runtime")).parent != folders[0]:
        sys.exit(f"the runtime in use was not the one in {folders[0]}")
    return facts


def run_ours(options: argparse.Namespace, *folders: Path, **variables: str) -> None:
    spy = str(HERE / "spy.so")
    variables["OPENCUDART_THREADS"] = "9"  # Or a small machine would stage no download.
    if options.cache:
        variables["OPENCUDART_CACHE"] = "1"
    counts = run(options, [OURS / options.major, *folders], OPENCUDART_DRIVER=spy, **variables)
    missed = [path for path, n in counts.items() if n == "0" and is_open_to_this_machine(path)]
    missed = [path for path in missed if options.cache or not path.startswith("cached")]
    if missed:
        sys.exit(f"never reached: {', '.join(missed)}")


def run_launched(options: argparse.Namespace, *folders: Path, **variables: str) -> None:
    """The spy cannot see the interposer's calls, so staged copies are made but not counted."""
    counts = run(options, [OURS / options.major, *folders], OPENCUDART_THREADS="9", **variables)
    if counts["large-pinned"] == "0" and has_spare_cpu() and has_shared_huge_pages():
        sys.exit("never reached: large-pinned")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("where", choices=["emulator", "gpu"])
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--operations", type=int, default=8000)
    parser.add_argument("--major", choices=["12", "13"], default="13")
    parser.add_argument("--cache", action="store_true", help="with the block cache")
    parser.add_argument("--launcher", action="store_true", help="over the interposer")
    options = parser.parse_args()
    run_product = run_launched if options.launcher else run_ours
    if options.where == "emulator":
        run_product(options, OURS / "emulator", OPENCUDART_EMULATE="3")
    else:
        run(options, [HERE.parent / "nvidia" / options.major])
        run_product(options)


if __name__ == "__main__":
    main()
