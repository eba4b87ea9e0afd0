"""Says what tests each export: a conformance scenario, or else a unit test with a mock driver.

Its evidence is the symbols that the tests' object files use. It fails if an export has neither
kind of test, or if docs/compatibility.md does not hold the table that it prints.
"""

import os
import subprocess
import sys
from pathlib import Path
from typing import Iterable, Set

from exports import exports, shared

BUILD = Path(os.environ["BUILD"])
DOCUMENT = Path(os.environ["SOURCE"]) / "docs" / "compatibility.md"
HEADING = """\
| Library | Exports | In a conformance scenario | Only in a mock test | In neither |
|---|---|---|---|---|"""


def symbols(file: Path, *options: str) -> Set[str]:
    listing = subprocess.check_output(["nm", "-P", *options, file], text=True)
    return {line.split()[0] for line in listing.splitlines()}


def uses(file: Path) -> Set[str]:
    """A test that calls dlsym has its symbols as strings."""
    linked = symbols(file, "--undefined-only")
    if "dlsym" not in linked:
        return linked
    strings = subprocess.check_output(["strings", "--data", file], text=True)
    return linked | set(strings.splitlines())


def used_by(files: Iterable[Path]) -> Set[str]:
    return set().union(*map(uses, files))


def objects(folder: str, major: int) -> Iterable[Path]:
    """Those that the Makefile names, since a build folder may hold stale ones too."""
    names = os.environ["COVERING_OBJECTS"].split()
    return [BUILD / name for name in names if name.startswith(f"{folder}/{major}")]


def has_stand_ins(file: Path) -> bool:
    return any(name.startswith("mock_") for name in symbols(file, "--defined-only"))


def main() -> int:
    if not all(os.environ[name] for name in ("CUDA_NVCC", "CUDA12_NVCC", "CUDA132_LIB")):
        print("the scenarios need the Toolkits of CUDA 12.9, 13.0 and 13.2")
        return 77
    rows, complaints = [HEADING], []
    for major in (12, 13):
        names = {name.split("@")[0] for name in exports(shared(major)) if "@" in name}
        compared = names & used_by(objects("objects", major))
        stood_in = names & used_by(filter(has_stand_ins, objects("tests/unit", major))) - compared
        untested = names - compared - stood_in
        counts = " | ".join(str(len(kind)) for kind in (names, compared, stood_in, untested))
        rows.append(f"| `libcudart.so.{major}` | {counts} |")
        complaints += [f"nothing tests {name} in CUDA {major}" for name in sorted(untested)]
        for name in sorted(stood_in):
            print(f"only a mock tests {name} in CUDA {major}")
    table = "\n".join(rows)
    if table not in DOCUMENT.read_text():
        complaints.append(f"{DOCUMENT.name} does not hold this table")
    print(table, *complaints, sep="\n")
    return 1 if complaints else 0


if __name__ == "__main__":
    sys.exit(main())
