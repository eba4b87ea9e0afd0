/* Declarations of registers, parameters and variables. */
#include "parser.h"

static uint32_t parse_alignment(struct parser *parser)
{
    const uint32_t alignment = parse_count(parser, "the alignment", PTX_MAX_ALIGNMENT_BYTES);
    if (!alignment || alignment & (alignment - 1))
        parser_fail(parser, "the alignment %u is not a power of two", alignment);
    return alignment;
}

/* .ptr describes what a parameter points to, so its space and alignment are not the parameter's. */
static void skip_pointer_attributes(struct parser *parser)
{
    if (parser->token.kind == TOKEN_DIRECTIVE && ptx_find_space(parser->token.text))
        parser_advance(parser);
    if (parser_accept_directive(parser, "align"))
        parse_alignment(parser);
}

static void parse_attributes(struct parser *parser, struct declaration *declaration)
{
    parser_expect(parser, '(');
    for (size_t depth = 1; depth; parser_advance(parser)) {
        if (parser->token.kind == TOKEN_END)
            parser_fail_expecting(parser, "')'");
        depth += parser->token.kind == '(';
        depth -= parser->token.kind == ')';
        declaration->is_managed |= span_equals(parser->token.text, "managed");
    }
}

static void parse_qualifier(struct parser *parser, struct declaration *declaration)
{
    const enum ptx_type type = ptx_find_type(parser->token.text);
    if (type && !declaration->type) {
        declaration->type = type;
        parser_advance(parser);
    } else if (parser_accept_directive(parser, "align")) {
        declaration->alignment = parse_alignment(parser);
    } else if (parser_accept_directive(parser, "v2")) {
        declaration->vector_size = 2;
    } else if (parser_accept_directive(parser, "v4")) {
        declaration->vector_size = 4;
    } else if (parser_accept_directive(parser, "ptr")) {
        skip_pointer_attributes(parser);
    } else if (parser_accept_directive(parser, "attribute")) {
        parse_attributes(parser, declaration);
    } else {
        parser_fail_expecting(parser, declaration->type ? "a name" : "a type");
    }
}

/* Returns false, and consumes nothing, unless the token is a state space. */
bool parse_declaration_type(struct parser *parser, struct declaration *declaration)
{
    if (parser->token.kind != TOKEN_DIRECTIVE || !ptx_find_space(parser->token.text))
        return false;
    *declaration =
        (struct declaration){.space = ptx_find_space(parser->token.text), .vector_size = 1};
    parser_advance(parser);
    while (parser->token.kind == TOKEN_DIRECTIVE)
        parse_qualifier(parser, declaration);
    if (!declaration->type)
        parser_fail_expecting(parser, "a type");
    if (declaration->type == PTX_PRED && declaration->space != PTX_REG)
        parser_fail(parser, "only a register can have the type .pred");
    const uint32_t size = ptx_types[declaration->type].size * declaration->vector_size;
    if (!declaration->alignment)
        declaration->alignment = size ? size : 1;
    return true;
}

static void compute_size(struct parser *parser, struct declaration *declaration)
{
    const uint64_t limit = (uint64_t)1 << PTX_MAX_VARIABLE_BITS;
    uint64_t size = ptx_types[declaration->type].size;
    for (uint32_t i = declaration->dimension_count; i--;)
        if (__builtin_mul_overflow(size, declaration->dimensions[i], &size) || size > limit)
            parser_fail(parser, "'%.*s' exceeds the limit of 2^%d bytes",
                        SPAN_ARGUMENTS(declaration->name), PTX_MAX_VARIABLE_BITS);
    declaration->size = size;
}

static void parse_dimension(struct parser *parser, struct declaration *declaration)
{
    if (declaration->dimension_count == MAX_ARRAY_DIMENSIONS)
        parser_fail(parser, "an array exceeds the limit of %d dimensions", MAX_ARRAY_DIMENSIONS);
    const uint64_t extent = parser->token.kind == ']' ? 0 : parse_integer_expression(parser);
    if (!extent && declaration->dimension_count)
        parser_fail(parser, "only the first dimension of an array can be empty");
    declaration->dimensions[declaration->dimension_count++] = extent;
    parser_expect(parser, ']');
}

void parse_declarator(struct parser *parser, struct declaration *declaration)
{
    declaration->name = parser_expect_name(parser);
    declaration->range_size = declaration->dimension_count = 0;
    if (declaration->space == PTX_REG && parser_accept(parser, '<')) {
        declaration->range_size = parse_count(parser, "the register count", PTX_MAX_REGISTERS);
        parser_expect(parser, '>');
    }
    while (declaration->space != PTX_REG && parser_accept(parser, '['))
        parse_dimension(parser, declaration);
    if (declaration->vector_size > 1)
        declaration->dimensions[declaration->dimension_count++] = declaration->vector_size;
    compute_size(parser, declaration);
}

/* Parses the initializer, if any, that follows a .global, .const or .shared declarator. */
struct ptx_variable parse_variable(struct parser *parser, struct declaration *declaration)
{
    struct arena *arena = parser->output ? &parser->output->arena : parser->scratch;
    struct ptx_variable variable = {.name = arena_copy_span(arena, declaration->name),
                                    .space = declaration->space,
                                    .type = declaration->type,
                                    .is_managed = declaration->is_managed,
                                    .is_defined = true,
                                    .size = declaration->size,
                                    .alignment = declaration->alignment};
    if (!parser_accept(parser, '='))
        return variable;
    if (variable.space == PTX_SHARED)
        parser_fail(parser, "the .shared variable '%.200s' has an initializer", variable.name);
    if (ptx_types[variable.type].type_class == PTX_CLASS_OPAQUE)
        parser_skip_braces(parser);
    else
        parse_initializer(parser, declaration, &variable);
    variable.initializer = arena_copy(arena, variable.initializer, variable.initializer_bytes, 1);
    variable.relocations = arena_copy(arena, variable.relocations, variable.relocation_count,
                                      sizeof *variable.relocations);
    return variable;
}
