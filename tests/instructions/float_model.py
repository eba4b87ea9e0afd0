"""The floating-point instructions, conversions and comparisons as the PTX manual defines them. A
function returns None where the manual leaves the result open."""

import math
from fractions import Fraction

from exact import (
    FORMATS,
    TO_INTEGER,
    flush,
    get_max_finite,
    get_min_normal,
    round_to_format,
    saturate,
)


def get_mode(form):
    return next(
        (name.rstrip("i") for name in form.modifiers if name.rstrip("i") in TO_INTEGER), "rn"
    )


def add_product(form, a, b, c):
    if not (math.isfinite(a) and math.isfinite(b)):
        return a * b + c
    if not math.isfinite(c):
        return c
    total = Fraction(a) * Fraction(b) + Fraction(c)
    signs = math.copysign(1, a) * math.copysign(1, b), math.copysign(1, c)
    return total or math.copysign(0, min(signs) if get_mode(form) == "rm" else max(signs))


def multiply(form, a, b):
    return Fraction(a) * Fraction(b) if all(x and math.isfinite(x) for x in (a, b)) else a * b


def divide(form, a, b):
    if not b:
        return a * math.copysign(math.inf, b)
    return Fraction(a) / Fraction(b) if a and math.isfinite(a) and math.isfinite(b) else a / b


def take_square_root(form, a):
    """An inexact root is replaced by a value that rounds in the same way."""
    if not 0 < a < math.inf:
        return math.nan if a < 0 else a
    square = int(Fraction(a) * 4**640)
    root = math.isqrt(square)
    return Fraction(2 * root + (root * root != square), 2**641)


def select_extremum(form, a, b):
    numbers = [x for x in (a, b) if not math.isnan(x)]
    if len(numbers) < (2 if "NaN" in form.modifiers else 1):
        return math.nan
    select = min if form.opcode == "min" else max
    if "xorsign" in form.modifiers:
        return select(map(abs, numbers)) * math.copysign(1, a) * math.copysign(1, b)
    return select(numbers, key=lambda x: (x, math.copysign(1, x)))


def convert(form, a):
    if any(name in ("rni", "rzi", "rmi", "rpi") for name in form.modifiers) and math.isfinite(a):
        return math.copysign(TO_INTEGER[get_mode(form)](a), a)
    return a


def take_logarithm(form, a):
    return math.log2(a) if a > 0 else -math.inf if a == 0 else math.nan


OPERATIONS = {
    "add": lambda form, a, b: add_product(form, a, 1, b),
    "sub": lambda form, a, b: add_product(form, a, 1, -b),
    "mul": multiply,
    "fma": add_product,
    "mad": add_product,
    "div": lambda form, a, b: None
    if "approx" in form.modifiers and abs(b) > 2**126
    else divide(form, a, b),
    "rcp": lambda form, a: divide(form, 1, a),
    "sqrt": take_square_root,
    "rsqrt": lambda form, a: divide(form, 1, take_square_root(form, a)),
    "abs": lambda form, a: abs(a),
    "neg": lambda form, a: -a,
    "min": select_extremum,
    "max": select_extremum,
    "copysign": lambda form, a, b: math.copysign(b, a),
    "cvt": convert,
    "ex2": lambda form, a: math.inf if a > 1000 else 2**a,
    "lg2": take_logarithm,
    "sin": lambda form, a: math.sin(a) if abs(a) <= math.pi else None,
    "cos": lambda form, a: math.cos(a) if abs(a) <= math.pi else None,
    "tanh": lambda form, a: math.tanh(a),
}


def is_flushed(form, type_name):
    return "ftz" in form.modifiers and (form.opcode != "cvt" or type_name == "f32")


def finish_float(form, type_name, exact):
    value = round_to_format(type_name, exact, get_mode(form))
    if is_flushed(form, type_name):
        # The manual does not say whether a result that rounds up to a normal number is flushed.
        if abs(exact) < abs(value) == get_min_normal(type_name):
            return None
        value = flush(type_name, value)
    if "sat" in form.modifiers:
        return min(value, 1.0) if value > 0 else 0.0
    if "satfinite" in form.modifiers and math.isinf(value):
        value = math.copysign(get_max_finite(type_name), value)
    return 0.0 if "relu" in form.modifiers and value <= 0 else value


def compute_float(form, type_name, *sources):
    exact = OPERATIONS[form.opcode](form, *sources)
    return None if exact is None else finish_float(form, type_name, exact)


def convert_to_integer(form, a):
    result_type, source_type = form.types
    if source_type not in FORMATS:
        return saturate(result_type, a) if "sat" in form.modifiers else a
    if math.isnan(a):
        has_sign_bit = source_type == "f64" or result_type.endswith("64")
        return 1 << int(result_type[1:]) - 1 if has_sign_bit else 0
    return int(saturate(result_type, convert(form, a)))


def compare(form, a, b):
    name = {"lo": "lt", "ls": "le", "hi": "gt", "hs": "ge"}.get(
        form.modifiers[0], form.modifiers[0]
    )
    if math.isnan(a) or math.isnan(b):
        return name == "nan" or name.endswith("u")
    results = {
        "eq": a == b,
        "ne": a != b,
        "lt": a < b,
        "le": a <= b,
        "gt": a > b,
        "ge": a >= b,
        "nu": True,
        "na": False,
    }
    return results[name[:2]]
