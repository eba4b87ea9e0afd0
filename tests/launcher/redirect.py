"""NVIDIA's static runtime is redirected to ours completely, or not at all."""

import re
import shutil
import unittest

from support import (
    SCRATCH,
    Case,
    build,
    emulate,
    execute,
    launcher,
    library,
    link_flags,
    linked,
    nvidia,
    ours,
    unstripped_flags,
)

SHARED_STATE = """
int cudaSetDevice(int device), cudaGetLastError(void);
int FUNCTION(int fail) { return fail ? cudaSetDevice(99) : cudaGetLastError(); }
"""
EARLY_CALL = """#include <stdio.h>
int cudaGetDeviceCount(int *count);
static int count;
__attribute__((constructor(101))) static void call_early(void) { cudaGetDeviceCount(&count); }
int cudaCheckError(void) { return count; }
int main(void) { printf("%d\\n", cudaCheckError()); }
"""
DENY_WRITABLE_CODE = """#include <linux/filter.h>
#include <linux/seccomp.h>
#include <stddef.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>
int main(int count, char **arguments) {
    struct sock_filter rules[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_mprotect, 0, 3),
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, args[2])),
        BPF_JUMP(BPF_JMP | BPF_JSET | BPF_K, PROT_EXEC, 0, 1),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | 1),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)};
    struct sock_fprog filter = {6, rules};
    return prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) ||
           prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter) ||
           execv(arguments[1], arguments + 1);
}
"""
# Prints where the jump at each function leads, as a file and a symbol.
JUMP_TARGETS = """#include <dlfcn.h>
#include <stdio.h>
#include <string.h>
static void print_target(const unsigned char *code) {
    int near;
    void *target;
    Dl_info info = {0};
#ifdef __x86_64__
    memcpy(&near, code + 1, 4);
    code += *code == 0xe9 ? 5 + near : 0;
#else
    memcpy(&near, code, 4);
    code += near >> 26 == 5 ? (int)((unsigned)near << 6) >> 4 : 0;
#endif
    memcpy(&target, code + 8, 8);
    dladdr(target, &info);
    printf("%s %s\\n", info.dli_fname, info.dli_sname);
}
"""


def build_static(major: int):
    return build(f"unstripped{major}", *unstripped_flags(major))


