"""Exact arithmetic on the values of PTX types, with nothing in common with the emulator's code."""

import math
from fractions import Fraction

# Bits of exponent and of mantissa
FORMATS = {
    "e4m3": (4, 3),
    "e5m2": (5, 2),
    "f16": (5, 10),
    "bf16": (8, 7),
    "tf32": (8, 10),
    "f32": (8, 23),
    "f64": (11, 52),
}
TO_INTEGER = {
    "rn": round,
    "rz": math.trunc,
    "rm": math.floor,
    "rp": math.ceil,
    "rna": lambda x: math.trunc(x + Fraction(1 if x > 0 else -1, 2)),
}


def get_width(type_name):
    if type_name in FORMATS:
        return 1 + sum(FORMATS[type_name])
    return 1 if type_name == "pred" else int(type_name[1:])


def decode_integer(type_name, bits):
    width = get_width(type_name)
    bits %= 1 << width
    return bits - (bits >> (width - 1) << width) if type_name[0] == "s" else bits


def saturate(type_name, value):
    width, is_signed = get_width(type_name), type_name[0] == "s"
    return max(-is_signed << (width - 1), min(value, (1 << (width - is_signed)) - 1))


def get_min_normal(type_name):
    return 2.0 ** (2 - 2 ** (FORMATS[type_name][0] - 1))


def get_max_finite(type_name):
    exponent_bits, mantissa_bits = FORMATS[type_name]
    return (
        448.0
        if type_name == "e4m3"
        else math.ldexp(2 - 2.0**-mantissa_bits, 2 ** (exponent_bits - 1) - 1)
    )


def decode(type_name, bits):
    """Return an int, or a float, which holds every format exactly."""
    if type_name not in FORMATS:
        return decode_integer(type_name, bits)
    exponent_bits, mantissa_bits = FORMATS[type_name]
    upper_bits, mantissa = divmod(bits, 1 << mantissa_bits)
    sign, exponent = divmod(upper_bits % (2 << exponent_bits), 1 << exponent_bits)
    if exponent == (1 << exponent_bits) - 1 and (type_name != "e4m3" or mantissa == 7):
        magnitude = math.nan if mantissa else math.inf
    else:
        significand = mantissa / (1 << mantissa_bits) + (exponent > 0)
        magnitude = math.ldexp(significand, max(exponent, 1) + 1 - 2 ** (exponent_bits - 1))
    return -magnitude if sign else magnitude


def get_ulp(type_name, value):
    magnitude = abs(Fraction(value))
    exponent = magnitude.numerator.bit_length() - magnitude.denominator.bit_length()
    exponent -= magnitude < Fraction(2) ** exponent
    exponent_bits, mantissa_bits = FORMATS[type_name]
    min_exponent = 2 - 2 ** (exponent_bits - 1)
    return Fraction(2) ** ((max(exponent, min_exponent) if value else min_exponent) - mantissa_bits)


def round_to_format(type_name, value, mode):
    if isinstance(value, float) and (not value or not math.isfinite(value)):
        return value
    ulp, sign = get_ulp(type_name, value), -1 if value < 0 else 1
    magnitude = abs(TO_INTEGER[mode](Fraction(value) / ulp) * ulp)
    if magnitude > get_max_finite(type_name):
        is_truncated = mode in ("rz", "rp" if value < 0 else "rm")
        magnitude = get_max_finite(type_name) if is_truncated else math.inf
    return math.copysign(magnitude, sign)


def flush(type_name, value):
    return math.copysign(0, value) if abs(value) < get_min_normal(type_name) else value
