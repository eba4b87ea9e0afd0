#!/usr/bin/env python3
"""Runs the conformance scenarios of the test bundle that holds this script.

replay   runs them on the emulator, and compares with NVIDIA's recorded transcripts
compare  runs them on the GPU under NVIDIA's library and ours, and compares the two
"""

import argparse
import difflib
import functools
import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Callable, Dict, Iterator, List, NamedTuple, Optional, Tuple

KIT = Path(__file__).resolve().parent.parent
OURS = KIT / "lib" / "opencudart"
NVIDIA = KIT / "nvidia"
EMULATOR = OURS / "emulator"
FAST_PATHS_OFF = {"OPENCUDART_THREADS": "0", "OPENCUDART_CACHE": "0"}
# By default, a small machine leaves downloads to the driver.
FAST_PATHS_ON = {"OPENCUDART_THREADS": "3"}
# These programs also run with the block cache, whose reused blocks need not read as zero.
CACHED_PROGRAMS = ("reuse", "memory", "concurrent_capture", "forward_progress")
NEEDS_NEWER_DRIVER = re.compile(r"cudaErrorCallRequiresNewerDriver|returned 36, expected")
# The functions of CUDA 12.9 that the driver of 12.0 cannot serve, as a program imports them.
AFTER_12_0 = re.compile(
    rb"""cuCtxCreate_v4 | cuda( Device(Un)?[rR]egisterAsyncNotification | FuncGet(Name|ParamInfo)
        | Graph(AddNode|ConditionalHandleCreate|(Exec)?NodeSetParams)
        | Library(EnumerateKernels|GetKernelCount) | Memcpy(3D)?BatchAsync
        | Stream(BeginCaptureToGraph|GetDevice|GetCaptureInfo_v3)
        | (EventElapsedTime|Graph\w+|MemAdvise|MemPrefetchAsync|StreamUpdateCapture\w+)_v2
    )(_ptsz)?\0""",
    re.VERBOSE,
)


class Scenario(NamedTuple):
    release: str  # What it was built against: a major, or 13.2.
    program: Path
    name: str
    kind: str

    @property
    def title(self) -> str:
        return f"{self.program.name}.{self.name}"

    def file_in(self, folder: Path) -> Path:
        return folder / self.release / f"{self.title}.txt"


def major_of(release: str) -> str:
    return release.partition(".")[0]


def environment(*folders: Path, **variables: str) -> Dict[str, str]:
    inherited = os.environ.get("LD_LIBRARY_PATH", "").split(":")
    path = ":".join(filter(None, [*map(str, folders), *inherited]))
    return {**os.environ, **variables, "LD_LIBRARY_PATH": path}


def scenarios(prefixes: List[str]) -> Iterator[Scenario]:
    """A prefix may start with a release, as in 12/memory."""
    for program in sorted((KIT / "conformance").glob("1[0-9]*/*")):
        release = program.parent.name
        if program.suffix:
            continue
        env = environment(OURS / major_of(release), EMULATOR)
        for line in subprocess.check_output([program], env=env, text=True).splitlines():
            name, kind = line.split()
            scenario = Scenario(release, program, name, kind)
            names = (scenario.title, f"{release}/{scenario.title}")
            if any(name.startswith(tuple(prefixes) or "") for name in names):
                yield scenario


def transcript(scenario: Scenario, libraries: Path, *folders: Path, **variables: str) -> str:
    major = major_of(scenario.release)
    folder = libraries / (major if libraries == OURS else scenario.release)
    command = [scenario.program, scenario.name, folder / f"libcudart.so.{major}"]
    env = environment(folder, *folders, **variables)
    try:
        done = subprocess.run(
            command, env=env, stdout=subprocess.PIPE, timeout=120, cwd=scenario.program.parent
        )
    except subprocess.TimeoutExpired as timeout:
        return (timeout.stdout or b"").decode(errors="replace") + "FAILED: timed out\n"
    ending = f"FAILED: status {done.returncode}\n" if done.returncode else ""
    return done.stdout.decode(errors="replace") + ending


def difference(expected: str, actual: str, label: str) -> str:
    if expected == actual:
        return actual[-500:] if "FAILED: " in actual else ""
    lines = difflib.unified_diff(
        expected.splitlines(True), actual.splitlines(True), "NVIDIA", label, n=1
    )
    return "".join(lines)


