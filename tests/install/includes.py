"""The installed headers compile without a warning: alone, and beside the Toolkit's."""

import itertools
import os
from pathlib import Path
from typing import Iterable

from user import STAGE, TOOLKITS, User, main

HEADERS = Path(STAGE) / "include/opencudart"
STRICT = "-fsyntax-only -Werror -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wundef -Wcast-qual"
C = "cc -x c"
CXX = "c++ -x c++"
USE = """
int use(void) {
    struct cudaDeviceProp properties;
    return (int)cudaGetDeviceProperties(&properties, 0) + make_int2(1, 2).x + CUDA_R_32F;
}
"""


class Includes(User):
    def compile(self, command: str, names: Iterable[str], code: str = "", status: int = 0) -> str:
        """With -I, since a compiler does not warn about a system header."""
        (self.home / "source").write_text("".join(f"#include <{name}>\n" for name in names) + code)
        return self.shell(f"{command} {STRICT} -I'{HEADERS}' source", status)

    def compile_all(self, *commands: str) -> None:
        names = sorted(path.name for path in HEADERS.glob("*.h"))
        for command, major in itertools.product(commands, TOOLKITS):
            self.compile(f"{command} -DOPENCUDART_MAJOR={major}", names, USE)

    def test_each_standard(self) -> None:
        self.compile_all(f"{C} -std=c99", f"{C} -std=c11", f"{CXX} -std=c++11", f"{CXX} -std=c++2a")

    def test_clang(self) -> None:
        self.require("clang")
        self.compile_all("clang -x c -std=c99", "clang -x c++ -std=c++11")

    def test_each_header_stands_alone(self) -> None:
        for path in HEADERS.glob("*.h"):
            self.compile(C, [path.name], "int not_empty;\n")

    def test_inside_extern_c(self) -> None:
        self.compile(CXX, [], f'extern "C" {{\n#include <cuda_runtime.h>\n}}\n{USE}')

    def test_beside_the_toolkits_in_either_order(self) -> None:
        for (major, toolkit), language in itertools.product(TOOLKITS.items(), (C, CXX)):
            folder = toolkit.path("INCLUDE")
            command = f"{language} -DOPENCUDART_MAJOR={major} -isystem '{folder}'"
            # A Toolkit from conda has no cuBLAS or cuRAND, but has the header that cuBLAS includes.
            others = ["cuda.h", "cuda_bf16.h", "cublas_v2.h", "curand.h"]
            for other in (name for name in others if os.path.exists(f"{folder}/{name}")):
                self.compile(command, ["cuda_runtime.h", other], USE)
                self.compile(command, [other, "cuda_runtime.h"], USE)

    def test_types_of_another_major_are_refused(self) -> None:
        folder = TOOLKITS[12].path("INCLUDE")
        names = [f"{folder}/driver_types.h", "cuda_runtime.h"]
        complaint = self.compile(f"{C} -isystem '{folder}'", names, status=1)
        self.assertIn("another CUDA major", complaint)


if __name__ == "__main__":
    main()
