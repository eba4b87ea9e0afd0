#!/usr/bin/env python3
"""Runs each case of defects.cu under --sanitize. REPEAT_COUNT sets the number of runs."""

import os
import re
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

if not os.environ.get("CUDA_NVCC"):
    sys.exit(77)

STAGE = Path(os.environ["STAGE"])
BUNDLE = Path(os.environ["BUILD"]) / "bundle"
REPEAT_COUNT = int(os.environ.get("REPEAT_COUNT", "1"))
CHECKS = {"races.h": "race", "uninitialized.h": "uninit", "stream_races.h": "stream"}


def read_cases():
    """Returns each case's file, title, and the locations that its report must name."""
    cases, kernel_locations, launches = {}, {}, []
    for file in [*CHECKS, "idioms.h"]:
        locations = set()
        for number, line in enumerate(Path(__file__).with_name(file).read_text().splitlines(), 1):
            if match := re.search(r'CASE\((\w+), "(.*)"', line):
                locations = set()
                cases[match[1]] = (file, match[2], locations)
            elif match := re.search(r"// reported: (\w+)", line):
                kernel_locations[match[1]] = f"{file}:{number}"
            elif line.endswith("// reported"):
                locations.add(f"{file}:{number}")
            elif (match := re.search(r"(\w+)<<<", line)) and "not reported" not in line:
                launches.append((locations, match[1]))
    for locations, kernel in launches:
        locations.update([kernel_locations[kernel]] if kernel in kernel_locations else [])
    return cases


def run_program(*arguments, program="sanitize/13/defects", checks="1", suppressions=""):
    environment = {
        **os.environ,
        "LD_LIBRARY_PATH": f"{STAGE}/lib/opencudart/13:{STAGE}/lib/opencudart/emulator",
        "OPENCUDART_SANITIZE": checks,
        "OPENCUDART_SUPPRESSIONS": suppressions,
    }
    command = [BUNDLE / program, *arguments]
    return subprocess.run(
        command, env=environment, capture_output=True, text=True, timeout=300, check=False
    )


class Reports(unittest.TestCase):
    def assert_clean(self, result):
        self.assertEqual((result.stderr, result.returncode), ("", 0))

    def test_each_defect_is_reported_once_at_its_lines(self):
        defects = [(name, *case) for name, case in read_cases().items() if case[1]]
        self.assertGreaterEqual(len(defects), 30)
        for name, file, title, locations in defects * REPEAT_COUNT:
            with self.subTest(name):
                result = run_program(name, checks=CHECKS[file])
                self.assertEqual(result.returncode, 25, result.stderr)
                self.assertEqual(re.findall("sanitizer: (.*)", result.stderr), [title])
                self.assertEqual(set(re.findall(r" at .*/(\w+\.h:\d+)", result.stderr)), locations)
                if file == "stream_races.h":
                    self.assertEqual(result.stderr.count(f"submitted in run_{name}(bool)"), 2)

    def test_correct_programs_are_clean(self):
        for name in list(read_cases()) * REPEAT_COUNT:
            with self.subTest(name):
                self.assert_clean(run_program(name, "fixed"))

    def test_a_report_names_threads_and_the_allocation(self):
        report = run_program("last_element_skipped").stderr
        self.assertIn(
            "read by kernel copy_elements(int*, int const*), block (3,0,0), thread (255,0,0)",
            report,
        )
        self.assertIn("byte 4092 of a device allocation (4096 bytes at 0x", report)
        self.assertIn("allocated in allocate_buffer()", report)

    def test_a_static_kernel_has_its_source_name(self):
        self.assertIn("by kernel negate(int*), block", run_program("static_kernel").stderr)

    def test_only_the_selected_checks_report(self):
        self.assert_clean(run_program("never_written", checks="race,stream"))
        self.assert_clean(run_program("different_values", checks="uninit,stream"))
        self.assert_clean(run_program("missing_event", checks="race,uninit"))
        self.assert_clean(run_program("missing_event", checks="0"))
        self.assertEqual(run_program("missing_event", checks=" Race, STREAM\r").returncode, 25)

    def test_an_unknown_check_is_rejected(self):
        result = run_program("never_written", checks="race,memory")
        self.assertNotEqual(result.returncode, 0)
        self.assertIn("a list of race, uninit and stream", result.stderr)

    def test_suppressions_match_by_type_and_name(self):
        for name, line, expected_status in [
            ("different_values", "race:^different_values(", 0),
            ("different_values", "race:races.h", 0),
            ("different_values", "uninit:different_values", 25),
            ("different_values", "race:another_kernel", 25),
            ("never_written", "uninit:increment", 0),
            ("chunks_overlap", "stream:run_chunks_overlap", 0),
        ]:
            with self.subTest(line), tempfile.NamedTemporaryFile("w") as file:
                print(line, file=file, flush=True)
                result = run_program(name, suppressions=file.name)
                self.assertEqual(result.returncode, expected_status, result.stderr)

    def test_thrust_and_cub_are_clean(self):
        self.assert_clean(run_program(program="kernels/13/algorithms"))


unittest.main()
