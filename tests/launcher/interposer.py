"""The interposer gives every caller of the driver the fast paths, and changes nothing else."""

import os
import sys
import unittest
from pathlib import Path

from support import (
    EMULATOR,
    LAUNCHER,
    STAGE,
    Case,
    build,
    execute,
    launcher,
    library,
    link_flags,
    linked,
    nvidia,
    unstripped_flags,
    write,
)

INTERPOSER = STAGE / "lib/opencudart/interposer.so"
CLIENT = Path(os.environ.get("BUILD", STAGE.parent), "bundle/launcher/driver_client")
if not CLIENT.exists():
    CLIENT = Path(__file__).resolve().with_name("driver_client")

# For each pair of arguments, prints the file that has the symbol in dlopen's handle.
FIND_SYMBOLS = """#include <dlfcn.h>
#include <stdio.h>
int main(int count, char **arguments) {
    for (char **pair = arguments + 1; *pair; pair += 2) {
        Dl_info info;
        void *library = dlopen(pair[0], RTLD_NOW), *symbol = library ? dlsym(library, pair[1]) : 0;
        puts(symbol && dladdr(symbol, &info) ? info.dli_fname : "none");
    }
}
"""
SMALL_DRIVER = """
int cuInit(unsigned flags) { return 34; }
int cuDriverGetVersion(int *version) { return 34; }
int cuMemFreeHost(void *pointer) { return 34; }
void *address_of_free(void) { return cuMemFreeHost; }
#ifndef BEFORE_CUDA_12
int cuGetProcAddress_v2(void) { return 34; }
#endif
"""
LARGE_COPIES = """#include <stdlib.h>
int cudaMalloc(void **, size_t), cudaMemcpy(void *, void *, size_t, int), cudaFree(void *);
int main(void) {
    void *device, *host = calloc(1, 16 << 20);
    int error = cudaMalloc(&device, 16 << 20);
    for (int round = 0; round < 8; round++)
        error |= cudaMemcpy(host, device, 16 << 20, 2);
    return error || cudaFree(device) || system("ls /proc/$PPID/task | wc -l");
}
"""


def find_symbols(flags: "list[str]", *pairs, **more):
    return launcher("run", "--runtime=nvidia", *flags, build("find-symbols", source=FIND_SYMBOLS),
                    *pairs, **more)


def build_driver(directory: str, *flags: str) -> Path:
    return library(f"{directory}/libcuda.so.1", *flags, source=SMALL_DRIVER)


class Client:
    flags: "list[str]"
    variables: "dict[str, str]"

    def run_client(self, mode: str, is_launched: bool):
        prefix = [LAUNCHER, "run", "--threads=3", *self.flags] if is_launched else []
        result = execute(*prefix, CLIENT, mode, env=self.variables)
        self.assertEqual(result.returncode, 0, result.stdout + result.stderr)
        return result

    def test_every_form_of_copy_is_staged(self) -> None:
        expected = self.run_client("copies", False).stdout.replace("direct", "staged").splitlines()
        self.assertEqual(len(expected), 44)
        self.assertEqual(self.run_client("copies", True).stdout.splitlines(), expected)

    def test_large_pinned_blocks_behave_as_the_drivers(self) -> None:
        actual = self.run_client("pinned", True)
        self.assertEqual(actual.stdout, self.run_client("pinned", False).stdout)


class Emulator(Client, Case):
    flags = ["--emulate"]
    variables = {"LD_LIBRARY_PATH": str(EMULATOR.parent), "OPENCUDART_EMULATE": "2"}

    def test_conformance_scenarios_over_the_interposer(self) -> None:
        bundle = CLIENT.parents[1]
        result = execute(bundle / "bin/opencudart", "run", sys.executable,
                         bundle / "conformance/run.py", "replay", "13/")
        self.assertEqual(result.returncode, 0, result.stdout + result.stderr)


class RealDriver(Client, Case):
    flags = ["--runtime=nvidia"]
    variables: "dict[str, str]" = {}


