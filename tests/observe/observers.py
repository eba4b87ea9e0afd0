"""Trace, statistics, leaks, injected faults and explanations, on the emulator, for both majors."""

from __future__ import annotations

import ctypes
import json
import random
import re
import signal
import subprocess
import time
import unittest

from expect import LEAK_STATUS
from harness import LIBRARIES, ObserverCase


class Cuda13(ObserverCase):
    def test_nothing_is_printed_unasked(self) -> None:
        self.assertEqual(self.subject("makes_invalid_calls").stderr, "")

    def test_unreadable_values_are_errors(self) -> None:
        for name, value in ("stats", "maybe"), ("fail", "cudaMaloc:1"), ("fail", "cudaFree:1:x"):
            result = self.subject("allocates_three_times", **{name: value})
            self.assertRegex(result.stderr, rf"\Aopencudart: OPENCUDART_{name.upper()}.*\n\Z")
            self.assertEqual(result.stdout, "3 0 3 " * 3)

    def test_values_outlive_the_environment(self) -> None:
        driver = LIBRARIES / "emulator/libcuda.so.1"
        self.subject("overwrites_environment", emulate="", driver=str(driver))

    def test_every_export_is_observed_and_none_is_changed(self) -> None:
        library = LIBRARIES / f"{self.major}/libcudart.so"
        symbols = subprocess.check_output(["nm", "-D", "--defined-only", library], text=True)
        # cudaCreateChannelDesc returns a struct, through a pointer that zeros would make null.
        names = re.findall(r" T (cuda(?!CreateChannelDesc)\w+)", symbols)
        plain = self.subject("passes_zeros", *names)
        observed = self.subject("passes_zeros", *names, trace="-", stats="1", leaks="1", explain="1")
        self.assertEqual(observed.stdout, plain.stdout)
        survivors = [n for n, status in zip(names, plain.stdout.split()) if int(status) % 256 == 0]
        self.assertGreater(len(survivors), 300)
        self.assertEqual(re.findall(r"(?m)^\d+ \S+ (\w+)\(", observed.stderr), survivors)

    # Trace

    def test_an_unwritten_output_is_not_read(self) -> None:
        self.assertIn("(name=0x", self.subject("leaves_output_unwritten", trace="-").stderr)

    def test_text_trace_decodes_arguments(self) -> None:
        self.subject("releases_everything", trace="t")
        for text in (self.folder / "t").read_text(), self.subject("releases_everything", trace="-").stderr:
            self.assertRegex(text, r"\A(\d+ \d+\.\d{6} \w+\(.*\) = \w+( \(p.*\))? <\d+\.\d{9}>\n)+\Z")
            self.assert_lines(
                text,
                "cudaMalloc(devPtr=[0x*], size=1000) = cudaSuccess <*>",
                "cudaStreamCreateWithFlags(pStream=[0x*], flags=0x1) = *",
                "cudaDeviceGetAttribute(value=[32], attr=cudaDevAttrWarpSize, device=0) = *",
                "cudaMemcpy(dst=0x*, src=0x*, count=1000, kind=cudaMemcpyHostToDevice) = *",
                "cudaMemcpy3D(p={*, extent=4x2x3}) = *",
                "cudaSetDevice(device=-1) = cudaErrorInvalidDevice <*>",
            )

    def test_json_trace_has_each_threads_calls_in_order(self) -> None:
        self.subject("allocates_in_threads", trace="t.json")
        ends: dict[int, float] = {}
        for event in self.events():
            self.assertGreaterEqual(event["ts"] + 0.01, ends.get(event["tid"], 0))
            ends[event["tid"]] = event["ts"] + event["dur"]
        self.assertEqual((len(self.events()), len(ends)), (4000, 4))
        self.assertEqual(self.events()[0]["args"]["size"], 64)

    def test_numbers_of_every_length_are_exact(self) -> None:
        generator = random.Random(1)
        numbers = [generator.getrandbits(bits) for bits in range(1, 65) for _ in range(8)]
        numbers += [10**power - less for power in range(20) for less in (0, 1)] + [2**64 - 1]
        self.subject("passes_numbers", *map(str, numbers), trace="t.json")
        calls = [event["args"] for event in self.events()]
        self.assertEqual(
            [(copy["dst"], copy["count"], copy["kind"], fill["value"], fill["extent"])
             for copy, fill in zip(calls[::2], calls[1::2])],
            [(hex(n) if n else "NULL", n, 9, ctypes.c_int(n).value, f"{n}x{n // 7}x{n}")
             for n in numbers],
        )

    def test_times_are_on_the_monotonic_clock(self) -> None:
        before = time.monotonic()
        self.subject("releases_everything", trace="t.json")
        text = self.subject("releases_everything", trace="-").stderr
        spans = [(event["ts"] / 1e6, event["dur"] / 1e6) for event in self.events()]
        spans += [(float(a), float(b)) for a, b in re.findall(r"(?m)^\d+ (\S+) .*<(.*)>$", text)]
        for start, duration in spans:
            self.assertTrue(before < start <= start + duration < time.monotonic())

    def test_a_character_is_escaped_wherever_it_stands(self) -> None:
        for place in 0, 15, 16, 31, 32, 39:
            for character in '"', "\\", "\x1f", "\x7f":
                name = "k" * place + character + "~ " * 20
                name, trace = name[:40], f"{place}.{ord(character)}.json"
                self.subject("launches_kernel", name, trace=trace)
                self.assertEqual(self.events(trace)[-1]["args"]["func"], name)
                self.assertNotIn("\x7f", (self.folder / trace).read_text())

    def test_kernel_names_are_demangled_and_escaped(self) -> None:
        for index, (name, shown) in enumerate([
            ("_ZN6solver5scaleEPfi", r"solver::scale(\(float\*, int\))?"),
            ("_ZN999x", "_ZN999x"),
            ('a"b\\c\n\x1b', r'a"b\\c\n\x1b'),
            ('"' * 9000, r'"+\.\.\.'),
        ]):
            self.subject("launches_kernel", name, trace=f"{index}.json")
            launch = self.events(f"{index}.json")[-1]["args"]
            self.assertRegex(launch["func"], rf"\A{shown}\Z")
            self.assertEqual((launch["gridDim"], launch["blockDim"]), ("4x2x1", "128x1x1"))
            self.subject("launches_kernel", name, trace=str(index))
            self.assertEqual((self.folder / str(index)).read_text().count("\n"), 2)

    def test_trace_survives_sigkill(self) -> None:
        self.subject("is_killed", "20000", trace="t.json", status=-signal.SIGKILL)
        self.assertEqual(len(self.events()), 20000)

    def test_memory_does_not_grow_with_the_trace(self) -> None:
        short, long = (int(self.subject("repeats_call", n, trace=n).stdout) for n in ("40000", "600000"))
        self.assertLess(long - short, 8192)

    def test_calls_after_the_report_are_traced(self) -> None:
        self.subject("calls_after_report", trace="t.json")
        self.assertEqual(self.calls_by_file(), [["cudaGetDevice", "cudaPeekAtLastError"]])

    def test_an_unwritable_trace_is_reported_once(self) -> None:
        for name in "missing/t", "/dev/full", ".", "t.json":
            result = self.subject("repeats_call", "5000", trace=name, file_limit=100000)
            self.assertRegex(result.stderr, r"\Aopencudart: cannot write the trace to .*\n\Z")
        self.assertGreater(len(self.events()), 500)

    def test_json_on_a_pipe_is_closed(self) -> None:
        (self.folder / "t.json").symlink_to("/dev/stderr")
        self.assertEqual(len(json.loads(self.subject("repeats_call", "3", trace="t.json").stderr)), 4)

    def test_a_pipe_with_no_reader_ends_only_the_trace(self) -> None:
        result = self.subject("closes_pipe", "100", trace="/dev/fd/100")
        self.assertRegex(result.stderr, r"\Aopencudart: cannot write the trace to .*pipe\n\Z")
        self.subject("closes_pipe", "2", trace="-")
        self.subject("closes_pipe", "2", stats="1")

    def test_tracing_is_no_cancellation_point(self) -> None:
        self.subject("is_cancelled", trace="t.json")
        self.assertEqual(len(self.events()), 1001)

    def test_a_reused_descriptor_is_left_alone(self) -> None:
        self.assertIn("cannot write", self.subject("closes_descriptors", trace="t.json").stderr)
        self.assertEqual((self.folder / "own").read_text(), "")

    def test_a_forked_child_is_on_its_own(self) -> None:
        result = self.subject("forks", trace="t.json", leaks="1", explain="1")
        self.assertEqual(self.calls_by_file(), [["cudaMalloc", "cudaFree"], ["cudaMalloc"]])
        self.assertEqual(result.stdout, "0 ")
        self.assertIn("cudaMalloc: this process was forked", result.stderr)

    def test_exec_starts_another_file(self) -> None:
        self.subject("execs", trace="t.json")
        self.assertEqual(self.calls_by_file(), [["cudaGetDevice"], ["cudaGetDevice"] * 2])

    def test_both_majors_in_one_process(self) -> None:
        result = self.subject(
            "uses_both_majors", self.other_major(), trace="t.json", leaks="1", status=LEAK_STATUS
        )
        self.assertEqual(self.calls_by_file(), [["cudaMalloc", "cudaMalloc"]])
        self.assertEqual(sorted(re.findall(r"(\d+) bytes", result.stderr)), ["111", "222"])

    # Statistics

    def test_statistics(self) -> None:
        report = re.sub(" +", " ", self.subject("releases_everything", stats="1").stderr)
        for line in (
            ": 3 0 * cudaMalloc", ": 1 1 * cudaSetDevice", ": 1 0 * cudaGetLastError",
            ": 0 - host to host", ": 1024 *.* host to device", ": 540 *.* device to host",
            ": 700 - device to device", "peak memory: 4000 bytes device, 500 pinned, 0 managed",
        ):
            self.assert_lines(report, line)

    def test_a_batch_counts_each_copy_its_own_way(self) -> None:
        report = self.subject("copies_batch", stats="1").stderr
        self.assert_lines(report, " 30 * host to device", " 7 * device to host")

    # Leaks

    def test_leaks_are_grouped_by_call_and_caller(self) -> None:
        result = self.subject("leaks_each_kind", leaks="1", status=LEAK_STATUS)
        self.assertEqual(result.stdout, "buffered")
        self.assert_lines(
            result.stderr,
            f"8 leaks in subject (process *, CUDA {self.major})",
            "3 device allocations, 300 bytes, made by cudaMalloc",
            "in allocate* (*subject+0x*)",
            "from leaks_each_kind* (*subject+0x*)",
            "1 pinned allocation, 64 bytes, made by cudaMallocHost",
            "1 stream made by cudaStreamCreate",
            "1 event made by cudaEventCreate",
            "1 graph made by cudaStreamEndCapture",
            "1 executable graph made by cudaGraphInstantiate",
        )

    def test_a_failing_program_keeps_its_status(self) -> None:
        self.assertIn("1 leak in", self.subject("leaks_and_fails", leaks="1", status=7).stderr)

    def test_what_was_released_is_no_leak(self) -> None:
        behaviours = ("releases_everything allocates_in_threads nests_graphs freed_late "
                      "freed_by_driver reset_by_driver")
        for behaviour in *behaviours.split(), "replaced_by_driver", "invalidates_capture":
            self.assertEqual(self.subject(behaviour, leaks="1").stderr, "", behaviour)

    def test_what_the_other_major_released_is_no_leak(self) -> None:
        report = self.subject(
            "released_by_other_major", self.other_major(), leaks="1", status=LEAK_STATUS
        ).stderr
        self.assertEqual(re.findall(r"\d+ leaks? in|made by .*", report),
                         ["1 leak in", "made by cudaMallocHost"])

    def test_a_graph_that_was_captured_into_is_still_the_programs(self) -> None:
        report = self.subject("leaks_captured_graph", leaks="1", status=LEAK_STATUS).stderr
        self.assert_lines(report, "1 leak in *", "1 graph made by cudaGraphCreate")

    def test_only_what_follows_a_reset_leaks(self) -> None:
        result = self.subject("leaks_after_reset", leaks="1", status=LEAK_STATUS)
        self.assert_lines(result.stderr, "1 leak in *", "1 device allocation, 77 bytes, *")

    # Injected faults

    def test_the_nth_call_fails_and_sets_the_last_error(self) -> None:
        for rules, expected in (
            ("cudaMalloc:2", "0 1 0 2 0 2 0 1 0 "),
            ("cudaMalloc:1:cudaErrorUnknown,cudaMalloc:3", "999 0 999 0 1 0 2 0 2 "),
            ("cudaMalloc:4,cudaMallocPitch:1", "0 1 0 " * 3),
        ):
            self.assertEqual(self.subject("allocates_three_times", fail=rules).stdout, expected)

    def test_rules_that_never_fired_are_named_in_one_line(self) -> None:
        self.assertEqual(self.subject("allocates_three_times", fail="cudaMalloc:3").stderr, "")
        rules = "cudaMalloc:4,cudaMalloc:1,cudaFree:1"
        report = self.subject("allocates_three_times", fail=rules).stderr
        self.assertEqual(
            re.sub(r"process \d+", "process N", report),
            f"opencudart: subject (process N, CUDA {self.major}) never reached the failure at "
            "cudaMalloc:4 (3 calls), cudaFree:1 (0 calls)\n",
        )

    def test_a_forked_child_names_only_the_rules_that_it_counted(self) -> None:
        report = self.subject("forks", fail="cudaMalloc:3,cudaFree:1000").stderr
        self.assertEqual(
            re.findall("failure at (.*)", report),
            ["cudaMalloc:3 (2 calls)", "cudaMalloc:3 (1 call), cudaFree:1000 (1 call)"],
        )

    def test_a_failed_call_takes_no_effect(self) -> None:
        rules = "cudaMemset:2,cudaFree:1"
        result = self.subject("fills", fail=rules, leaks="1", status=LEAK_STATUS)
        self.assertEqual(result.stdout, "0 1 0 1 1 ")

    def test_a_name_matches_as_it_is_written_in_source(self) -> None:
        self.assertEqual(self.subject("gets_properties", fail="cudaGetDeviceProperties:1").stdout, "1 ")

    # Explanations

    def test_mistakes_are_explained(self) -> None:
        expected = (
            "cudaMemcpy: 100 bytes at offset 200 overrun a 256-byte allocation (*InvalidValue)",
            "cudaMemset: 257 bytes at offset 0 overrun a 256-byte allocation *",
            "cudaMemcpy: dst must be device memory, and is pageable *",
            "cudaMemcpy: src is null *",
            "cudaMemcpy: 9 is no cudaMemcpyKind *",
            "cudaMemcpy2D: dpitch is 8, less than the width of 16 *",
            "cudaFree: 0x* is 16 bytes into a 256-byte allocation, *",
            "cudaFree: 0x* is not allocated: *",
            "cudaFree: 0x* is pinned host memory, which cudaFreeHost frees *",
            "cudaMalloc: out of memory: asked for 1099511627776 bytes, and device 0 has * free *",
            "cudaMalloc: devPtr is null *",
            "cudaSetDevice: there is no device 5; this process sees 2, *",
            "cudaSetDeviceFlags: failed with flags=0x4000 *",
        )
        report = self.subject("makes_invalid_calls", explain="1").stderr
        self.assert_lines(report, *expected)
        self.assertEqual(report.count("\n"), len(expected))

    def test_a_device_that_a_fault_has_closed_is_explained(self) -> None:
        report = self.subject("faults", explain="1").stderr
        self.assert_lines(report, "cudaFree: * faulted on it, * (cudaErrorDevicesUnavailable)")

    def test_a_missing_driver_is_explained(self) -> None:
        result = self.subject("gets_properties", explain="1", emulate="0", driver="/nonexistent")
        self.assertIn("cudaGetDeviceProperties: no NVIDIA driver", result.stderr)


class Cuda12(Cuda13):
    major = 12


if __name__ == "__main__":
    unittest.main()
