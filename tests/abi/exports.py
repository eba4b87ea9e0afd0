"""Compares what our libraries export and need with NVIDIA's."""

import os
import re
import subprocess
import unittest
from typing import List, Set

from toolkits import CUDA_12_9, CUDA_13_0, CUDA_13_2, STAGE, main

TOOLKITS = {12: [CUDA_12_9], 13: [CUDA_13_0, CUDA_13_2]}


def shared(major: int) -> str:
    return f"{STAGE}/lib/opencudart/{major}/libcudart.so.{major}"


def exports(path: str) -> Set[str]:
    """Each symbol with its version, as in cudaMalloc@@libcudart.so.13."""
    listing = subprocess.check_output(["nm", "-DP", "--defined-only", path], text=True)
    return {line.split()[0] for line in listing.splitlines()}


def read_elf(option: str, path: str, pattern: str) -> List[str]:
    return re.findall(pattern, subprocess.check_output(["readelf", "-W", option, path], text=True))


class Libraries(unittest.TestCase):
    def test_exports_and_their_versions_are_nvidias(self) -> None:
        for major, toolkits in TOOLKITS.items():
            with self.subTest(major):
                paths = [f"{toolkit.path('LIB')}/libcudart.so.{major}" for toolkit in toolkits]
                wanted = set().union(*map(exports, paths))
                self.assertIn(f"cudaMalloc@@libcudart.so.{major}", wanted)
                self.assertEqual(exports(shared(major)), wanted)

    def test_soname(self) -> None:
        for major in TOOLKITS:
            sonames = read_elf("-d", shared(major), r"SONAME.*\[(.*)\]")
            self.assertEqual(sonames, [f"libcudart.so.{major}"])

    def test_only_libc_is_needed(self) -> None:
        # Before glibc 2.34, threads and dlopen had libraries of their own.
        allowed = r"ld-linux|lib(c|dl|pthread)\.so"
        if "-fsanitize" in os.environ["CFLAGS"]:
            allowed += r"|lib[a-z]+san\.so"
        for major in TOOLKITS:
            needed = read_elf("-d", shared(major), r"NEEDED.*\[(.*)\]")
            self.assertIn("libc.so.6", needed)
            self.assertEqual([name for name in needed if not re.match(allowed, name)], [])

    def test_the_archive_defines_the_exports_alone_and_hidden(self) -> None:
        for major in TOOLKITS:
            archive = f"{STAGE}/lib/opencudart/{major}/libcudart_static.a"
            defined = read_elf("-s", archive, r"(?:GLOBAL|WEAK) +(\w+ +(?!UND)\w+ \S+)")
            functions = (name for name in exports(shared(major)) if "@" in name)
            wanted = {("HIDDEN", name.split("@")[0]) for name in functions}
            self.assertEqual({(line.split()[0], line.split()[2]) for line in defined}, wanted)


if __name__ == "__main__":
    main()
