"""Compares the emulator's results with exact models of the PTX manual's definitions.

SAMPLE_STRIDE=1 checks every sample, and takes minutes."""

import math
import os
import re
import sys

from exact import FORMATS, decode, flush, get_ulp, get_width
from float_model import compare, compute_float, convert_to_integer, is_flushed
from integer_model import compute_integer, compute_video
from samples import Form, run_forms

SAMPLE_STRIDE = int(os.environ.get("SAMPLE_STRIDE", "23"))
FILE_NAMES = [
    "integer",
    "logic",
    "comparison",
    "float",
    "half",
    "conversion",
    "approximate",
    "video",
]
# Forms without a model: sequences, two results, operand selectors, and some rare ones.
UNMODELED = re.compile(
    r";|\||%b32\.|=b32\.|^(vmad|testp|slct\.ftz|cvt\.pack)|\.oob|^setp?\.\w+\.(and|or|xor)|^set\..*\.[us]32\.b?f16x2|0[fd]\w+$"
)
# In ulp, and absolute: the manual's bounds, rounded up.
ERROR_BOUNDS = {
    "lg2": (3, 2**-22),
    "sin": (0, 2**-20.5),
    "cos": (0, 2**-20.5),
    "tanh": (8, 0),
    "rcp": (1, 0),
}


def get_source_type(form, operand, index):
    name = form.get_operand_type(operand) if operand[0] == "%" else form.types[-1]
    if form.opcode == "cvt":
        return form.types[1]
    is_count = (form.opcode[:2] in ("sh", "bf") and operand[0] != "%") or name == "count"
    if form.opcode[0] == "v" and index == 2:
        return "u32" if form.opcode == "vset" else form.types[0]
    return "u32" if is_count else name


def decode_source(form, type_name, bits, element_index):
    if type_name.endswith("x2"):
        type_name = type_name[:-2]
        bits >>= element_index * get_width(type_name)
    type_name = "f32" if type_name == "tf32" else type_name
    value = decode(type_name, bits)
    return (
        flush(type_name, value) if type_name in FORMATS and is_flushed(form, type_name) else value
    )


def decode_sources(form, registers, element_index):
    remaining = iter(registers)
    values = []
    for index, operand in enumerate(form.operands[1:]):
        type_name = get_source_type(form, operand, index)
        if operand[0] != "%" and type_name in FORMATS:
            values.append(float(operand))
            continue
        bits = next(remaining) if operand[0] == "%" else int(operand, 0)
        values.append(decode_source(form, type_name, bits, element_index))
    return [values[1 - element_index]] if form.opcode == "cvt" and len(values) == 2 else values


def compute_element(form, type_name, sources):
    if form.opcode in ("setp", "set"):
        return compare(form, *sources) * (1.0 if type_name in FORMATS else -1)
    if form.opcode == "selp":
        return sources[0] if sources[2] else sources[1]
    if form.opcode == "slct":
        return sources[0] if sources[2] >= 0 else sources[1]
    if type_name in FORMATS:
        return compute_float(form, type_name, *sources)
    if form.opcode == "cvt":
        return convert_to_integer(form, *sources)
    return (compute_video if form.opcode[0] == "v" else compute_integer)(form, *sources)


def is_float_accepted(form, type_name, actual, expected):
    if repr(actual) == repr(expected):
        return True
    if not {"approx", "full"} & set(form.modifiers) or not math.isfinite(expected):
        return False
    ulp_count, absolute_error = ERROR_BOUNDS.get(form.opcode, (2, 0))
    if type_name == "f64" and "ftz" in form.modifiers:
        ulp_count <<= 33
    return abs(actual - expected) <= max(ulp_count * get_ulp(type_name, expected), absolute_error)


def check_sample(form, registers, result):
    result_type = form.types[0] if form.opcode == "cvt" else form.get_operand_type(form.operands[0])
    type_name = result_type.removesuffix("x2")
    for element_index in range(1 if type_name == result_type else 2):
        expected = compute_element(form, type_name, decode_sources(form, registers, element_index))
        bits = result >> (13 if type_name == "tf32" else element_index * get_width(type_name))
        if expected is None:
            continue
        if type_name in FORMATS:
            if not is_float_accepted(form, type_name, decode(type_name, bits), expected):
                return expected
        elif (bits - expected) % (1 << get_width(type_name)):
            return hex(expected)
    return None


def check_form(text, samples):
    form = Form(text)
    # The .ftz.f64 forms ignore the low word.
    for registers, (result,) in samples:
        if "approx.ftz.f64" in text:
            registers[0] &= ~0xFFFFFFFF
        expected = check_sample(form, registers, result)
        if expected is not None:
            print(f"{text}: {[hex(x) for x in registers]} gives {result:#x}, expected {expected}")
            return False
    return True


def main():
    outcomes = [
        check_form(text, samples)
        for name in FILE_NAMES
        for text, samples in run_forms(f"{name}.txt", SAMPLE_STRIDE).items()
        if not UNMODELED.search(text)
    ]
    print(f"{sum(outcomes)} of {len(outcomes)} forms match")
    return not all(outcomes)


if __name__ == "__main__":
    sys.exit(main())
