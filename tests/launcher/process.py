"""Apart from its runtime, a program starts and ends as it would without the launcher."""

import signal
import unittest

from support import (LAUNCHER, SCRATCH, Case, copy_installation, emulate, execute, launcher,
                     library, linked, ours, write)

AUDITOR = r"""
#include <unistd.h>
unsigned la_version(unsigned version) { return write(1, "audited\n", 8) ? version : 0; }
"""
HOOKS = r"""
#include <dlfcn.h>
#include <stdio.h>
#include <string.h>
typedef int lookup_function(const char *, void **, int, unsigned long, void *);
static lookup_function *next_lookup;
static int hook_lookup(const char *name, void **function, int version, unsigned long flags,
                       void *status) {
    fputs("cuGetProcAddress\n", stderr);
    return next_lookup(name, function, version, flags, status);
}
void *dlsym(void *handle, const char *name) {
    void *(*next)(void *, const char *) = dlvsym(RTLD_NEXT, "dlsym", "GLIBC_2.34");
    void *function = next(handle, name);
    if (strcmp(name, "cuGetProcAddress_v2") != 0)
        return function;
    next_lookup = function;
    return hook_lookup;
}
int cudaGetDeviceCount(int *count) {
    fputs("cudaGetDeviceCount\n", stderr);
    return ((int (*)(int *))dlsym(RTLD_NEXT, "cudaGetDeviceCount"))(count);
}
"""


class Process(Case):
    def test_arguments(self) -> None:
        words = ["", "--help", "--", "--emulate", "a b", "$HOME", "*", "\udcff"]
        self.assert_prints(launcher("run", "printf", r"%s\n", *words), *words)

    def test_input_and_exit_status(self) -> None:
        result = launcher("run", "--emulate", "sh", "-c", "read x; exit $x", input="42\n")
        self.assertEqual(result.returncode, 42)

    def test_death_by_signal(self) -> None:
        self.assertEqual(launcher("run", "sh", "-c", "kill -TERM $$").returncode, -signal.SIGTERM)

    def test_no_process_stands_between(self) -> None:
        result = execute("sh", "-c", """echo $$; exec "$0" run -- sh -c 'echo $$'""", LAUNCHER)
        outer, inner = result.stdout.split()
        self.assertEqual(outer, inner)

    def test_signal_settings_and_descriptors(self) -> None:
        script = """trap '' HUP; exec 7</dev/null
            "$@" grep -E '^Sig(Ign|Blk)' /proc/self/status
            "$@" ls /proc/self/fd"""
        self.assert_prints(execute("sh", "-c", script, "sh", LAUNCHER, "run", "--emulate"),
                           *execute("sh", "-c", script, "sh").stdout.splitlines())

    def test_programs_that_cannot_run(self) -> None:
        self.assert_rejected(launcher("run", "no-such-program"), "No such file", 127)
        self.assert_rejected(launcher("run", SCRATCH), "Permission denied", 126)

    def test_the_users_loader_settings_are_kept(self) -> None:
        preload = library("preload.so", source="int cuInit(void) { return 0; }")
        auditor = library("auditor.so", source=AUDITOR)
        mine = {"LD_PRELOAD": str(preload), "LD_AUDIT": str(auditor),
                "GLIBC_TUNABLES": "glibc.malloc.arena_max=3"}
        result = launcher("run", linked(13), "linked", f"driver={preload.name}", env=mine)
        self.assert_prints(result, "audited", "audited", f"{ours(13)} 0", preload)
        self.assertIn("glibc.malloc.arena_max=3:",
                      launcher("run", "printenv", "GLIBC_TUNABLES", env=mine).stdout)

    def test_preloaded_hooks_see_the_calls(self) -> None:
        hooks = library("hooks.so", source=HOOKS)
        result = emulate(linked(13), "linked", "open=libcudart.so.13",
                         env={"LD_PRELOAD": str(hooks)})
        self.assertEqual((result.returncode, result.stdout), (0, f"{hooks} 2\n{ours(13)} 2\n"))
        self.assertEqual(set(result.stderr.split()), {"cudaGetDeviceCount", "cuGetProcAddress"})

    def test_a_larger_tls_setting_is_kept(self) -> None:
        setting = "glibc.rtld.optional_static_tls=0x10000"
        result = launcher("run", "printenv", "GLIBC_TUNABLES", env={"GLIBC_TUNABLES": setting})
        self.assert_prints(result, setting)

    def test_nesting_changes_nothing(self) -> None:
        once = ["run", "--emulate", "--fail", "cudaGetDevice:1", "--trace", "calls", "--"]
        self.assert_prints(launcher(*once, LAUNCHER, *once, LAUNCHER, "run", "env"),
                           *launcher(*once, "env").stdout.splitlines())


class Installation(Case):
    def test_moved_to_a_prefix_with_a_space(self) -> None:
        prefix = copy_installation("my prefix")
        link = SCRATCH / "link"
        link.symlink_to(prefix / "bin/opencudart")
        for start in ([link], [LAUNCHER, "run", link]):
            result = execute(*start, "run", "--emulate", linked(13), "linked")
            self.assert_prints(result, f"{ours(13, prefix)} 2")

    def test_prefixes_that_the_loader_would_ignore(self) -> None:
        for name in ("a:b", "$LIB", "long" * 60):
            result = execute(copy_installation(name) / "bin/opencudart", "run", "echo", "ran")
            self.assert_rejected(result, "LD_AUDIT cannot name")

    def test_a_launcher_without_its_libraries(self) -> None:
        alone = write("alone/bin/opencudart", LAUNCHER.read_bytes())
        self.assert_rejected(execute(alone, "run", "echo", "ran"), "no libraries")
        self.assert_rejected(execute(alone, "info"), "no libraries")


if __name__ == "__main__":
    unittest.main()