def emulate(scenario: Scenario, **variables: str) -> str:
    return transcript(scenario, OURS, EMULATOR, OPENCUDART_EMULATE="1", **FAST_PATHS_ON, **variables)


def check_with_cache(scenario: Scenario, expected: str, run: Callable[..., str]) -> str:
    if scenario.program.name not in CACHED_PROGRAMS:
        return ""
    texts = expected, run(OPENCUDART_CACHE="1")
    expected, actual = (re.sub(r"(?m)^.*zero.*\n", "", text) for text in texts)
    return difference(expected, actual, "ours, with the block cache")


def while_served(expected: str, actual: str) -> Tuple[str, str]:
    """Ends both transcripts at the first call that needs a newer driver."""
    lines = actual.splitlines(True)
    for number, line in enumerate(lines):
        if NEEDS_NEWER_DRIVER.search(line):
            return "".join(expected.splitlines(True)[:number]), "".join(lines[:number])
    return expected, actual


def replay(scenario: Scenario, arguments: argparse.Namespace) -> str:
    file = scenario.file_in(KIT / "conformance" / "transcripts")
    if not file.exists():
        return "no transcript has been recorded\n"
    expected = file.read_text().split("\n", 1)[1]
    report = difference(expected, emulate(scenario), "ours")
    report = report or check_with_cache(scenario, expected, functools.partial(emulate, scenario))
    if report or scenario.release != "12":
        return report
    oldest = emulate(scenario, OPENCUDART_EMULATE_DRIVER="12.0")
    if AFTER_12_0.search(scenario.program.read_bytes()):
        expected, oldest = while_served(expected, oldest)
    return difference(expected, oldest, "ours, on the driver of CUDA 12.0")


@functools.lru_cache(maxsize=None)
def gpu() -> str:
    query = ["nvidia-smi", "-i", "0", "--query-gpu=name,driver_version", "--format=csv,noheader"]
    return subprocess.check_output(query, text=True).strip().replace(", ", ", driver ")


def keep(folder: Optional[Path], whose: str, scenario: Scenario, text: str) -> None:
    if folder:
        file = scenario.file_in(folder / whose)
        file.parent.mkdir(parents=True, exist_ok=True)
        version = (NVIDIA / scenario.release / "version").read_text().strip()
        file.write_text(f"# {whose}: libcudart {version} on {gpu()}\n{text}")


def compare(scenario: Scenario, arguments: argparse.Namespace) -> str:
    actual = transcript(scenario, OURS)
    if scenario.kind == "own":
        return actual if "FAILED: " in actual else ""
    expected = transcript(scenario, NVIDIA)
    keep(arguments.keep, "nvidia", scenario, expected)
    keep(arguments.keep, "ours", scenario, actual)
    report = difference(expected, actual, "ours")
    cached = functools.partial(transcript, scenario, OURS)
    report = report or check_with_cache(scenario, expected, cached)
    if arguments.also_slow and not report:
        slow = transcript(scenario, OURS, **FAST_PATHS_OFF)
        return difference(expected, slow, "ours, with the fast paths off")
    return report


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("mode", choices=["replay", "compare"])
    parser.add_argument("prefixes", nargs="*", help="only the scenarios that start with these")
    parser.add_argument("--keep", type=Path, help="record the transcripts in this folder")
    parser.add_argument("--also-slow", action="store_true", help="also with the fast paths off")
    arguments = parser.parse_intermixed_args()

    chosen = list(scenarios(arguments.prefixes))
    if arguments.mode == "replay":
        check, workers = replay, 2
        chosen = [scenario for scenario in chosen if scenario.kind == "replayed"]
    else:
        check, workers = compare, 4

    failed = 0
    with ThreadPoolExecutor(workers) as pool:
        for scenario, report in zip(chosen, pool.map(lambda s: check(s, arguments), chosen)):
            verdict = "FAIL" if report else "ok"
            print(f"{verdict} {scenario.release}/{scenario.title}\n{report}", end="", flush=True)
            failed += bool(report)
    print(f"{len(chosen) - failed} passed, {failed} failed")
    return 1 if failed or not chosen else 0


if __name__ == "__main__":
    sys.exit(main())
