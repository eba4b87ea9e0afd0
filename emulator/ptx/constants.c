/* Literals and constant expressions. */
#include "parser.h"

#include <locale.h>
#include <stdlib.h>

enum { WARP_SIZE = 32 };

static struct ptx_operand make_constant(enum ptx_operand_kind kind, uint64_t value)
{
    return (struct ptx_operand){.kind = (uint8_t)kind, .value = value};
}

static struct ptx_operand make_integer(uint64_t value)
{
    return make_constant(PTX_OPERAND_INTEGER, value);
}

static uint64_t convert_digits(struct parser *parser, size_t first, size_t end, unsigned base)
{
    uint64_t value = 0;
    if (first >= end)
        parser_fail_expecting(parser, "a number");
    for (size_t i = first; i < end; i++) {
        const unsigned character = (uint8_t)parser->token.text.start[i];
        const unsigned digit = character <= '9' ? character - '0' : (character | ' ') - 'a' + 10;
        if (digit >= base || __builtin_mul_overflow(value, base, &value) ||
            __builtin_add_overflow(value, digit, &value))
            parser_fail_expecting(parser, "a number of at most 64 bits");
    }
    return value;
}

/* The program's locale may have a decimal comma. */
static struct ptx_operand convert_decimal_float(struct parser *parser)
{
    const locale_t c_locale = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    if (!c_locale)
        longjmp(*parser->scratch->on_failure, ARENA_EXHAUSTED);
    char *end;
    const double value = strtod_l(parser->token.text.start, &end, c_locale);
    freelocale(c_locale);
    if (end != parser->cursor)
        parser_fail_expecting(parser, "a number");
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return make_constant(PTX_OPERAND_DOUBLE, bits);
}

static struct ptx_operand convert_number(struct parser *parser)
{
    const struct span text = parser->token.text;
    const int prefix = text.length > 1 && text.start[0] == '0' ? text.start[1] | ' ' : 0;
    const size_t end = text.length - (text.start[text.length - 1] == 'U');
    if (prefix == 'f' && text.length == 10)
        return make_constant(PTX_OPERAND_FLOAT, convert_digits(parser, 2, 10, 16));
    if (prefix == 'd' && text.length == 18)
        return make_constant(PTX_OPERAND_DOUBLE, convert_digits(parser, 2, 18, 16));
    if (prefix == 'x' || prefix == 'b')
        return make_integer(convert_digits(parser, 2, end, prefix == 'x' ? 16 : 2));
    for (size_t i = 0; i < end; i++)
        if (text.start[i] == '.' || (text.start[i] | ' ') == 'e')
            return convert_decimal_float(parser);
    return make_integer(convert_digits(parser, 0, end, prefix ? 8 : 10));
}

struct ptx_operand parse_number(struct parser *parser)
{
    if (parser->token.kind != TOKEN_NUMBER)
        parser_fail_expecting(parser, "a number");
    const struct ptx_operand number = convert_number(parser);
    parser_advance(parser);
    return number;
}

static uint64_t require_integer(struct parser *parser, struct ptx_operand constant)
{
    if (constant.kind != PTX_OPERAND_INTEGER)
        parser_fail(parser, "expected an integer, found a floating-point constant");
    return constant.value;
}

static struct ptx_operand negate_constant(struct ptx_operand constant)
{
    if (constant.kind == PTX_OPERAND_INTEGER)
        return make_integer(-constant.value);
    constant.value ^= (uint64_t)1 << (constant.kind == PTX_OPERAND_FLOAT ? 31 : 63);
    return constant;
}

/* Returns 0 if kind is no binary operator. */
static int get_precedence(int kind)
{
    static const uint8_t precedences[] = {[TOKEN_OR] = 1,
                                          [TOKEN_AND] = 2,
                                          ['|'] = 3,
                                          ['^'] = 4,
                                          ['&'] = 5,
                                          [TOKEN_EQUAL] = 6,
                                          [TOKEN_NOT_EQUAL] = 6,
                                          ['<'] = 7,
                                          ['>'] = 7,
                                          [TOKEN_LESS_EQUAL] = 7,
                                          [TOKEN_GREATER_EQUAL] = 7,
                                          [TOKEN_SHIFT_LEFT] = 8,
                                          [TOKEN_SHIFT_RIGHT] = 8,
                                          ['+'] = 9,
                                          ['-'] = 9,
                                          ['*'] = 10,
                                          ['/'] = 10,
                                          ['%'] = 10};
    return precedences[kind];
}

