"""The Toolkits that configure found, and our installed counterparts."""

import os
import sys
import unittest
from dataclasses import dataclass
from typing import NoReturn

STAGE = os.environ["STAGE"]


@dataclass(frozen=True)
class Toolkit:
    major: int
    variable: str

    def path(self, part: str) -> str:
        """Its INCLUDE, LIB or NVCC. The test is skipped without it."""
        if not (path := os.environ[f"{self.variable}_{part}"]):
            raise unittest.SkipTest(f"configure found no {self.variable}_{part}")
        return path


CUDA_12_9 = Toolkit(12, "CUDA12")
CUDA_13_0 = Toolkit(13, "CUDA")
CUDA_13_2 = Toolkit(13, "CUDA132")


def main() -> NoReturn:
    """Runs the file's tests, and exits as Automake expects."""
    result = unittest.main(exit=False, verbosity=2).result
    sys.exit(1 if not result.wasSuccessful() else 77 if result.skipped else 0)
