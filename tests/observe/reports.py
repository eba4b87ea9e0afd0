"""Copy statistics, registration, suppressions, wildcards and the spellings of options."""

import re
import shutil
import unittest

from expect import LEAK_STATUS
from harness import ObserverCase

MIB = 1 << 20


class Reports(ObserverCase):
    def run_with_suppressions(self, content, status=0):
        (self.folder / "suppressions").write_bytes(content)
        return self.subject(
            "leaks_each_kind", leaks="1", suppressions="suppressions", status=status
        ).stderr

    def assert_option_rejected(self, cause, **options):
        result = self.subject("allocates_three_times", **options)
        self.assertEqual(result.stdout, "3 0 3 " * 3)
        self.assertRegex(result.stderr, rf"\Aopencudart: OPENCUDART_.*{re.escape(cause)}.*\n\Z")

    def test_sizes_in_every_spelling(self):
        for text, expected in {
            "4GiB": 4 << 30, "4gb": 4 << 30, "1.5G": 3 << 29, " 512 mib\r": 512 * MIB,
            "0.25T": 1 << 38, "2048k": 2 * MIB, "4194304": 4 * MIB, "4194304B": 4 * MIB,
        }.items():
            self.assertEqual(self.subject("prints_total_memory", emulate_memory=text).stdout,
                             str(expected), text)
        for text in "1,5G", "1.5", "G", "-1G", "0M", "1.G", "4 G B", "1e9", "9" * 30, "8388608T":
            self.assert_option_rejected("must be a size", emulate_memory=text)

    def test_switches_in_every_spelling(self):
        for text in "1", "ON", "True", " yes\r", "y", "Enabled":
            self.assertIn("statistics", self.subject("gets_properties", stats=text).stderr)
        for text in "0", "Off", "FALSE", "no ", " \r":
            self.assertEqual(self.subject("gets_properties", stats=text).stderr, "")

    def test_copies_are_classified(self):
        report = re.sub(" +", " ", self.subject("copies_each_class", stats="1", threads="0").stderr)
        for line in (
            f": {128 * MIB + 4} *.* host to device",
            f": 4 {128 * MIB} *.* *.* host to device, pageable, async, 16 to 256 MiB",
            ": 1 4 *.* *.* host to device, pageable, sync, under 4 KiB",
            ": 1 4095 *.* *.* device to host, pinned, sync, under 4 KiB",
            ": 1 4096 *.* - device to host, pinned, async, 4 to 64 KiB",
            f": 1 {MIB} *.* - device to device, sync, 1 to 16 MiB",
            ": 0 0.0% staged",
            f": {128 * MIB + 4} 99.2% not staged: staging is off",
            f": {MIB + 8191} 0.8% not needed: no pageable memory",
        ):
            self.assert_lines(report, line)

    def test_statistics_and_trace_agree_on_what_was_staged(self):
        report = self.subject("copies_each_class", stats="1", threads="2", trace="t.json").stderr
        copies = [event["args"] for event in self.events() if "Memcpy" in event["name"]]
        self.assertEqual([copy.get("hostMemory") for copy in copies],
                         ["pageable"] * 5 + ["pinned", "pinned", None])
        self.assertEqual((copies[4]["staged"], copies[4]["reason"]), (False, "too small to gain"))
        staged_bytes = sum(copy["count"] for copy in copies if copy.get("staged"))
        self.assertGreater(staged_bytes, 0)
        self.assert_lines(report, f" {staged_bytes} *%  staged", " 4 *not staged: too small*")

    def test_text_trace_shows_host_memory(self):
        self.assert_lines(
            self.subject("copies_each_class", trace="-", threads="0").stderr,
            "count=4, kind=* = cudaSuccess (pageable, not staged: staging is off) <*>",
            "count=4095, kind=* = cudaSuccess (pinned) <*>",
            f"count={MIB}, kind=cudaMemcpyDefault) = cudaSuccess <*>",
        )

    def test_blocking_callers_are_listed(self):
        report = re.sub(" +", " ", self.subject("copies_each_class", stats="1").stderr)
        for heading, calls, caller in (
            ("copies", "4 * cudaMemcpyAsync", "upload_large_buffers"),
            ("synchronizations", "4 * cudaStreamSynchronize", "upload_large_buffers"),
            ("allocations and frees", "1 * cudaMalloc", "allocate_memory"),
        ):
            self.assert_lines(report, f"block longest in {heading}", f": {calls}",
                              f"in {caller}* (*)", "from copies_each_class* (*)")

    def test_registration_is_one_record(self):
        result = self.subject("registers_kernels", "2", trace="t.json", stats="1")
        self.assertEqual(self.calls_by_file(), [["registration"] + ["cudaGetDevice"] * 2])
        self.assertEqual(self.events()[0]["args"],
                         {"calls": 300, "binaries": 100, "kernels": 100, "variables": 0})
        self.assertNotIn("__cudaRegister", result.stderr)
        self.assert_lines(result.stderr, "registration of device code: 300 calls, * ms")

    def test_registration_alone_writes_nothing(self):
        result = self.subject("registers_kernels", "0", trace="t.json", stats="1", leaks="1")
        self.assertEqual((result.stderr, list(self.folder.iterdir())), ("", []))

    def test_utf8_round_trips_and_invalid_bytes_are_replaced(self):
        for index, (name, expected) in enumerate([
            ("café 行列 🚀".encode(), "café 行列 🚀"),
            (b"a\xe9b\xc3", "a\ufffdb\ufffd"),
            (b"\xc0\xaf\xed\xa0\x80\xf4\x90\x80\x80", "\ufffd" * 9),
            ("\u009b".encode(), "\u009b"),
        ]):
            self.subject("launches_kernel", name, trace=f"{index}.JSON")
            self.assertEqual(self.events(f"{index}.JSON")[-1]["args"]["func"], expected)
        self.subject("launches_kernel", "é".encode() * 4000, trace="long.json")
        self.assertRegex(self.events("long.json")[-1]["args"]["func"], r"\Aé+\.\.\.\Z")

    def test_wildcards_in_fail_rules(self):
        for rules, expected in (
            ("cudaMalloc:*", "2 0 2 " * 3),
            (" cudaMalloc : * : CUDA_ERROR_UNKNOWN\r", "999 0 999 " * 3),
            ("*:2", "0 1 0 2 0 2 0 1 0 "),
            ("*:*:cudaErrorNoDevice", "100 0 100 " * 3),
        ):
            result = self.subject("allocates_three_times", fail=rules)
            self.assertEqual((result.stdout, result.stderr), (expected, ""), rules)
        self.assertIn("failure at cudaFree:* (0 calls)",
                      self.subject("allocates_three_times", fail="cudaFree:*").stderr)
        for rules in "cudaMalloc:0", "cudaMalloc:**", "cudaMalloc:", "cuda*:1", "*x:1":
            self.assert_option_rejected(rules, fail=rules)

    def test_suppressions_match_function_caller_and_module(self):
        for pattern, leak_count in (
            ("allocate_memory", 5), ("^allocate_*ory$", 5), ("^cudaMalloc$", 5), ("cudaMalloc", 4),
            ("^memory", 8), ("allocate$", 8), ("allocate?memory", 8), ("[a]llocate", 8),
        ):
            report = self.run_with_suppressions(f"leak:{pattern}".encode(), LEAK_STATUS)
            self.assertIn(f": {leak_count} leaks in", report, pattern)
        self.assertIn("8 leaks", self.run_with_suppressions(b"race:*", LEAK_STATUS))
        self.assertEqual(self.run_with_suppressions(b"leak:/subject$"),
                         "opencudart: 8 resources, 364 bytes, suppressed by leak:/subject$\n")

    def test_builtin_suppressions_match_only_their_modules(self):
        original = self.program
        for path, status in (
            ("torch/lib/libc10_cuda.so", 0),
            ("cupy/cuda/memory.cpython-312-x86_64-linux-gnu.so", 0),
            ("nvidia/libcublasLt.so.13", 0),
            ("torch/lib/libtorch_cuda.so", LEAK_STATUS),
            ("nvidia/libcudart.so.13", LEAK_STATUS),
        ):
            self.program = self.folder / path
            self.program.parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(original, self.program)
            self.subject("leaks_each_kind", leaks="1", status=status)

    def test_suppression_files_in_every_spelling(self):
        for content in (
            b"# caches\n\nleak:leaks_each_kind\n",
            b"\xef\xbb\xbfleak:leaks_each_kind\r\nleak:other\r\n",
            b"leak:other\r \tLEAK : leaks_each_kind  # why\r",
        ):
            report = self.run_with_suppressions(content)
            self.assertIn("suppressed by leak:leaks_each_kind\n", report)

    def test_invalid_suppression_files_name_the_cause(self):
        for content, cause in (
            (b"leak:a\r\n\r\nallocate\r\n", 'line 3, "allocate", does not start with leak:'),
            (b"leaks:a", 'line 1, "leaks:a", does not'),
            (b"leak: ", "has an empty pattern"),
            ("leak:a".encode("utf-16"), "save it as UTF-8"),
            (b"#" * (MIB + 1), "larger than 1 MiB"),
        ):
            (self.folder / "invalid").write_bytes(content)
            self.assert_option_rejected(cause, suppressions="invalid")
        self.assert_option_rejected("No such file", suppressions="missing")
        self.assert_option_rejected("not a regular file", suppressions=".")

    def test_a_wrong_copy_direction_names_the_operand(self):
        self.assert_lines(
            self.subject("copies_to_array_as_host", explain="1").stderr,
            "cudaMemcpy2DToArray: kind is cudaMemcpyDeviceToHost, but dst is a CUDA array *",
        )


if __name__ == "__main__":
    unittest.main()
