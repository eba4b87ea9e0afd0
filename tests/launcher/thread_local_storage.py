"""A program's thread-local storage works as it does without the launcher."""

import unittest
from pathlib import Path

from support import (
    LAUNCHER,
    Case,
    build,
    copy_installation,
    emulate,
    execute,
    launcher,
    library,
    link_flags,
    linked,
    nvidia,
    ours,
    unstripped_flags,
    write,
)

LARGE_TLS = """
__thread __attribute__((tls_model("initial-exec"))) char large[1 << 20];
char *get_address(void) { return large; }
"""
OVERALIGNED_TLS = """
__thread __attribute__((aligned(128), tls_model("initial-exec"))) char aligned[128];
char *get_address(void) { return aligned; }
"""
MALLOC_HOOK = """
void *__libc_malloc(unsigned long size);
static __thread volatile int depth __attribute__((aligned(ALIGNMENT)));
void *malloc(unsigned long size) {
    depth++; void *block = __libc_malloc(size); depth--; return block;
}
"""
RUN_ARGUMENTS = """#include <unistd.h>
int main(int count, char **arguments) { return execvp(arguments[1], arguments + 1); }
"""


def get_overaligned_flags() -> "tuple[str | Path, ...]":
    return link_flags(library("overaligned.so", source=OVERALIGNED_TLS))[1:]


class UnderAuditing(Case):
    def test_sanitizers(self) -> None:
        for sanitizer in ("thread", "address"):
            with self.subTest(sanitizer):
                program = build(sanitizer, f"-fsanitize={sanitizer}", *link_flags(nvidia(13)))
                # Some kernels place memory where the sanitizers cannot have it.
                if execute("setarch", "-R", program).returncode:
                    self.skipTest("the sanitizer does not work on this machine")
                self.assert_prints(launcher("run", "--emulate", "setarch", "-R", program, "linked"),
                                   f"{ours(13)} 2")

    def test_leak_sanitizer_sees_what_threads_hold_and_what_is_lost(self) -> None:
        holder = library("holder.so", source="""#include <stdlib.h>
            __thread void *held;
            void hold(void) { held = malloc(100); }""")
        program = build("holding", "-fsanitize=address", *link_flags(holder), source="""
            void hold(void);
            int main(int count, char **words) { while (count--) hold(); }""")
        if execute("setarch", "-R", program).returncode:
            self.skipTest("the sanitizer does not work on this machine")
        self.assert_prints(launcher("run", "setarch", "-R", program))
        self.assertIn("detected memory leaks",
                      launcher("run", "setarch", "-R", program, *"again").stderr)

    def test_a_restart_keeps_a_scripts_arguments_and_a_programs_name(self) -> None:
        large = library("large.so", source=LARGE_TLS)
        echo = build("echo", *link_flags(large), source="""#include <stdio.h>
            int main(int count, char **words) { while (*words) puts(*words++); }""")
        self.assert_prints(launcher("run", "./echo", "a b"), "./echo", "a b")
        script = write("script", f"#!{echo} first\n")
        self.assert_prints(launcher("run", script, "last"), echo, "first", script, "last")

    def test_no_restart_for_storage_that_cannot_be_static(self) -> None:
        aligned = library("aligned.so", source="_Alignas(4096) __thread char pages[1 << 16];")
        program = build("tunables", *link_flags(aligned), source="""#include <stdio.h>
            #include <stdlib.h>
            int main(void) { puts(getenv("GLIBC_TUNABLES")); }""")
        self.assert_prints(launcher("run", program), "glibc.rtld.optional_static_tls=2048")

    def test_a_small_stack_still_has_room(self) -> None:
        self.assert_prints(launcher("run", linked(13), "thread"))

    def test_a_malloc_hook_with_a_recursion_guard(self) -> None:
        for alignment, runtime in (4, ours(13)), (256, nvidia(13)):
            hook = library(f"hook{alignment}.so", f"-DALIGNMENT={alignment}", source=MALLOC_HOOK)
            self.assert_prints(emulate("env", f"LD_PRELOAD={hook}", linked(13), "linked"),
                               f"{runtime} 2")

    def test_a_child_does_not_inherit_a_larger_surplus(self) -> None:
        parent = build("large-parent", *link_flags(library("large.so", source=LARGE_TLS)),
                       source=RUN_ARGUMENTS)
        self.assert_prints(launcher("run", parent, linked(13), "thread"))
        expected = launcher("run", "env").stdout.splitlines()
        self.assert_prints(launcher("run", parent, "env"), *expected)

    def test_a_restart_when_the_command_names_the_loader(self) -> None:
        loader = next(word for word in execute("ldd", "/bin/sh").stdout.split() if "/ld-" in word)
        program = build("large-probe", *link_flags(library("large.so", source=LARGE_TLS)),
                        *link_flags(nvidia(13)))
        self.assert_prints(emulate(loader, program, "linked"), f"{ours(13)} 2")


class WithoutAuditing(Case):
    """Processes that cannot run under LD_AUDIT, such as those with overaligned static TLS."""

    def test_shared_and_static_runtimes_are_redirected(self) -> None:
        program = build("overaligned", *get_overaligned_flags(), *link_flags(nvidia(13)))
        plugin = library("unstripped12.so", *unstripped_flags(12))
        self.assert_prints(emulate(program, "linked", f"plugin={plugin}", f"open={nvidia(12)}"),
                           f"{nvidia(13)} 2", f"{plugin} 2", f"{nvidia(12)} 2")
        program = build("overaligned-static", *get_overaligned_flags(), *unstripped_flags(13))
        self.assert_prints(emulate(program, "linked"), f"{program} 2")

    def test_a_variable_that_only_the_program_accesses_statically(self) -> None:
        owner = library("owner.so", source="_Alignas(256) __thread char exported[256];")
        program = build("importer", *link_flags(owner), source="""
            extern __thread __attribute__((tls_model("initial-exec"))) char exported[];
            int main(void) { volatile long address = (long)exported; return address % 256; }""")
        self.assert_prints(launcher("run", program))

    def test_the_client_of_a_program_named_valgrind(self) -> None:
        valgrind = build("tool/valgrind", source=RUN_ARGUMENTS)
        self.assert_prints(emulate(valgrind, linked(13), "linked"), f"{nvidia(13)} 2")

    def test_children_get_the_launchers_environment_and_descriptors(self) -> None:
        parent = build("overaligned-parent", *get_overaligned_flags(), source=RUN_ARGUMENTS)
        early = library("early.so", "-Wl,-z,initfirst", source="int unused;")
        for start in LAUNCHER, copy_installation("my prefix") / "bin/opencudart":
            command = (start, "run", "--emulate")
            for variables in {}, {"LD_PRELOAD": str(early)}:
                for child in ["env"], ["ls", "/proc/self/fd"]:
                    self.assert_prints(
                        execute(*command, parent, *child, env=variables),
                        *execute(*command, *child, env=variables).stdout.splitlines())


if __name__ == "__main__":
    unittest.main()
