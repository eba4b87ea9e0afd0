"""Links the conformance scenarios to NVIDIA's static runtime, and runs them under the launcher.

emulator  compares the redirected programs with NVIDIA's recorded transcripts
gpu       compares the redirected and the stripped programs with a run without the launcher
"""

import argparse
import difflib
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

BUNDLE = Path(__file__).resolve().parent.parent
LIBRARIES = BUNDLE / "lib/opencudart"
LAUNCHER = [BUNDLE / "bin/opencudart", "run"]
ARCHIVES = ["support.a", "libcudadevrt.a", "libcudart_static.a"]
EMULATED = [*LAUNCHER, "--emulate=1", "--threads=3"]


def link_program(source_object: Path, directory: Path) -> Path:
    major_directory = source_object.parent
    program = directory / major_directory.name / source_object.stem
    program.parent.mkdir(exist_ok=True)
    device_link = major_directory.glob(f"{program.name}.dlink")
    subprocess.run(["g++", "-o", program, source_object, *device_link,
                    *(major_directory / name for name in ARCHIVES),
                    LIBRARIES / "emulator/libcuda.so.1", "-Wl,--allow-shlib-undefined", "-ldl",
                    "-lrt", "-pthread"], check=True)
    subprocess.run(["strip", "-o", f"{program}.stripped", program], check=True)
    return program


def list_scenarios(program: Path, kinds: "list[str]") -> "list[tuple[Path, str]]":
    listing = subprocess.check_output([*EMULATED, program], text=True).splitlines()
    return [(program, name) for name, kind in map(str.split, listing) if kind in kinds]


def run_scenario(*command) -> str:
    result = subprocess.run(command, stdout=subprocess.PIPE, timeout=120, errors="replace")
    return result.stdout + (f"FAILED: status {result.returncode}\n" if result.returncode else "")


def compare_scenario(program: Path, name: str, is_emulated: bool) -> str:
    major = program.parent.name
    runtime = LIBRARIES / major / f"libcudart.so.{major}"
    actual = {"redirected": run_scenario(*(EMULATED if is_emulated else LAUNCHER), program, name,
                                         runtime)}
    if is_emulated:
        transcript = BUNDLE / f"conformance/transcripts/{major}/{program.name}.{name}.txt"
        expected = transcript.read_text().split("\n", 1)[1]
    else:
        expected = run_scenario(program, name, "static")
        actual["stripped"] = run_scenario(*LAUNCHER, f"{program}.stripped", name, "static")
    report = expected[-500:] if "FAILED: " in expected else ""
    for label, text in actual.items():
        report += "".join(difflib.unified_diff(expected.splitlines(True), text.splitlines(True),
                                               "NVIDIA", label, n=1))
    return report and f"FAIL {major}/{program.name}.{name}\n{report}"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("where", choices=["emulator", "gpu"])
    is_emulated = parser.parse_args().where == "emulator"
    kinds = ["replayed"] if is_emulated else ["replayed", "gpu"]
    with tempfile.TemporaryDirectory() as directory, ThreadPoolExecutor(4) as pool:
        programs = pool.map(lambda path: link_program(path, Path(directory)),
                            sorted(BUNDLE.glob("launcher/static/*/*.o")))
        scenarios = [scenario for path in programs for scenario in list_scenarios(path, kinds)]
        reports = pool.map(lambda scenario: compare_scenario(*scenario, is_emulated), scenarios)
        failures = [report for report in reports if report]
    print(*failures, f"{len(scenarios) - len(failures)} passed, {len(failures)} failed", sep="")
    return 1 if failures or not scenarios else 0


if __name__ == "__main__":
    sys.exit(main())
