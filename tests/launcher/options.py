"""Flags become variables, and a mistake stops the program from starting."""

import fcntl
import os
import re
import unittest
from pathlib import Path

from support import LAUNCHER, SCRATCH, STAGE, Case, execute, launcher, linked, write


class Options(Case):
    def variables(self, *flags: str, **inherited: str) -> "dict[str, str]":
        result = launcher("run", *flags, "--", "env", env=inherited)
        self.assertEqual(result.stderr, "")
        return dict(re.findall(r"^OPENCUDART_(\w+)=(.*)", result.stdout, re.MULTILINE))

    def test_no_flag_sets_no_variable(self) -> None:
        self.assertEqual(self.variables(), {})

    def test_each_flag_sets_its_variable(self) -> None:
        flags = ("--emulate --emulate-memory 64M --emulate-driver=12.4 --threads 3 --cache=0 "
                 "--trace - --stats --leaks --explain --driver libother.so")
        self.assertEqual(self.variables(*flags.split()), {
            "EMULATE": "2", "EMULATE_MEMORY": "64M", "EMULATE_DRIVER": "12.4", "THREADS": "3",
            "CACHE": "0", "TRACE": "-", "STATS": "1", "LEAKS": "1", "EXPLAIN": "1",
            "DRIVER": "libother.so"})

    def test_fail_repeats_and_replaces_what_was_inherited(self) -> None:
        values = ["cudaSetDevice:2", "cudaGetDevice:1:cudaErrorNoDevice"]
        self.assertEqual(self.variables("--fail", values[0], "--fail", values[1],
                                        OPENCUDART_FAIL="cudaGetDevice:9"),
                         {"FAIL": ",".join(values)})

    def test_relative_paths_survive_a_change_of_directory(self) -> None:
        self.assertEqual(self.variables("--trace", "a.json", OPENCUDART_DRIVER="lib/libcuda.so.1"),
                         {"TRACE": f"{SCRATCH}/a.json", "DRIVER": f"{SCRATCH}/lib/libcuda.so.1"})

    def test_the_trace_is_written_where_the_user_was(self) -> None:
        (SCRATCH / "elsewhere").mkdir()
        launcher("run", "--emulate", "--trace", "calls", linked(13), "chdir=elsewhere", "linked")
        self.assertIn("cudaGetDeviceCount", (SCRATCH / "calls").read_text())

    def test_an_old_trace_is_emptied_but_not_one_of_this_job(self) -> None:
        trace = write("old", "earlier calls")
        with trace.open() as live:
            fcntl.flock(live, fcntl.LOCK_SH)
            self.variables("--trace", "old")
        self.variables("--trace", "old", OPENCUDART_TRACE=str(trace))
        execute("sh", "-c", '"$0" run --trace /dev/stdout true >>old', LAUNCHER)
        self.assertEqual(trace.read_text(), "earlier calls")
        self.variables("--trace", "old")
        self.assertEqual(trace.read_text(), "")

    def test_a_program_is_not_taken_for_the_trace(self) -> None:
        for content in linked(13).read_bytes(), b"#!/bin/sh\n":
            program = write("solver", content)
            self.assert_rejected(launcher("run", "--trace", program, "input"), "is a program")
            self.assertEqual(program.read_bytes(), content)

    def test_an_option_is_not_taken_for_a_value(self) -> None:
        for flags in "--trace --stats --", "--trace --", "--driver --emulate", "--fail --leaks":
            option, follower = flags.split()[:2]
            result = launcher("run", *flags.split(), linked(13), "linked")
            self.assert_rejected(result, f"{option} needs a value")
            self.assertIn(f'before "{follower}"', result.stderr)
            self.assertFalse((SCRATCH / follower).exists())
        self.assertEqual(self.variables("--trace=--odd"), {"TRACE": f"{SCRATCH}/--odd"})

    def test_a_fault_reaches_the_program(self) -> None:
        result = launcher("run", "--emulate=3", "--fail", "cudaGetDeviceCount:2", linked(13),
                          "linked", "linked", "linked")
        self.assertEqual([line[-1] for line in result.stdout.splitlines()], ["3", "0", "3"])

    def test_bad_flags(self) -> None:
        for flags, reason in {
            "--emulate=two": "two", "--emulate=-1": "-1", "--emulate=1000": "number of devices",
            "--emulate=": "needs a value", "--trace=": "needs a value", "--stats=maybe": "0 or 1",
            "--emulate --emulate-memory 1X": "EMULATE_MEMORY",
            "--emulate --emulate-driver new": "EMULATE_DRIVER",
            "--sanitize": "compute-sanitizer",
            "--emulate --sanitize=leaks": "race, uninit and stream",
            "--emulate-memory 1G": "needs --emulate", "--emulate-driver 12.0": "needs --emulate",
            "--fail cudaNothing:1": "cudaNothing", "--fail cudaGetDevice": "cudaGetDevice",
            "--fail cudaGetDevice:1:cudaErrorNothing": "cudaErrorNothing",
            "--nothing": "--nothing", "-x": "-x", "--json": "--json",
        }.items():
            with self.subTest(flags):
                self.assert_rejected(launcher("run", *flags.split(), "--", "echo", "ran"), reason)

    def test_a_value_after_a_space_is_not_run(self) -> None:
        for flag, value in ("--cache", "0"), ("--emulate", "4"), ("--leaks", "off"):
            self.assert_rejected(launcher("run", flag, value, "--", "echo"), f"write {flag}={value}")
        self.assert_rejected(launcher("info", "--emulate", "4"), "write --emulate=4")
        self.assert_prints(launcher("run", "--emulate", "true"))

    def test_a_misspelt_variable_is_named(self) -> None:
        for name, hint in {"OPENCUDART_EMULTE": "is OPENCUDART_EMULATE\n",
                           "opencudart_leaks": "is OPENCUDART_LEAKS\n",
                           "OPENCUDART_" + "X" * 100: "--help\n"}.items():
            result = launcher("run", "echo", "ran", env={name: "1", "OPENCUDART_ROOT": "/opt"})
            self.assertEqual((result.returncode, result.stdout), (0, "ran\n"))
            self.assertRegex(result.stderr, f"^opencudart: {name} is not an option.*{hint}$")

    def test_whitespace_around_a_path(self) -> None:
        self.assertEqual(self.variables("--trace", " a.json\r"), {"TRACE": f"{SCRATCH}/a.json"})

    def test_bad_inherited_value(self) -> None:
        self.assert_rejected(launcher("run", "echo", "ran", env={"OPENCUDART_THREADS": "many"}),
                            "OPENCUDART_THREADS")

    def test_bad_commands(self) -> None:
        for words, reason in {
            "": "command is needed", "walk": "not a command", "--emulate run ls": "must come first",
            "run": "needs a program", "run --emulate --": "needs a program",
            "run --trace": "--trace needs a value", "check": "needs a program",
            "check --emulate a": "--emulate", "info a": '"a"',
        }.items():
            with self.subTest(words):
                self.assert_rejected(launcher(*words.split()), reason)

    def test_help_and_the_manual_name_every_flag_and_variable(self) -> None:
        text = launcher("--help").stdout
        self.assert_prints(launcher("run", "--help"), *text.splitlines())
        manual = (STAGE / "share/man/man1/opencudart.1").read_text().replace("\\-", "-")
        flags = re.findall(r"^  --([a-z-]+)", text, re.MULTILINE)
        self.assertIn("emulate-memory", flags)
        for flag in flags:
            self.assertRegex(manual, f"--{flag} .*OPENCUDART_{flag.upper().replace('-', '_')}\\)")

    def test_the_option_table_and_the_man_page_list_the_same_variables(self) -> None:
        table = (Path(os.environ["SOURCE"]) / "docs/launcher.md").read_text()
        manual = (STAGE / "share/man/man1/opencudart.1").read_text()
        listed = re.findall(r"^\| `--.*` \| `(OPENCUDART_\w+)` \|", table, re.MULTILINE)
        self.assertIn("OPENCUDART_TRACE", listed)
        self.assertCountEqual(listed, re.findall(r"\((OPENCUDART_\w+)\)", manual))

    def test_version(self) -> None:
        self.assertRegex(launcher("--version").stdout, r"^opencudart \d+\.\d+\.\d+\n$")

    def test_output_that_cannot_be_written(self) -> None:
        self.assert_rejected(execute("sh", "-c", '"$0" --help >/dev/full', LAUNCHER), "written")


if __name__ == "__main__":
    unittest.main()
