"""The observers on a GPU, through the launcher. It runs from the test bundle, for each major there."""

from __future__ import annotations

import json
import subprocess
import tempfile
import unittest
from pathlib import Path

from expect import LEAK_STATUS, LinesCase

HERE = Path(__file__).resolve().parent


class Cuda13(LinesCase):
    major = 13

    def launch(
        self, behaviour: str, *options: str, status: int = 0
    ) -> subprocess.CompletedProcess[str]:
        program = HERE / str(self.major) / "kernels"
        if not program.exists():
            self.skipTest(f"no Toolkit for CUDA {self.major}")
        result = subprocess.run(
            [HERE.parent / "bin/opencudart", "run", *options, "--", program, behaviour],
            capture_output=True, text=True, timeout=120, check=False,
        )
        print(result.stderr)
        self.assertEqual(result.returncode, status)
        return result

    def test_capture_with_everything_on(self) -> None:
        with tempfile.TemporaryDirectory() as folder:
            trace = Path(folder) / "trace.json"
            options = "--stats", "--leaks", "--explain", "--fail=cudaLaunchKernel:500"
            result = self.launch("capture", f"--trace={trace}", *options)
            events = json.loads(trace.read_text())
        self.assertEqual(result.stdout, "cudaErrorLaunchOutOfResources 1000")
        self.assert_lines(
            result.stderr,
            "launch of solver::scale: OPENCUDART_FAIL makes call 500 of cudaLaunchKernel fail *",
            "cudaMemcpy2DAsync: dpitch is 4, *",
            "cudaMalloc: out of memory: asked for 1099511627776 bytes, and device 0 has * free *",
            " 1001 * 1 *cudaLaunchKernel",
        )
        launches = [event["args"] for event in events if "LaunchKernel" in event["name"]]
        self.assertEqual(len(launches), 1001)
        self.assertIn("void solver::scale<float>(float*, float)", launches[0].values())
        self.assertEqual((launches[0]["gridDim"], launches[0]["blockDim"]), ("1x1x1", "64x1x1"))

    def test_mistakes_are_explained(self) -> None:
        self.assert_lines(
            self.launch("mistakes", "--explain").stderr,
            "cudaMemcpy: 100 bytes at offset 200 overrun a 256-byte allocation *",
            "cudaMemcpyToSymbol: 17 bytes at offset 0 overrun a 16-byte variable *",
            "launch of solver::scale: 2048 threads a block, and this device allows 1024 *",
            "launch of solver::scale: the grid's y is 70000, and this device allows 1 to 65535 *",
            "launch of solver::scale: 50000 bytes of shared memory, and this kernel allows 49152 *",
            "launch of narrow: 128 threads a block, and this kernel's * allow 64 *",
            "cudaDeviceSynchronize: a kernel used an address that is not mapped, *",
        )

    def test_both_architectures_are_named(self) -> None:
        report = self.launch("foreign", "--explain").stderr
        if not report:
            self.skipTest("this GPU is one of the two that the kernel was built for")
        self.assert_lines(
            report, "launch of foreign: it was built for sm_75, sm_100a, and this device is sm_*"
        )

    def test_leaks_of_every_kind_of_memory(self) -> None:
        self.assert_lines(
            self.launch("leaky", "--leaks", status=LEAK_STATUS).stderr,
            "7 leaks in kernels *",
            "1 device allocation, 256 bytes, made by cudaMalloc",
            "  in allocate_memory(unsigned long) *",
            "1 device allocation, 512 bytes, made by cudaMallocAsync",
            "1 pinned allocation, 64 bytes, made by cudaHostAlloc",
            "  in leak_each_kind() *",
            "  from main *",
            "1 array, 128 bytes, made by cudaMallocArray",
        )

    def test_a_graphs_allocation_leaks_and_a_spoiled_graph_does_not(self) -> None:
        result = self.launch("graphs", "--leaks", status=LEAK_STATUS)
        self.assertEqual(result.stdout, "cudaErrorStreamCaptureInvalidated")
        self.assert_lines(result.stderr, "1 leak in kernels *", "100 bytes, *MallocAsync")

    def test_a_reset_releases_all_but_pooled_memory(self) -> None:
        report = self.launch("reset", "--leaks", status=LEAK_STATUS).stderr
        self.assert_lines(report, "1 leak in kernels *", "made by cudaMallocAsync")


class Cuda12(Cuda13):
    major = 12


if __name__ == "__main__":
    unittest.main(buffer=True)
