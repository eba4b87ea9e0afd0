/* Initializers of variables: bytes, and relocations for the addresses among them. */
#include "parser.h"

/* Rows that are only partly initialized could make a short text need much memory. */
enum { MAX_PADDING_BYTES_PER_TEXT_BYTE = 4096 };

struct initializer {
    struct parser *parser;
    const struct declaration *declaration;
    const char *start;
    ARRAY(uint8_t) bytes;
    ARRAY(struct ptx_relocation) relocations;
};

static bool is_address_next(const struct parser *parser)
{
    return parser->token.kind == TOKEN_NAME && !span_equals(parser->token.text, "WARP_SZ");
}

/* name, generic(name), and either with an offset */
static void parse_address(struct initializer *initializer, struct ptx_relocation relocation)
{
    struct parser *parser = initializer->parser;
    struct span name = parser_expect_name(parser);
    if (span_equals(name, "generic") && parser_accept(parser, '(')) {
        name = parser_expect_name(parser);
        parser_expect(parser, ')');
    }
    const struct ptx_operand target = scope_resolve(parser, name).operand;
    relocation.is_function = target.kind == PTX_OPERAND_FUNCTION;
    relocation.index = target.index;
    if (!relocation.is_function && target.kind != PTX_OPERAND_VARIABLE)
        parser_fail(parser, "'%.*s' is not a declared variable or function", SPAN_ARGUMENTS(name));
    if (parser->token.kind == '+' || parser->token.kind == '-')
        relocation.addend = (int64_t)parse_integer_expression(parser);
    *ARRAY_APPEND(parser->scratch, initializer->relocations) = relocation;
}

/* 0xFF00(x) is the second byte of x. */
static uint64_t parse_masked_byte(struct initializer *initializer, uint64_t offset, uint64_t mask)
{
    struct parser *parser = initializer->parser;
    const uint8_t shift = mask ? (uint8_t)__builtin_ctzl(mask) : 0;
    uint64_t value = 0;
    if (mask >> shift != 0xff)
        parser_fail(parser, "the mask 0x%lx does not select one byte", mask);
    if (is_address_next(parser))
        parse_address(initializer,
                      (struct ptx_relocation){.offset = offset, .size = 1, .shift = shift});
    else
        value = (parse_integer_expression(parser) & mask) >> shift;
    parser_expect(parser, ')');
    return value;
}

static void store_value(struct initializer *initializer, uint64_t offset, uint64_t value,
                        size_t size)
{
    struct parser *parser = initializer->parser;
    if (offset / MAX_PADDING_BYTES_PER_TEXT_BYTE > (uint64_t)(parser->cursor - initializer->start))
        parser_fail(parser, "an initializer exceeds the limit of %d bytes for each byte of text",
                    MAX_PADDING_BYTES_PER_TEXT_BYTE);
    initializer->bytes.count = offset + size;
    ARRAY_RESERVE(parser->scratch, initializer->bytes, initializer->bytes.count);
    memcpy(initializer->bytes.items + offset, &value, size);
}

static void parse_element(struct initializer *initializer, uint64_t offset)
{
    struct parser *parser = initializer->parser;
    const enum ptx_type type = initializer->declaration->type;
    const uint8_t size = (uint8_t)(ptx_types[type].size < 8 ? ptx_types[type].size : 8);
    if (is_address_next(parser)) {
        parse_address(initializer, (struct ptx_relocation){.offset = offset, .size = size});
        return;
    }
    struct ptx_operand constant = parse_constant(parser);
    if (parser_accept(parser, '('))
        constant.value = parse_masked_byte(initializer, offset, constant.value);
    store_value(initializer, offset, ptx_convert_constant(&constant, type), size);
}

/* Returns the size of the items that the list has. */
// NOLINTNEXTLINE(misc-no-recursion): the dimension count bounds the depth
static uint64_t parse_list(struct initializer *initializer, uint32_t dimension, uint64_t offset)
{
    struct parser *parser = initializer->parser;
    const struct declaration *declaration = initializer->declaration;
    const uint64_t element_size = ptx_types[declaration->type].size;
    uint64_t row_size = element_size, size = 0;
    for (uint32_t i = dimension + 1; i < declaration->dimension_count; i++)
        row_size *= declaration->dimensions[i];
    const uint64_t capacity = declaration->dimensions[dimension]
                                  ? declaration->dimensions[dimension] * row_size
                                  : (uint64_t)1 << PTX_MAX_VARIABLE_BITS;
    parser_expect(parser, '{');
    for (bool has_item = parser->token.kind != '}'; has_item;
         has_item = parser_accept(parser, ',')) {
        const bool is_row =
            parser->token.kind == '{' && dimension + 1 < declaration->dimension_count;
        const uint64_t item_size = is_row ? row_size : element_size;
        if (item_size > capacity - size)
            parser_fail(parser, "too many initializers for '%.*s'",
                        SPAN_ARGUMENTS(declaration->name));
        if (is_row)
            parse_list(initializer, dimension + 1, offset + size);
        else
            parse_element(initializer, offset + size);
        size += item_size;
    }
    parser_expect(parser, '}');
    return (size + row_size - 1) / row_size * row_size;
}

/* The arrays that variable receives are in parser->scratch. */
void parse_initializer(struct parser *parser, struct declaration *declaration,
                       struct ptx_variable *variable)
{
    struct initializer initializer = {
        .parser = parser, .declaration = declaration, .start = parser->token.text.start};
    if (declaration->dimension_count) {
        const uint64_t size = parse_list(&initializer, 0, 0);
        variable->size = variable->size ? variable->size : size;
    } else {
        parse_element(&initializer, 0);
    }
    variable->initializer = initializer.bytes.items;
    variable->initializer_bytes = initializer.bytes.count;
    variable->relocations = initializer.relocations.items;
    variable->relocation_count = initializer.relocations.count;
}
