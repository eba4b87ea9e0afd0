"""Finds the names that a set of CUDA headers declares, from the preprocessor's output."""

import os
import re
import shlex
import subprocess
from dataclasses import dataclass
from typing import Dict, Iterator, List, Tuple

# The guard keeps cuda_runtime.h out: its overloads would make a function's name ambiguous.
INCLUDES = """
#define __CUDA_RUNTIME_H__
#include <cuda_runtime_api.h>
#include <cuda_egl_interop.h>
#include <cuda_gl_interop.h>
#include <cuda_vdpau_interop.h>
#include <library_types.h>
"""
ATTRIBUTE = re.compile(r"__extension__|__attribute__ *\(\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\)\)")
FUNCTION = re.compile(r"\b(cuda\w+) *\(((?!\s*\*)[^;{}]*)\) *;")


@dataclass(frozen=True)
class Headers:
    folder: str
    flags: Tuple[str, ...] = ()

    def compile(self, source: str, *arguments: str) -> str:
        command = shlex.split(os.environ["CXX"]) + ["-w", "-I", self.folder, *self.flags]
        return subprocess.check_output([*command, *arguments, "-"], input=source, text=True)

    def preprocess(self, language: str) -> Tuple[str, Dict[str, str]]:
        """The code and the constant macros that come from this folder."""
        code: List[str] = []
        macros: Dict[str, str] = {}
        inside = False
        for line in self.compile(INCLUDES, "-E", "-dD", "-x", language).splitlines():
            if marker := re.match(r'# \d+ "(.*)"', line):
                inside = marker[1].startswith(self.folder)
            elif inside and (macro := re.match(r"#define (cuda\w+|CUDA_\w+) (.+)", line)):
                macros[macro[1]] = macro[2].strip()
            elif inside and not line.startswith("#"):
                code.append(line)
        return ATTRIBUTE.sub("", " ".join(code)), macros


def statements(code: str) -> Iterator[str]:
    depth = start = 0
    for mark in re.finditer("[{};]", code):
        depth += {"{": 1, "}": -1, ";": 0}[mark[0]]
        if mark[0] == ";" and depth == 0:
            yield code[start : mark.start()].strip()
            start = mark.end()


def split_body(statement: str) -> Tuple[str, str, str]:
    """What comes before the outer braces, inside them and after them."""
    head, _, rest = statement.partition("{")
    body, _, tail = rest.rpartition("}")
    return head, body, tail.strip()


def fields(body: str) -> Iterator[str]:
    """The path of each innermost member, such as res.linear.devPtr."""
    for member in statements(body):
        if "{" in member:
            _, inner, name = split_body(member)
            yield from (f"{name}.{field}".lstrip(".") for field in fields(inner))
        else:
            yield from re.findall(r"(\w+) *(?:\[[^]]*\] *)?(?:,|$)", member)


def records(code: str) -> Iterator[Tuple[str, List[str]]]:
    for head, body, _ in map(split_body, statements(code)):
        if body and (record := re.search(r"(?:struct|union) +(\w+)", head)):
            yield record[1], list(fields(body))


def enumerators(code: str) -> Iterator[str]:
    for body in re.findall(r"enum +\w+ *\{([^}]*)\}", code):
        yield from re.findall(r"(?:^|,) *(\w+)", body)


def typedefs(code: str) -> Iterator[str]:
    for statement in statements(code):
        if statement.startswith("typedef"):
            callback = re.search(r"\( *\* *(\w+)\) *\(", statement)
            yield callback[1] if callback else re.findall(r"\w+", statement)[-1]


def functions(code: str) -> Iterator[Tuple[str, List[str]]]:
    """Each function of C++ code, with its default arguments."""
    for name, parameters in FUNCTION.findall(code):
        yield name, re.findall(r"= *([^,]+)", parameters)
