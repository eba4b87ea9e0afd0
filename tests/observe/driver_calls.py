"""The observers on driver calls, through the launcher's interposer."""

import re
import subprocess
import unittest

from expect import LEAK_STATUS
from harness import STAGE, ObserverCase


class DriverCalls(ObserverCase):
    def launch(self, test_case, *flags, status=0):
        result = subprocess.run(
            [STAGE / "bin/opencudart", "run", "--emulate", *flags, "--", self.program, test_case],
            cwd=self.folder, capture_output=True, text=True, timeout=120, check=False,
        )
        self.assertEqual(result.returncode, status, result.stderr)
        return result

    def test_trace_decodes_driver_calls(self):
        self.assert_lines(
            self.launch("uses_driver", "--trace=-", "--leaks").stderr,
            "cuMemAlloc_v2(dptr=[0x*], bytesize=256) = CUDA_SUCCESS <*>",
            "cuStreamCreate(phStream=[0x*], Flags=0x1) = *",
            "cuMemcpyHtoD_v2(*, ByteCount=200) = CUDA_SUCCESS (pageable, not staged: *) <*>",
            "cuMemcpy2DAsync_v2(pCopy={WidthInBytes=10, Height=3}, hStream=0x*) = *",
            'cuModuleGetFunction(hfunc=[0x*], hmod=0x*, name="_Z5emptyv") = *',
            "cuStreamBeginCapture_v2(hStream=0x*, mode=CU_STREAM_CAPTURE_MODE_GLOBAL) = *",
            "cuLaunchKernel(f=empty*, gridDimX=2, *, blockDimX=32, *",
            "cuGraphLaunch(*) = CUDA_SUCCESS *",
        )

    def test_statistics_of_driver_calls(self):
        self.assert_lines(
            re.sub(" +", " ", self.launch("uses_driver", "--stats").stderr),
            "statistics of subject (process *, driver API)",
            ": 200 *.* host to device",
            ": 1 30 * device to host, pageable, async, under 4 KiB",
            ": 1 * cuStreamSynchronize",
            "peak memory: 256 bytes device, 0 pinned, 0 managed",
        )

    def test_a_runtime_call_is_not_also_counted_as_driver_calls(self):
        self.launch("releases_everything", "--trace=launcher.json", "--leaks")
        self.subject("releases_everything", trace="t.json")
        runtime_only, interposed = self.calls_by_file()
        self.assertEqual(interposed, runtime_only)

    def test_both_apis_share_one_trace_and_one_report(self):
        report = self.launch("mixes_apis", "--trace=t.json", "--leaks", status=LEAK_STATUS).stderr
        self.assertEqual(self.calls_by_file(), [["cudaMalloc", "cuMemAlloc_v2", "cuMemAlloc_v2"]])
        self.assertEqual(re.findall(r"\d+ leaks in", report), ["3 leaks in"])
        self.assertEqual(sorted(re.findall(r"(\d+) bytes, made by (\w+)", report)),
                         [("1", "cudaMalloc"), ("20", "cuMemAlloc"), ("300", "cuMemAlloc")])

    def test_copies_that_the_interposer_stages_are_reported(self):
        report = self.launch("copies_each_class", "--stats", "--threads=2").stderr
        self.assertRegex(report, r" [1-9]\d+ +\S+%  staged\n")

    def test_injected_failures(self):
        for rule, expected in (
            ("cuMemAlloc:1", "0 2 0 "),
            ("cuMemAlloc:2:CUDA_ERROR_UNKNOWN", "0 0 999 "),
            ("cuMemAlloc:*", "0 2 2 "),
            ("*:2", "0 2 0 "),
        ):
            self.assertEqual(self.launch("mixes_apis", "--fail", rule).stdout, expected, rule)

    def test_an_unknown_driver_function_is_rejected(self):
        result = self.launch("mixes_apis", "--fail=cuMemAloc:1", status=2)
        self.assertIn('"cuMemAloc:1" names no driver function', result.stderr)

    def test_what_the_other_api_released_is_no_leak(self):
        self.assertEqual(self.launch("releases_through_other_api", "--leaks").stderr, "")

    def test_what_a_destroyed_context_held_is_no_leak(self):
        self.assert_lines(
            self.launch("destroys_contexts", "--leaks", status=LEAK_STATUS).stderr,
            "2 leaks in *", "1 device allocation, 1 bytes, *", "1 event made by cuEventCreate",
        )

    def test_releasing_the_context_at_exit_hides_no_leak(self):
        report = self.launch("releases_context_at_exit", "--leaks", status=LEAK_STATUS).stderr
        self.assertIn("2 leaks in", report)

    def test_invalid_calls_are_explained(self):
        self.assert_lines(
            self.launch("makes_invalid_driver_calls", "--explain").stderr,
            "cuMemAlloc: cuInit has not succeeded * (CUDA_ERROR_NOT_INITIALIZED)",
            "cuMemAlloc: no context is current in this thread (CUDA_ERROR_INVALID_CONTEXT)",
            "cuMemcpyHtoD: 100 bytes at offset 200 overrun a 256-byte allocation *",
            "cuMemsetD32: 260 bytes at offset 0 overrun a 256-byte allocation *",
            "cuMemFree: 0x* is 16 bytes into a 256-byte allocation, *",
            "launch of empty: 2048 threads a block, and this device allows 1024 *",
        )

    def test_reports_at_exit_demangle_with_a_local_libstdcxx(self):
        report = self.launch("leaks_beside_cxx_runtime", "--leaks", status=LEAK_STATUS).stderr
        self.assert_lines(report, "in solver::grow(int) (*)", "from solver::step(int) (*)")


if __name__ == "__main__":
    unittest.main()
