"""NVIDIA's libraries and tools, with its runtime and with ours. It runs from the bundle, on a GPU."""

import os
import subprocess
import sys
import unittest
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "observe"))
from expect import LinesCase  # noqa: E402

HERE = Path(__file__).resolve().parent
KIT = HERE.parent
NVIDIA = KIT / "nvidia/13/libcudart.so.13"
OURS = KIT / "lib/opencudart/13/libcudart.so.13"
LAUNCHER = [str(KIT / "bin/opencudart"), "run", "--"]


def output(prefix: list[str], scenario: str, runtime: Path) -> str:
    """The scenario checks that `runtime` serves it."""
    program, name = scenario.split(".")
    path = os.pathsep.join(filter(None, [str(NVIDIA.parent), os.environ.get("LD_LIBRARY_PATH")]))
    done = subprocess.run(
        [*prefix, HERE / program, name, runtime], env={**os.environ, "LD_LIBRARY_PATH": path},
        stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
        text=True, timeout=120, check=False,
    )
    return f"{done.stdout}status {done.returncode}\n"


class Libraries(LinesCase):
    def test_results_are_the_same(self) -> None:
        for program in ["libraries", "algorithms"]:
            listing = subprocess.check_output([*LAUNCHER, HERE / program], text=True)
            for line in listing.splitlines():
                scenario = f"{program}.{line.split()[0]}"
                with self.subTest(scenario):
                    expected = output([], scenario, NVIDIA)
                    self.assert_lines(expected, "status 0")
                    self.assertEqual(output(LAUNCHER, scenario, OURS), expected)


class ToolCase(LinesCase):
    def expect(self, tool: list[str], scenario: str, *lines: str) -> None:
        for prefix, runtime in [(tool, NVIDIA), (LAUNCHER + tool, OURS)]:
            with self.subTest(runtime):
                report = output(prefix, f"faulty_programs.{scenario}", runtime)
                print(report)
                self.assert_lines(report, *lines)


class Sanitizer(ToolCase):
    MEMCHECK = ["compute-sanitizer", "--leak-check=full"]
    INITCHECK = ["compute-sanitizer", "--tool=initcheck"]

    def test_correct_program(self) -> None:
        for tool in [self.MEMCHECK, self.INITCHECK]:
            self.expect(tool, "correct", "host[0] = 8", "ERROR SUMMARY: 0 errors", "status 0")

    def test_overrun(self) -> None:
        self.expect(
            self.MEMCHECK, "overrun", "Invalid __global__ read *", "after the nearest allocation *"
        )

    def test_use_after_free(self) -> None:
        self.expect(self.MEMCHECK, "use_after_free", "Invalid __global__ read *", "at increment(*")

    def test_uninitialised_memory(self) -> None:
        self.expect(
            self.INITCHECK,
            "uninitialised",
            "Uninitialized __global__ memory read *",
            "SUMMARY: 1 error",
        )

    def test_leak(self) -> None:
        self.expect(self.MEMCHECK, "leak", "Leaked 4*194*304 bytes *", "ERROR SUMMARY: 1 error")


class Debugger(ToolCase):
    @staticmethod
    def commands(*commands: str) -> list[str]:
        return ["cuda-gdb", "-batch", *(f"-ex={command}" for command in commands), "--args"]

    def test_breakpoint_in_a_kernel(self) -> None:
        debugger = self.commands("break increment", "run", "cuda thread 5", "print threadIdx.x")
        self.expect(
            debugger, "correct", "hit Breakpoint 1*increment<<<(1,1,1),(32,1,1)>>> *", "$1 = 5"
        )

    def test_use_after_free(self) -> None:
        self.expect(self.commands("run"), "use_after_free", "CUDA Exception: *", "increment<<<*")


class Profiler(ToolCase):
    def test_a_kernel_is_measured(self) -> None:
        profiler = [
            "ncu", "--clock-control=none", "--launch-count=1", "--metrics=sm__warps_launched.sum"
        ]
        self.expect(
            profiler,
            "correct",
            "host[0] = 8",
            "increment(*",
            "sm__warps_launched.sum * 1",
            "status 0",
        )


if __name__ == "__main__":
    unittest.main(buffer=True)
