"""Compares mma with the PTX manual's fragment layouts, and wmma with a product in memory.

The manual does not fix the rounding, so floating-point results have a tolerance."""

import math
import re
import sys

from exact import FORMATS, decode, decode_integer, get_width, saturate
from samples import Form, run_forms

# Warps with random operands of a moderate size, and one with edge cases.
WARP_INDICES = [5, 39, 53]


def split_registers(type_name, registers):
    if type_name == "tf32":
        return [decode(type_name, register >> 13) for register in registers]
    width = get_width(type_name)
    return [
        decode(type_name, register >> shift)
        for register in registers
        for shift in range(0, 32, width)
    ]


def multiply(form, result_type, row, column, addend):
    terms = [
        a ^ b if "xor" in form.modifiers else a * b for a, b in zip(row, column, strict=True)
    ] + [addend]
    if result_type in FORMATS:
        return sum(terms), sum(map(abs, terms)) * {"f16": 2**-10, "f32": 2**-20, "f64": 2**-48}[
            result_type
        ]
    return (saturate if "satfinite" in form.modifiers else decode_integer)("s32", sum(terms)), 0


def check_product(form, result_type, matrices):
    """Each matrix maps a row and a column to a value. b is transposed."""
    a, b, c, d = matrices
    depth = max(k for _, k in a) + 1
    for (i, j), actual in d.items():
        row, column = [a[i, k] for k in range(depth)], [b[j, k] for k in range(depth)]
        expected, tolerance = multiply(form, result_type, row, column, c.get((i, j), 0))
        is_out_of_range = result_type in FORMATS and not tolerance < {"f16": 60, "f32": 1e30}.get(
            result_type, 1e290
        )
        if not is_out_of_range and not abs(actual - expected) <= tolerance + (
            2**-24 if result_type == "f16" else 2**-126
        ):
            print(f"{form.text}: element ({i}, {j}) is {actual}, expected {expected}")
            return False
        if math.isnan(expected) and not math.isnan(actual) and any(map(math.isnan, row + column)):
            print(f"{form.text}: element ({i}, {j}) is {actual}, expected NaN")
            return False
    return True


def gather_fragments(type_name, lanes, run_length, row_count):
    """A lane has runs of adjacent columns. They step by 8 rows first, and then by 4 runs."""
    matrix = {}
    for lane, registers in enumerate(lanes):
        for index, value in enumerate(split_registers(type_name, registers)):
            run, offset = divmod(index, run_length)
            column_step, row_step = divmod(run, row_count // 8)
            matrix[lane // 4 + 8 * row_step, (lane % 4 + 4 * column_step) * run_length + offset] = (
                value
            )
    return matrix


def check_mma(form, warp):
    height = int(re.search(r"\.m(\d+)n", form.text)[1])
    _, a_end, b_count, _ = (int(operand.partition("*")[2]) for operand in form.operands)
    d_type, a_type, b_type, c_type = form.types
    run_length = max(32 // get_width(a_type), 1)
    return check_product(
        form,
        d_type,
        [
            gather_fragments(a_type, [sources[:a_end] for sources, _ in warp], run_length, height),
            gather_fragments(
                b_type, [sources[a_end : a_end + b_count] for sources, _ in warp], run_length, 8
            ),
            gather_fragments(
                c_type, [sources[a_end + b_count :] for sources, _ in warp], 2, height
            ),
            gather_fragments(d_type, [results for _, results in warp], 2, height),
        ],
    )


def read_lines(values, line_count, line_length, is_transposed):
    return {
        (i, j): values[j * line_count + i if is_transposed else i * line_length + j]
        for i in range(line_count)
        for j in range(line_length)
    }


def check_wmma(form, warp):
    """A and B both start at the tile's first byte, and D overwrites it."""
    a_layout, b_layout, d_layout = re.findall(
        r"(?:load\.[ab]|store\.d)\.sync\.aligned\.(\w+)", form.text
    )
    m, n, k = map(int, re.search(r"\.m(\d+)n(\d+)k(\d+)", form.text).groups())
    factor_type, _, result_type = re.findall(r"k\d+\.shared\.(\w+)", form.text)
    factors = split_registers(factor_type, [x for sources, _ in warp for x in sources])
    results = split_registers(result_type, [x for _, registers in warp for x in registers])
    return check_product(
        form,
        result_type,
        [
            read_lines(factors, m, k, a_layout == "col"),
            read_lines(factors, n, k, b_layout == "row"),
            {},
            read_lines(results, m, n, d_layout == "col"),
        ],
    )


def check_ldmatrix(form, warp):
    rows = [split_registers("b16", sources) for sources, _ in warp]
    for lane, (_, results) in enumerate(warp):
        for index, actual in enumerate(split_registers("b16", results)):
            row, column = lane // 4, lane % 4 * 2 + index % 2
            row, column = (column, row) if ".trans" in form.text else (row, column)
            if actual != rows[index // 2 * 8 + row][column]:
                print(f"{form.text}: element {index} of lane {lane} is wrong")
                return False
    return True


def main():
    suites = [
        ("mma.txt", r"^mma.*(m16n8|f64|s32)", check_mma),
        ("mma.txt", "ldmatrix", check_ldmatrix),
        ("wmma_in_memory.txt", "", check_wmma),
    ]
    outcomes = [
        all(check(Form(text), samples[32 * index : 32 * index + 32]) for index in WARP_INDICES)
        for file_name, pattern, check in suites
        for text, samples in run_forms(file_name, 1, pattern).items()
    ]
    print(f"{sum(outcomes)} of {len(outcomes)} forms match")
    return not all(outcomes)


if __name__ == "__main__":
    sys.exit(main())
