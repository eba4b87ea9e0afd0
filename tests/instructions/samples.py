"""Runs forms on the emulator, and parses their text and their samples."""

import os
import re
import subprocess
from pathlib import Path

FORMS_DIRECTORY = Path(__file__).parent / "forms"
TYPE_PATTERN = re.compile(r"pred|[bus]\d+(x2)?|(b|t)?f\d+(x2)?|e\dm\d(x2)?")


class Form:
    def __init__(self, text):
        self.text = text
        name, _, operands = text.partition(" ")
        self.opcode, *suffixes = name.split(".")
        self.types = [
            suffix for suffix in suffixes if TYPE_PATTERN.fullmatch(suffix) and suffix != "b4e"
        ]
        self.modifiers = [suffix for suffix in suffixes if suffix not in self.types]
        self.operands = operands.split(", ")

    def get_operand_type(self, operand):
        name = operand.lstrip("=%!").partition("*")[0]
        return self.types[-1] if name == "T" else self.types[-2] if name == "D" else name


def run_forms(file_name, stride, pattern=""):
    """Return for each form's text a list of samples, each with its sources and its results."""
    output = subprocess.check_output(
        [
            f"{os.environ['BUILD']}/bundle/instructions/instructions",
            "print",
            FORMS_DIRECTORY / file_name,
            pattern,
            str(stride),
        ],
        env=os.environ | {"LD_LIBRARY_PATH": f"{os.environ['STAGE']}/lib/opencudart/emulator"},
        text=True,
    )
    samples = {}
    for line in output.splitlines():
        text, _, values = line.split("\t")
        samples.setdefault(text, []).append(
            [[int(x, 16) for x in part.split()] for part in values.split("->")]
        )
    return samples