class Loading(Case):
    def test_every_name_of_the_driver_gets_the_interposer(self) -> None:
        driver = build_driver("symbolic", "-Wl,-Bsymbolic")
        alias = driver.with_name("libcuda.so")
        alias.symlink_to(driver.name)
        names = [driver, "libcuda.so.1", alias, "symbolic/libcuda.so.1"]
        for variables in {}, {"LD_LIBRARY_PATH": str(driver.parent)}:
            for first in names[:1 + len(variables)]:
                pairs = [word for name in [first, *names]
                         for word in (name, "cuMemFreeHost", name, "cuInit")]
                result = find_symbols([], *pairs, env=variables)
                self.assert_prints(result, *[INTERPOSER, driver] * 5)

    def test_over_the_emulator(self) -> None:
        self.assert_prints(find_symbols(["--emulate"], "libcuda.so", "cuMemFreeHost", EMULATOR,
                                        "cuMemFreeHost", "libcuda.so.1", "cuInit"),
                           INTERPOSER, INTERPOSER, EMULATOR)

    def test_what_the_driver_lacks_is_not_found(self) -> None:
        driver = build_driver("symbolic", "-Wl,-Bsymbolic")
        self.assert_prints(find_symbols([], driver, "cuMemcpyBatchAsync", "/absent/libcuda.so.1",
                                        "cuInit"), "none", "none")

    def test_the_toolkits_stub_returns_its_error(self) -> None:
        program = build("calls-stub", *link_flags(build_driver("symbolic", "-Wl,-Bsymbolic")),
                        source="int cuMemFreeHost(void *); int main() { return cuMemFreeHost(0); }")
        self.assertEqual(launcher("run", program).returncode, 34)

    def test_drivers_that_are_left_alone(self) -> None:
        first = build_driver("symbolic", "-Wl,-Bsymbolic")
        second = write("second/libcuda.so.580", first.read_bytes())
        self.assert_prints(find_symbols([], first, "cuMemFreeHost", second, "cuMemFreeHost"),
                           INTERPOSER, second)
        self.assert_prints(find_symbols(["--threads=0"], first, "cuMemFreeHost"), first)
        for driver in build_driver("preemptible"), build_driver("old", "-Wl,-Bsymbolic",
                                                                "-DBEFORE_CUDA_12"):
            self.assert_prints(find_symbols([], driver, "cuMemFreeHost"), driver)


class Runtimes(Case):
    def test_both_majors_share_one_set_of_workers(self) -> None:
        plugin = library("libcopies12.so", "-Dmain=copy_in_plugin", *link_flags(nvidia(12)),
                         source=LARGE_COPIES)
        program = build("copies13", *link_flags(plugin), *link_flags(nvidia(13)),
                        source=LARGE_COPIES.replace("return error ||",
                                                    "int copy_in_plugin(void); return error || "
                                                    "copy_in_plugin() ||"))
        alone = build("copies13-alone", *link_flags(nvidia(13)), source=LARGE_COPIES)
        counts = [int(launcher("run", "--emulate", f"--threads={threads}", path).stdout.split()[-1])
                  for threads, path in ((0, alone), (1, alone), (1, program))]
        self.assertGreater(counts[1], counts[0])
        self.assertEqual(counts[2], counts[1])

    def test_statistics_count_the_interposers_staging(self) -> None:
        program = build("copies13-alone", *link_flags(nvidia(13)), source=LARGE_COPIES)
        report = launcher("run", "--emulate", "--threads=3", "--stats", program).stderr
        self.assertRegex(report, r"(?m)staged$")
        self.assertNotIn("staging is off", report)

    def test_nvidias_runtime_is_kept_on_request(self) -> None:
        static = build("unstripped13", *unstripped_flags(13))
        for flag in "--runtime=nvidia", "--runtime= NVIDIA":
            self.assert_prints(launcher("run", flag, linked(13), "linked"), f"{nvidia(13)} 0")
        result = launcher("run", "--runtime=nvidia", "--emulate", static, "linked")
        self.assertEqual(result.stdout, f"{static} 0\n")
        self.assert_rejected(launcher("run", "--runtime=amd", "true"), "opencudart or nvidia")


def load_tests(loader, tests, pattern):
    """RealDriver runs only when it is named."""
    return unittest.TestSuite(map(loader.loadTestsFromTestCase, (Emulator, Loading, Runtimes)))


if __name__ == "__main__":
    unittest.main()
