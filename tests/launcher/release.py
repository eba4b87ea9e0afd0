"""cudaRuntimeGetVersion and cudaGetDriverEntryPoint follow the program's CUDA release."""

import os
import re
import unittest
from pathlib import Path

from support import STAGE, Case, build, emulate, execute, link_flags, nvidia, ours, write

# Prints the runtime's version, then the first version that has the same form of each function.
REPORT = """#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
int cudaRuntimeGetVersion(int *version);
int cudaGetDriverEntryPoint(const char *, void **, unsigned long long, void *);
int main(int count, char **arguments) {
    int version;
    while (--count)
        dlopen(arguments[count], RTLD_NOW);
    cudaRuntimeGetVersion(&version);
    printf("%d\\n", version);
    if (!getenv("OPENCUDART_EMULATE"))
        return 0;
    for (const char *const *name = (const char *[]){"cuStreamGetCtx", "cuMemcpyBatchAsync", 0};
         *name; name++) {
        void *function = 0, *form = 0;
        cudaGetDriverEntryPoint(*name, &function, 0, 0);
        int (*look_up)(const char *, void **, int, unsigned long, void *) =
            dlsym(dlopen("libcuda.so.1", RTLD_NOW), "cuGetProcAddress_v2");
        for (version = 11990; function && form != function; )
            look_up(*name, &form, version += 10, 0, 0);
        printf("%d\\n", function ? version : 0);
    }
}
"""


def build_report(name: str, *flags) -> Path:
    return build(name, *flags, source=REPORT)


def install_release(directory: str, file_name: str) -> Path:
    """Installs a copy of CUDA 12's library under the file name of another release."""
    file = write(f"{directory}/{file_name}", nvidia(12).read_bytes())
    file.with_name("libcudart.so.12").symlink_to(file_name)
    return file.with_name("libcudart.so.12")


class Release(Case):
    def test_the_file_that_the_loader_would_have_chosen(self) -> None:
        old = install_release("toolkit-12.4", "libcudart.so.12.4.127")
        program = build_report("searches", nvidia(12))
        for directories, expected in ((f"/absent:{STAGE}:{old.parent}:{nvidia(12).parent}",
                                       (12040, 12000, 0)),
                                      (f"{nvidia(12).parent}:{old.parent}", (12090, 12050, 12080))):
            self.assert_prints(emulate(program, env={"LD_LIBRARY_PATH": directories}), *expected)

    def test_several_releases_get_the_oldest_forms_and_the_newest_functions(self) -> None:
        old = install_release("toolkit-12.2", "libcudart.so.12.2.140")
        self.assert_prints(emulate(build_report("12", *link_flags(nvidia(12))), old, nvidia(13)),
                           12020, 12000, 12080)

    def test_a_file_without_a_release_in_its_name(self) -> None:
        originals = [nvidia(12), nvidia(13)]
        if os.environ.get("CUDA132_LIB"):
            originals.append(Path(os.environ["CUDA132_LIB"], "libcudart.so.13"))
        for index, original in enumerate(originals):
            copy = write(f"wheel{index}/{original.name}", original.read_bytes())
            archive = original.with_name("libcudart_static.a")
            for program in (build_report(f"wheel{index}/shared", *link_flags(copy)),
                            build_report(f"wheel{index}/static", archive, "-lstdc++")):
                with self.subTest(str(program)):
                    expected = execute(program).stdout.strip()
                    self.assertEqual(emulate(program).stdout.split()[0], expected)

    def test_an_unknown_release_gets_the_first_form_of_each_function(self) -> None:
        program = build_report("searches", nvidia(12))
        result = execute(program, env={"LD_LIBRARY_PATH": str(ours(12).parent),
                                       "OPENCUDART_EMULATE": "1"})
        self.assert_prints(result, 12000, 12000, 12080)

    def test_a_program_compiled_with_our_headers(self) -> None:
        source = "#include <cuda_runtime_api.h>\n" + re.sub(r"(?m)^int cuda.*", "", REPORT)
        for name, flags in (("shared", link_flags(ours(12))),
                            ("static", [ours(12).with_name("libcudart_static.a")])):
            program = build(f"recompiled-{name}", "-DOPENCUDART_MAJOR=12", "-fvisibility=hidden",
                            f"-I{STAGE}/include/opencudart", *flags, source=source)
            self.assert_prints(emulate(program), 12090, 12050, 12080)


if __name__ == "__main__":
    unittest.main()
