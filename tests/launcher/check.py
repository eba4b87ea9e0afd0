"""The check command says what a program uses, or why it cannot tell, and runs none of it."""

import os
import random
import unittest

from support import (EMULATOR, LAUNCHER, SCRATCH, Case, Word, build, build_mock_runtime, launcher,
                     library, link_flags, linked, nvidia, ours, static_flags, unstripped_flags,
                     write)

CREATES_A_FILE = r"""
#include <fcntl.h>
__attribute__((constructor)) static void run(void) { creat("was-run", 0600); }
unsigned la_version(unsigned version) { return version; }
int main(void) {}
"""


def patched(original: bytes, offset: int, patch: bytes) -> bytes:
    return original[:offset] + patch + original[offset + len(patch):]


class Check(Case):
    def assert_check_output(self, program: Word, status: int, *phrases: str) -> None:
        result = launcher("check", program)
        self.assertEqual(result.returncode, status, result.stdout + result.stderr)
        for phrase in phrases:
            self.assertIn(phrase, result.stdout + result.stderr)

    def test_dynamic(self) -> None:
        for major in (13, 12):
            self.assert_check_output(linked(major), 0, f"dynamic runtime, CUDA {major}", "1 of the 1",
                             "can run")

    def test_static(self) -> None:
        for major in (13, 12):
            self.assert_check_output(build(f"static{major}", *static_flags(major)), 1,
                             f"static runtime, CUDA {major}; not redirected", "is stripped",
                             "keep its symbol table", "-cudart shared")
            self.assert_check_output(build(f"unstripped{major}", *unstripped_flags(major)), 0,
                             f"static runtime, CUDA {major}.", "; redirected")

    def test_static_without_a_loader(self) -> None:
        self.assert_check_output(build("all-static", "-static", *unstripped_flags(13)), 1, "without -static")

    def test_driver_api(self) -> None:
        self.assert_check_output(build("driver-api", *link_flags(EMULATOR)[1:]), 0, "driver API")

    def test_several_files_report_a_common_library_once(self) -> None:
        common = library("libcommon.so", *link_flags(nvidia(13)))
        programs = [build(name, *link_flags(common)[1:]) for name in ("first", "second")]
        result = launcher("check", *programs, build("static12", *static_flags(12)))
        self.assertEqual((result.returncode, result.stdout.count(f"{common}: dynamic")), (1, 1))

    def test_directory(self) -> None:
        write("package/module.py", "#!/usr/bin/python3\n")
        write("package/lib/libcudart.so.13", nvidia(13).read_bytes())
        (SCRATCH / "package/loop").symlink_to(".")
        plugin = library("package/lib/plugin.so", *unstripped_flags(12))
        self.assert_prints(launcher("check", plugin.parents[1]),
                           f"{plugin}: static runtime, CUDA 12.9; redirected to opencudart",
                           "opencudart can run this.")
        (SCRATCH / "package/linked").symlink_to(build("static13", *static_flags(13)))
        self.assert_check_output("package", 1, "package/linked: static runtime", "is stripped")

    def test_our_static_archive(self) -> None:
        for major in (13, 12):
            archive = ours(major).with_name("libcudart_static.a")
            program = build(f"our-static{major}", "-DLINKED", archive, "-s")
            self.assert_check_output(program, 0, f"static runtime, CUDA {major}; it is opencudart's")
            self.assert_prints(launcher("run", "--emulate", program, "linked"), f"{program} 2")

    def test_no_runtime(self) -> None:
        for program in ("sh", LAUNCHER):
            self.assert_check_output(program, 0, "No CUDA runtime is linked")

    def test_indirect_libraries_found_by_origin_through_a_link(self) -> None:
        inner = library("my (app)/libinner.so", *link_flags(nvidia(13)))
        static = library("my (app)/libstatic.so", *static_flags(13))
        flags = ("-Wl,--no-as-needed,-rpath,$ORIGIN", f"-Wl,-rpath-link,{inner.parent}")
        outer = library("my (app)/libouter.so", *flags, inner, static)
        (SCRATCH / "link").symlink_to(build("my (app)/main", *flags, outer))
        for start in ("link", outer):
            self.assert_check_output(start, 1, f"{inner}: dynamic runtime", f"{static}: static runtime")

    def test_symbol_that_we_lack(self) -> None:
        future = build_mock_runtime("future/libcudart-0123abcd.so.13", "libcudart.so.13", "cudaFuture")
        own = build_mock_runtime("libown.so", "own", "cudaCheckError")
        source = """int cudaFuture(), cudaCheckError();
            int main() { cudaFuture(); cudaCheckError(); }"""
        program = build("future/main", *link_flags(future), *link_flags(own), source=source)
        self.assert_check_output(program, 1, "needs cudaFuture", "0 of the 1")

    def test_major_that_we_lack(self) -> None:
        old = build_mock_runtime("old/libcudart.so.11.0", "libcudart.so.11.0")
        self.assert_check_output(build("eleven", *link_flags(old)), 1, "CUDA 11", "supports only")

    def test_missing_library(self) -> None:
        gone = library("libgone.so")
        program = build("needs-gone", *link_flags(gone)[1:], *link_flags(nvidia(13)))
        gone.unlink()
        self.assert_check_output(program, 2, "libgone.so: is needed", "dynamic runtime")

    def test_nothing_is_run(self) -> None:
        active = library("libactive.so", source=CREATES_A_FILE)
        self.assert_check_output(build("active", *link_flags(active), source=CREATES_A_FILE), 0)
        self.assert_check_output(build("audited", f"-Wl,--audit,{active}"), 2, "audit module")
        self.assertFalse((SCRATCH / "was-run").exists())

    def test_files_that_cannot_be_examined(self) -> None:
        good = build("plain").read_bytes()
        os.mkfifo(SCRATCH / "pipe")
        for path, reason in [
            ("absent", "No such file"), ("pipe", "not a regular file"), (write("script", "#!/bin/sh\n"), "is a script"),
            (write("empty", ""), "not a program"), (write("text", "text"), "not a program"),
            (write("stump", good[:20]), "damaged"), (write("half", good[:4000]), "damaged"),
            (write("nearly", good[:-1]), "damaged"),
            (write("sparc", patched(good, 18, b"\x2b\0")), "another architecture"),
            (write("narrow", patched(good, 4, b"\1")), "another architecture"),
            (write("bare", patched(patched(good, 40, bytes(8)), 60, bytes(4))), "no section"),
            (build("object.o", "-c"), "not a linked program"), (nvidia(13), "runtime itself"),
        ]:
            with self.subTest(str(path)):
                self.assert_rejected(launcher("check", path), reason)

    def test_random_damage_never_crashes_it(self) -> None:
        good = linked(13).read_bytes()
        places = [*range(2048), *range(len(good) - 2048, len(good))]
        generator = random.Random(1)
        for round_number in range(60):
            damaged = bytearray(good)
            for place in generator.sample(places, 12):
                damaged[place] = generator.choice([0, 1, 0x7f, 0xff])
            result = launcher("check", write("damaged", bytes(damaged)))
            self.assertIn(result.returncode, (0, 1, 2), round_number)


if __name__ == "__main__":
    unittest.main()
