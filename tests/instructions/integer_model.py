"""The integer instructions as the PTX manual defines them. A function returns None where the manual
leaves the result open."""

from exact import decode_integer, get_width, saturate


def multiply(form, a, b):
    if "24" in form.opcode:
        a, b = (decode_integer(form.types[0][0] + "24", x) for x in (a, b))
    high_shift = 16 if "24" in form.opcode else get_width(form.types[0])
    return a * b >> high_shift if "hi" in form.modifiers else a * b


def divide(a, b):
    return abs(a) // abs(b) * (-1 if (a < 0) != (b < 0) else 1)


def extract_field(form, a, position, length):
    length %= 256
    return decode_integer(f"{form.types[0][0]}{length}", a >> position % 256) if length else 0


def insert_field(form, a, b, position, length):
    mask = ((1 << length % 256) - 1) << position % 256
    return a << position % 256 & mask | b & ~mask


def limit_count(form, count):
    return min(count, 32) if "clamp" in form.modifiers else count % 32


def shift_funnel(form, a, b, count):
    count = limit_count(form, count)
    return (b << 32 | a) >> (32 - count if "l" in form.modifiers else count)


def permute_bytes(form, a, b, selectors):
    rules = {
        "f4e": lambda i, mode: i + mode,
        "b4e": lambda i, mode: (mode - i) % 8,
        "rc8": lambda i, mode: mode,
        "ecl": max,
        "ecr": min,
        "rc16": lambda i, mode: mode % 2 * 2 + i % 2,
    }
    rule = rules.get(form.modifiers[0]) if form.modifiers else None
    result = 0
    for i in range(4):
        selector = rule(i, selectors % 4) if rule else selectors >> 4 * i & 15
        byte = (b << 32 | a) >> selector % 8 * 8 & 255
        result |= (byte // 128 * 255 if selector > 7 else byte) << 8 * i
    return result


def find_highest_bit(form, a):
    position = max(a, ~a).bit_length() - 1
    is_reversed = position >= 0 and "shiftamt" in form.modifiers
    return get_width(form.types[0]) - 1 - position if is_reversed else position


def compute_dot_product(form, a, b, c):
    count = int(form.opcode[2])
    b >>= 16 if "hi" in form.modifiers else 0
    return c + sum(
        decode_integer(f"{form.types[0][0]}{32 // count}", a >> 32 // count * i)
        * decode_integer(form.types[1][0] + "8", b >> 8 * i)
        for i in range(count)
    )


def apply_table(form, a, b, c, table):
    return sum(
        (table >> ((a >> i & 1) * 4 + (b >> i & 1) * 2 + (c >> i & 1)) & 1) << i for i in range(32)
    )


def multiply_add(form, a, b, c):
    return multiply(form, a, b) + c


OPERATIONS = {
    "add": lambda form, a, b: a + b,
    "sub": lambda form, a, b: a - b,
    "mul": multiply,
    "mul24": multiply,
    "mad": multiply_add,
    "mad24": multiply_add,
    "div": lambda form, a, b: divide(a, b) if b else None,
    "rem": lambda form, a, b: a - divide(a, b) * b if b else None,
    "sad": lambda form, a, b, c: abs(a - b) + c,
    "min": lambda form, a, b: min(a, b),
    "max": lambda form, a, b: max(a, b),
    "abs": lambda form, a: abs(a),
    "neg": lambda form, a: -a,
    "dp2a": compute_dot_product,
    "dp4a": compute_dot_product,
    "and": lambda form, a, b: a & b,
    "or": lambda form, a, b: a | b,
    "xor": lambda form, a, b: a ^ b,
    "not": lambda form, a: ~a,
    "cnot": lambda form, a: not a,
    "lop3": apply_table,
    "shl": lambda form, a, count: a << min(count, 64),
    "shr": lambda form, a, count: a >> min(count, 64),
    "shf": shift_funnel,
    "prmt": permute_bytes,
    "popc": lambda form, a: bin(a).count("1"),
    "clz": lambda form, a: get_width(form.types[0]) - a.bit_length(),
    "brev": lambda form, a: int(f"{a:0{get_width(form.types[0])}b}"[::-1], 2),
    "bfind": find_highest_bit,
    "bfe": extract_field,
    "bfi": insert_field,
    "szext": lambda form, a, count: extract_field(form, a, 0, limit_count(form, count)),
    "bmsk": lambda form, a, b: ((1 << limit_count(form, b)) - 1) << limit_count(form, a),
}


def compute_integer(form, *sources):
    value = OPERATIONS[form.opcode](form, *sources)
    value = max(value, 0) if "relu" in form.modifiers else value
    return saturate(form.types[0], value) if "sat" in form.modifiers else value


def combine_video(form, a, b):
    if form.opcode.startswith("vset"):
        return {"eq": a == b, "ne": a != b, "lt": a < b, "le": a <= b, "gt": a > b, "ge": a >= b}[
            form.modifiers[0]
        ]
    if form.opcode in ("vshl", "vshr"):
        return a << limit_count(form, b) if form.opcode == "vshl" else a >> limit_count(form, b)
    results = {
        "add": a + b,
        "sub": a - b,
        "absdiff": abs(a - b),
        "min": min(a, b),
        "max": max(a, b),
        "avrg": divide(a + b + (1 if a + b >= 0 else -1), 2),
    }
    return results[form.opcode[1:].rstrip("24")]


def compute_video(form, a, b, c=0):
    """For operands without selectors."""
    width = {"2": 16, "4": 8}.get(form.opcode[-1], 32)
    elements = []
    for shift in range(0, 32, width):
        sources = (
            decode_integer(f"{name[0]}{width}", x >> shift)
            for name, x in zip(form.types[-2:], (a, b), strict=True)
        )
        value = combine_video(form, *sources)
        elements.append(
            saturate(f"{form.types[0][0]}{width}", value) if "sat" in form.modifiers else value
        )
    for name, function in {"add": sum, "min": min, "max": max}.items():
        if name in form.modifiers:
            return function([*elements, c])
    return sum(value % (1 << width) << i * width for i, value in enumerate(elements))