static uint64_t apply_operator(struct parser *parser, int kind, uint64_t left, uint64_t right)
{
    const int64_t signed_left = (int64_t)left, signed_right = (int64_t)right;
    if ((kind == '/' || kind == '%') && !right)
        parser_fail(parser, "division by zero in a constant expression");
    // clang-format off
    switch (kind) {
    case TOKEN_OR: return left || right;
    case TOKEN_AND: return left && right;
    case '|': return left | right;
    case '^': return left ^ right;
    case '&': return left & right;
    case TOKEN_EQUAL: return left == right;
    case TOKEN_NOT_EQUAL: return left != right;
    case '<': return signed_left < signed_right;
    case '>': return signed_left > signed_right;
    case TOKEN_LESS_EQUAL: return signed_left <= signed_right;
    case TOKEN_GREATER_EQUAL: return signed_left >= signed_right;
    case TOKEN_SHIFT_LEFT: return left << right % 64;
    case TOKEN_SHIFT_RIGHT: return (uint64_t)(signed_left >> right % 64);
    case '+': return left + right;
    case '-': return left - right;
    case '*': return left * right;
    case '/': return signed_right == -1 ? -left : (uint64_t)(signed_left / signed_right);
    default: return left % right;
    }
    // clang-format on
}

// NOLINTBEGIN(misc-no-recursion): parser_enter_nesting bounds the depth
static struct ptx_operand parse_unary(struct parser *parser)
{
    const struct token token = parser->token;
    if (token.kind == TOKEN_NAME && span_equals(token.text, "WARP_SZ")) {
        parser_advance(parser);
        return make_integer(WARP_SIZE);
    }
    if (token.kind == TOKEN_END || token.kind >= TOKEN_NAME || !strchr("(+-~!", token.kind))
        return parse_number(parser);
    parser_enter_nesting(parser);
    parser_advance(parser);
    const struct ptx_operand value =
        token.kind == '(' ? parse_constant(parser) : parse_unary(parser);
    parser->nesting_depth--;
    if (token.kind == '(')
        parser_expect(parser, ')');
    if (token.kind == '~')
        return make_integer(~require_integer(parser, value));
    if (token.kind == '!')
        return make_integer(!require_integer(parser, value));
    return token.kind == '-' ? negate_constant(value) : value;
}

static struct ptx_operand parse_binary(struct parser *parser, int minimum_precedence)
{
    struct ptx_operand left = parse_unary(parser);
    while (get_precedence(parser->token.kind) >= minimum_precedence) {
        const int kind = parser->token.kind;
        parser_advance(parser);
        const uint64_t right =
            require_integer(parser, parse_binary(parser, get_precedence(kind) + 1));
        left = make_integer(apply_operator(parser, kind, require_integer(parser, left), right));
    }
    return left;
}

struct ptx_operand parse_constant(struct parser *parser)
{
    const struct ptx_operand condition = parse_binary(parser, 1);
    if (!parser_accept(parser, '?'))
        return condition;
    parser_enter_nesting(parser);
    const struct ptx_operand if_true = parse_constant(parser);
    parser_expect(parser, ':');
    const struct ptx_operand if_false = parse_constant(parser);
    parser->nesting_depth--;
    return require_integer(parser, condition) ? if_true : if_false;
}
// NOLINTEND(misc-no-recursion)

uint64_t parse_integer_expression(struct parser *parser)
{
    return require_integer(parser, parse_constant(parser));
}

uint32_t parse_count(struct parser *parser, const char *description, uint32_t maximum)
{
    const uint64_t count = require_integer(parser, parse_unary(parser));
    if (count > maximum)
        parser_fail(parser, "%s is %lu, and the limit is %u", description, count, maximum);
    return (uint32_t)count;
}
