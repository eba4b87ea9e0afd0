"""Has the compiler say what a set of CUDA headers means: values, layouts and prototypes."""

import functools
import re
import subprocess
import tempfile
from typing import Dict, Iterator, List

import declarations
from declarations import Headers

Facts = Dict[str, str]

# A mangled name spells out a whole type, with the tags that C++ programs link by.
PROBE = r"""
#include <cstddef>
#include <cstdio>
#include <typeinfo>
#define TYPE(...) typeid(void (*)(__VA_ARGS__ *)).name()
#define QUOTE(text) #text
#define EXPAND(text) QUOTE(text)
#define ALIAS(name) printf("alias " #name ": %s\n", EXPAND(name));
#define CONSTANT(x) printf("constant " #x ": %lld %s\n", (long long)(x), typeid(x).name());
#define TYPEDEF(name) printf("typedef " #name ": %s\n", TYPE(name));
#define RECORD(name) printf("size " #name ": %zu, aligned to %zu\n", sizeof(name), alignof(name));
#define FIELD(name, path) \
    printf("field " #name "." #path ": %zu %s\n", offsetof(name, path), TYPE(decltype(name::path)));
#define FUNCTION(name) printf("function " #name ": %s\n", TYPE(decltype(name)));
#define DEFAULT(name, value) printf("function " #name ": %lld\n", (long long)(value));
"""


def probes(headers: Headers) -> Iterator[str]:
    code, macros = headers.preprocess("c")
    for name, body in macros.items():
        yield f"{'ALIAS' if re.match('cuda|__CUDA', body) else 'CONSTANT'}({name})"
    yield from (f"CONSTANT({name})" for name in declarations.enumerators(code))
    yield from (f"TYPEDEF({name})" for name in declarations.typedefs(code))
    for name, fields in declarations.records(code):
        yield f"RECORD({name})"
        yield from (f"FIELD({name}, {field})" for field in fields)
    for name, defaults in declarations.functions(headers.preprocess("c++")[0]):
        yield f"FUNCTION({name})"
        yield from (f"DEFAULT({name} default {i}, {value})" for i, value in enumerate(defaults))


def output_of(headers: Headers, source: str) -> str:
    with tempfile.TemporaryDirectory() as folder:
        headers.compile(source, "-o", f"{folder}/program", "-x", "c++")
        return subprocess.check_output(f"{folder}/program", text=True)


@functools.lru_cache(maxsize=None)
def facts(headers: Headers) -> Facts:
    """Maps "KIND NAME" to a description, which is equal wherever the two are interchangeable."""
    body = "\n".join(probes(headers))
    lines = output_of(headers, f"{declarations.INCLUDES}{PROBE}int main() {{\n{body}\n}}")
    return dict(line.split(": ") for line in lines.splitlines())


def symbols(headers: Headers, names: List[str]) -> Facts:
    """The symbol that a call by each name reaches."""
    text = headers.compile(f"{declarations.INCLUDES}@ {' '.join(names)}", "-E", "-P", "-x", "c")
    return dict(zip(names, text.rpartition("@")[2].split()))
