"""However a program asks for the runtime, it gets ours, or the user is told."""

import os
import shutil
import unittest

from support import (EMULATOR, SCRATCH, Case, build, emulate, execute, build_mock_runtime, launcher,
                     library, link_flags, linked, nvidia, ours, static_flags, unstripped_flags, write)


class Substitution(Case):
    def test_linked_with_an_rpath(self) -> None:
        for major in (13, 12):
            self.assert_prints(execute(linked(major), "linked"), f"{nvidia(major)} 0")
            self.assert_prints(emulate(linked(major), "linked"), f"{ours(major)} 2")

    def test_linked_to_a_copy_that_is_not_installed(self) -> None:
        copy = build_mock_runtime("gone/libcudart-0123abcd.so.13", "libcudart.so.13")
        program = build("needs-gone", *link_flags(copy))
        copy.unlink()
        self.assertEqual(execute(program).returncode, 127)
        self.assert_prints(emulate(program, "linked"), f"{ours(13)} 2")

    def test_dlopen_by_name_and_by_path(self) -> None:
        program = build("opener", f"-Wl,-rpath,{nvidia(13).parent}")
        copy = write("unversioned/libcudart.so", nvidia(13).read_bytes())
        for name in ("libcudart.so.13", "libcudart.so", nvidia(13), nvidia(13).resolve(), copy,
                     "unversioned/libcudart.so", "$ORIGIN/unversioned/libcudart.so"):
            with self.subTest(name):
                self.assert_prints(emulate(program, f"open={name}"), f"{ours(13)} 2")

    def test_a_second_namespace(self) -> None:
        self.assert_prints(emulate(linked(13), "linked", "apart=libcudart.so.13"),
                           f"{ours(13)} 2", ours(13))

    def test_an_unversioned_name_gets_the_major_of_its_file(self) -> None:
        for major in (13, 12):
            for original in (ours(major), nvidia(major)):
                copy = write("copy/libcudart.so", original.read_bytes())
                self.assert_prints(emulate(build("plain"), f"open={copy}"), f"{ours(major)} 2")

    def test_renamed_copies_share_one_runtime(self) -> None:
        plugins = []
        for name in ("libcudart.faf08d9a.so.13", "libcudart-9335f6a2.so.13.0.96"):
            copy = build_mock_runtime(f"wheel/{name}", "libcudart.so.13")
            plugins.append(f"plugin={library(f'uses-{name}', *link_flags(copy))}")
        self.assert_prints(emulate(build("plain"), *plugins), *[f"{ours(13)} 2"] * 2)
        self.assert_prints(emulate(linked(13), "linked", *plugins), *[f"{ours(13)} 2"] * 3)

    def test_a_dlopen_that_would_fail_still_fails(self) -> None:
        names = ["libcudart-00000000.so.12", "/absent/libcudart.so.13", "$ORIGIN/libcudart.so.13",
                 write("text/libcudart.so.13", "no library")]
        actions = [f"open={name}" for name in [*names, "libcudart.so.12", "libcudart.so.13"]]
        lines = execute(build("plain"), *actions).stdout.splitlines()
        failed = [line == "none 0" for line in lines]
        self.assertEqual(failed[:len(names)], [True] * len(names))
        lines = emulate(build("plain"), *actions).stdout.splitlines()
        self.assertEqual([line == "none 0" for line in lines], failed)

    def test_a_similar_name_is_left_alone(self) -> None:
        hook = build_mock_runtime("libcudart_hook.so.13", "libcudart.so.13")
        self.assert_prints(emulate(build("plain"), f"open={hook}"), f"{hook} -1")

    def test_both_majors_in_one_process(self) -> None:
        plugin = library("plugin12.so", *link_flags(nvidia(12)))
        self.assert_prints(emulate(linked(13), "linked", f"plugin={plugin}"),
                           f"{ours(13)} 2", f"{ours(12)} 2")

    def test_grandchildren(self) -> None:
        script = f"cd / && sh -c '{linked(13)} linked; true'; true"
        self.assert_prints(emulate("sh", "-c", script), f"{ours(13)} 2")

    def test_plain_preload_needs_no_launcher(self) -> None:
        result = execute(linked(13), "linked",
                         env={"LD_PRELOAD": str(ours(13)), "OPENCUDART_EMULATE": "3"})
        self.assert_prints(result, f"{ours(13)} 3")


class Driver(Case):
    def setUp(self) -> None:
        self.real = library("driver/libcuda.so.1", source="int cuInit(void) { return 0; }")

    def test_the_emulator_is_used_however_the_driver_is_opened(self) -> None:
        for name in ("libcuda.so.1", "libcuda.so", self.real, "/absent/libcuda.so.580.65.06"):
            with self.subTest(name):
                self.assert_prints(emulate(build("plain"), f"driver={name}"), EMULATOR)

    def test_the_emulator_replaces_a_linked_driver(self) -> None:
        program = build("needs-driver", *link_flags(self.real)[1:])
        self.assert_prints(emulate(program, "driver=libcuda.so.1"), EMULATOR)

    def test_only_when_asked(self) -> None:
        for flags in ([], ["--emulate=0"]):
            self.assert_prints(launcher("run", *flags, build("plain"), f"driver={self.real}"),
                               self.real)


class NotSubstituted(Case):
    def test_stripped_static_program(self) -> None:
        for major in (13, 12):
            program = build(f"static{major}", *static_flags(major))
            self.assert_warned_once(emulate(program, "linked"), program, "-cudart shared",
                                    "cannot run on the emulator", status=24)

    def test_static_program_started_by_a_script(self) -> None:
        program = build("static13", *static_flags(13))
        self.assert_warned_once(emulate(write("start", f"#!/bin/sh\n{program}\n")), program)

    def test_ctest_fails_only_the_test_that_could_not_run(self) -> None:
        programs = {"redirected": build("unstripped13", *unstripped_flags(13)),
                    "stripped": build("static13", *static_flags(13))}
        tests = "".join(f"add_test({name} {path} linked)\n" for name, path in programs.items())
        result = emulate("ctest", "--test-dir", write("project/CTestTestfile.cmake", tests).parent)
        self.assertRegex(result.stdout, r"(?s)redirected \.+ +Passed.*stripped \.+\*+Failed")
        self.assertNotEqual(result.returncode, 0)

    def test_static_plugin(self) -> None:
        plugin = library("static-plugin.so", *static_flags(13))
        self.assert_warned_once(emulate(build("plain"), f"plugin={plugin}"), plugin, status=24)

    def test_nvidias_own_libraries_are_not_worth_a_warning(self) -> None:
        copy = shutil.copy(library("static-plugin.so", *static_flags(13)), SCRATCH / "libcublas.so")
        self.assert_prints(emulate(build("plain"), f"driver={copy}"), "none")

    def test_program_without_a_loader(self) -> None:
        self.assert_warned_once(emulate(build("all-static", "-static", *static_flags(13))),
                                "-cudart shared")

    def test_major_that_we_lack(self) -> None:
        old = build_mock_runtime("old/libcudart.so.11.0", "libcudart.so.11.0")
        result = emulate(build("eleven", *link_flags(old)), "linked")
        self.assert_warned_once(result, old)
        self.assertEqual(result.stdout, f"{old} -1\n")

    @unittest.skipUnless(os.getuid() == 0, "needs to give a file away")
    def test_set_user_id_program(self) -> None:
        program = write("privileged", build("plain").read_bytes())
        os.chown(program, 65534, 65534)
        program.chmod(0o4755)
        self.assert_warned_once(emulate(program), "set-user-ID")


if __name__ == "__main__":
    unittest.main()