class Redirected(Case):
    def test_executables(self) -> None:
        for major in (13, 12):
            for program in (build_static(major),
                            build(f"no-pie{major}", "-no-pie", *unstripped_flags(major))):
                self.assert_prints(emulate(program, "linked"), f"{program} 2")

    def test_every_function_jumps_to_ours_of_the_same_name(self) -> None:
        for major in (13, 12):
            symbols = execute("nm", "-g", unstripped_flags(major)[1]).stdout
            names = sorted(set(re.findall(r" T ((?:__)?cuda[A-Z]\w+)", symbols))
                           - {"__cudaGetProcAddress"})
            self.assertGreater(len(names), 400)
            source = JUMP_TARGETS + "int main(void) {\n" + "".join(
                f"{{ void {name}(void); print_target((void *){name}); }}\n" for name in names) + "}"
            self.assert_prints(emulate(build(f"targets{major}", *unstripped_flags(major),
                                             source=source)),
                               *[f"{ours(major)} {name}" for name in names])

    def test_libraries_however_they_are_loaded(self) -> None:
        for major in (13, 12):
            inner = library(f"libinner{major}.so", *unstripped_flags(major))
            outer = library(f"libouter{major}.so", *link_flags(inner)[1:], source="int unused;")
            for program, variables in ((build("plain"), {}),
                                       (build("plain"), {"LD_PRELOAD": str(inner)}),
                                       (build(f"links{major}", *link_flags(outer)[1:],
                                              "-fvisibility=hidden"), {})):
                self.assert_prints(emulate(program, f"plugin={outer}", env=variables), f"{inner} 2")

    def test_reloading_and_another_namespace(self) -> None:
        plugin = library("libinner13.so", *unstripped_flags(13))
        program = build("reloader", source="""#include <dlfcn.h>
            #include <stdio.h>
            int main(int count, char **arguments) {
                for (int round = 0; round < 3; round++) {
                    void *plugin = dlmopen(round == 2 ? LM_ID_NEWLM : 0, arguments[1], RTLD_NOW);
                    int (*(*get)(void))(int *) = dlsym(plugin, "linked_function");
                    printf("%d\\n", get()(&count) ? -1 : count);
                    dlclose(plugin);
                }
            }""")
        self.assert_prints(emulate(program, plugin), 2, 2, 2)

    def test_a_failed_dlopen_leaves_nothing_behind(self) -> None:
        missing = library("libmissing.so", source="int unused;")
        broken = library("libbroken.so", *unstripped_flags(13), *link_flags(missing))
        missing.unlink()
        plugin = library("libinner13.so", *unstripped_flags(13))
        self.assert_prints(emulate(build("plain"), f"plugin={broken}", f"plugin={plugin}"),
                           "none 0", f"{plugin} 2")

    def test_copies_share_one_runtime_with_the_shared_library(self) -> None:
        copies = [library(f"lib{name}.so", f"-DFUNCTION={name}", *flags, source=SHARED_STATE)
                  for name, flags in (("first", unstripped_flags(13)),
                                      ("second", unstripped_flags(13)),
                                      ("third", link_flags(nvidia(13))))]
        flags = [flag for copy in copies for flag in link_flags(copy)]
        program = build("sharing", *flags, source="""
            #include <stdio.h>
            int first(int), second(int), third(int);
            int main(void) {
                first(1); printf("%d\\n", second(0));
                second(1); printf("%d\\n", third(0)); printf("%d\\n", first(0));
            }""")
        self.assert_prints(emulate(program), 101, 101, 0)

    def test_before_constructors_and_beside_a_similar_name(self) -> None:
        self.assert_prints(emulate(build("early", *unstripped_flags(13), source=EARLY_CALL)), 2)
        plugin = library("early.so", *unstripped_flags(13), source=EARLY_CALL)
        opener = build("calls-main", source="""#include <dlfcn.h>
            int main(int count, char **arguments) {
                ((int (*)(void))dlsym(dlopen(arguments[1], RTLD_NOW), "main"))();
            }""")
        self.assert_prints(emulate(opener, plugin), 2)

    def test_a_probe_for_the_shared_runtime_still_fails(self) -> None:
        expected = execute(build_static(12), "open=libcudart.so.12").stdout == "none 0\n"
        self.assertEqual(emulate(build_static(12), "open=libcudart.so.12").stdout == "none 0\n",
                         expected)

    def test_a_shared_runtime_opened_later(self) -> None:
        plugin = library("shared-plugin.so", *link_flags(nvidia(13)))
        self.assert_prints(emulate(build_static(13), f"plugin={plugin}"), f"{ours(13)} 2")

    def test_options_apply(self) -> None:
        result = launcher("run", "--emulate", "--trace", "-", build_static(13), "linked")
        self.assertEqual(result.stderr.count("cudaGetDeviceCount"), 1)


class LeftWhole(Case):
    def assert_left_whole(self, reason: str, *command) -> None:
        result = emulate(*command, "linked")
        self.assert_warned_once(result, command[-1], reason, status=24)
        self.assertEqual(result.stdout, f"{command[-1]} 0\n")

    def modify(self, name: str, *objcopy_flags: str):
        execute("objcopy", *objcopy_flags, build_static(13), SCRATCH / name, check=True)
        return SCRATCH / name

    def test_partly_stripped(self) -> None:
        for index, flag in enumerate(["--discard-all", "--strip-symbol=cudaMalloc"]):
            self.assert_left_whole("it is stripped", self.modify(f"partial{index}", flag))

    def test_without_debug_information_is_not_stripped(self) -> None:
        program = self.modify("no-debug", "--strip-debug")
        self.assert_prints(emulate(program, "linked"), f"{program} 2")

    def test_unknown_function(self) -> None:
        self.assert_left_whole("lacks its function cudaFuture",
                               self.modify("future", "--redefine-sym=cudaMalloc=cudaFuture"))

    def test_code_that_may_not_be_changed(self) -> None:
        self.assert_left_whole("cannot be made writable", build("deny", source=DENY_WRITABLE_CODE),
                               build_static(13))

    def test_nvidias_own_library(self) -> None:
        original = library("libinner13.so", *unstripped_flags(13))
        copy = shutil.copy(original, SCRATCH / "libnccl.so.2")
        result = emulate(linked(13), f"plugin={copy}")
        self.assertEqual(result.stdout, f"{copy} 0\n")
        self.assertNotIn("NOT substituted", result.stderr)


if __name__ == "__main__":
    unittest.main()
