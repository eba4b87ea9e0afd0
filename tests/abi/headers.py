"""Compares our headers with the Toolkits', in both directions."""

import re
import unittest
from pathlib import Path

from declarations import Headers
from facts import Facts, facts, output_of, symbols
from toolkits import CUDA_12_9, CUDA_13_0, CUDA_13_2, STAGE, Toolkit, main

# Spare room is named differently from one release to the next, and sizes cover it.
SPARE = re.compile(r"field cuda(FuncAttributes|MemcpyNodeParams)\.reserved")
# These gained fields in 13.2. They travel only inside cudaGraphNodeParams, which did not grow.
GROWN = re.compile(r"size cuda((Kernel|Host)NodeParamsV2|MemsetParamsV2|ConditionalNodeParams)$")
PER_THREAD = "-DCUDA_API_PER_THREAD_DEFAULT_STREAM"


def ours(major: int, *flags: str) -> Headers:
    return Headers(f"{STAGE}/include/opencudart", (f"-DOPENCUDART_MAJOR={major}", *flags))


def theirs(toolkit: Toolkit, *flags: str) -> Headers:
    return Headers(toolkit.path("INCLUDE"), flags)


def missing(wanted: Facts, found: Facts) -> Facts:
    return {
        name: f"{value}, not {found.get(name)}"
        for name, value in wanted.items()
        # A macro that expands to its own name says nothing.
        if found.get(name) != value and name != f"alias {value}" and not SPARE.match(name)
    }


class Comparison(unittest.TestCase):
    maxDiff = None

    def test_we_have_all_of_12_9_and_13_2(self) -> None:
        for toolkit in CUDA_12_9, CUDA_13_2:
            wanted = facts(theirs(toolkit))
            kinds = {name.split()[0] for name in wanted}
            self.assertEqual(kinds, {"alias", "constant", "field", "function", "size", "typedef"})
            self.assertGreater(len(wanted), 2000)
            self.assertEqual(missing(wanted, facts(ours(toolkit.major))), {})

    def test_we_have_all_of_13_0(self) -> None:
        differences = missing(facts(theirs(CUDA_13_0)), facts(ours(13)))
        self.assertEqual([name for name in differences if not GROWN.match(name)], [])

    def test_we_invent_nothing(self) -> None:
        """A major may borrow the other's constants and types, but not its functions."""
        for own, other in (CUDA_12_9, CUDA_13_2), (CUDA_13_2, CUDA_12_9):
            borrowed = {k: v for k, v in facts(theirs(other)).items() if "function " not in k}
            allowed = {**borrowed, **facts(theirs(own))}
            self.assertEqual(missing(facts(ours(own.major)), allowed), {})

    def test_per_thread_calls_reach_the_same_symbols(self) -> None:
        for toolkit in CUDA_12_9, CUDA_13_2:
            known = facts(theirs(toolkit))
            declared = {name.split()[1] for name in known if re.match("alias|function", name)}
            # Where a macro adds a version, NVIDIA declares a twin only through the plain name.
            names = sorted(declared - {value for value in known.values() if "_v2" in value})
            wanted = symbols(theirs(toolkit, PER_THREAD), names)
            self.assertEqual(wanted["cudaMemcpy"], "cudaMemcpy_ptds")
            self.assertEqual(missing(wanted, symbols(ours(toolkit.major, PER_THREAD), names)), {})

    def test_inline_code_does_the_same(self) -> None:
        source = Path(__file__).with_name("inline_code.cpp").read_text()
        for toolkit in CUDA_12_9, CUDA_13_2:
            wanted = output_of(theirs(toolkit), source).splitlines()
            self.assertEqual(output_of(ours(toolkit.major), source).splitlines(), wanted)


if __name__ == "__main__":
    main()
