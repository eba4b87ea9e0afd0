/* Instructions and their operands. Which instructions exist is the decoder's concern. */
#include "parser.h"

#include <stdlib.h>

/* Adds operand with the flags and position of context. */
static struct ptx_operand *add_operand(struct parser *parser, struct ptx_operand context,
                                       struct ptx_operand operand)
{
    struct function_state *function = &parser->function;
    if (operand.kind == PTX_OPERAND_VARIABLE || operand.kind == PTX_OPERAND_FUNCTION)
        *ARRAY_APPEND(parser->scratch, function->references) =
            (struct ptx_reference){operand.index, operand.kind == PTX_OPERAND_FUNCTION, false};
    context.kind = operand.kind;
    context.type = operand.type;
    context.index = operand.index;
    context.value = operand.value;
    struct ptx_operand *added = ARRAY_APPEND(parser->scratch, function->body.operands);
    *added = context;
    return added;
}

static void add_label_use(struct parser *parser, struct ptx_operand context, struct token name)
{
    struct function_state *function = &parser->function;
    *ARRAY_APPEND(parser->scratch, function->label_uses) =
        (struct label_use){name.text, (uint32_t)function->body.operands.count, name.line};
    add_operand(parser, context, (struct ptx_operand){.kind = PTX_OPERAND_LABEL});
}

static struct ptx_operand find_special_register(struct span name)
{
    static const char *const names[] = {
#define SPECIAL_REGISTER(enumerator, name) name,
#include "special_registers.def"
#undef SPECIAL_REGISTER
    };
    for (uint32_t i = 0; i < sizeof names / sizeof *names; i++) {
        const size_t length = strlen(names[i]);
        if ((i < PTX_ENVREG ? name.length == length : name.length > length) &&
            memcmp(name.start, names[i], length) == 0)
            return (struct ptx_operand){
                .kind = PTX_OPERAND_SPECIAL_REGISTER,
                .index = i,
                .value = i < PTX_ENVREG ? 0 : strtoul(name.start + length, NULL, 10)};
    }
    return (struct ptx_operand){0};
}

static void add_vector_register(struct parser *parser, struct ptx_operand context,
                                struct binding binding, struct span selector)
{
    static const char components[] = "xyzwrgba";
    if (!selector.length) {
        context.is_in_braces = true;
        for (uint32_t i = 0; i < binding.vector_size; i++)
            add_operand(parser, context, binding.operand)->index += i;
        return;
    }
    const char *component = selector.length == 2 ? strchr(components, selector.start[1]) : NULL;
    if (!component || (uint32_t)(component - components) % 4 >= binding.vector_size)
        parser_fail(parser, "'%.*s' is not a component of the vector", SPAN_ARGUMENTS(selector));
    add_operand(parser, context, binding.operand)->index += (uint32_t)(component - components) % 4;
}

/* name+4, name-4, or array[1] */
static void parse_offset(struct parser *parser, struct ptx_operand *operand)
{
    if (parser->token.kind == '+' || parser->token.kind == '-') {
        operand->value += parse_integer_expression(parser);
    } else if (operand->kind != PTX_OPERAND_REGISTER && parser_accept(parser, '[')) {
        const enum ptx_type type = operand->kind == PTX_OPERAND_VARIABLE
                                       ? parser->storage->variables.items[operand->index].type
                                       : operand->type;
        operand->value += parse_integer_expression(parser) * ptx_types[type].size;
        parser_expect(parser, ']');
    }
}

static void parse_named_operand(struct parser *parser, struct ptx_operand context)
{
    const struct token token = parser->token;
    const char *dot = memchr(token.text.start, '.', token.text.length);
    const struct span name = {token.text.start,
                              dot ? (size_t)(dot - token.text.start) : token.text.length};
    struct binding binding = scope_resolve(parser, name);
    if (dot && binding.operand.kind && binding.vector_size < 2) {
        if (token.text.length - name.length > sizeof context.selector)
            parser_fail_expecting(parser, "a register with a selector such as .b0");
        memcpy(context.selector, dot + 1, token.text.length - name.length - 1);
    }
    if (!binding.operand.kind)
        binding.operand = find_special_register(token.text);
    parser_advance(parser);
    if (span_equals(name, "_"))
        add_operand(parser, context, (struct ptx_operand){.kind = PTX_OPERAND_SINK});
    else if (!binding.operand.kind || binding.operand.kind == PTX_OPERAND_LABEL)
        add_label_use(parser, context, token);
    else if (binding.vector_size > 1)
        add_vector_register(parser, context, binding,
                            (struct span){dot, token.text.length - name.length});
    else
        parse_offset(parser, add_operand(parser, context, binding.operand));
}

/* Whether the next token, which starts at or after parser->cursor, is a name. */
static bool is_name_after_operator(const struct parser *parser)
{
    const char next = parser->cursor[strspn(parser->cursor, " \t")];
    return next == '%' || next == '_' || next == '$' ||
           ((next | ' ') >= 'a' && (next | ' ') <= 'z' && next != 'W');
}

static void parse_scalar_operand(struct parser *parser, struct ptx_operand context)
{
    const int kind = parser->token.kind;
    if ((kind == '!' || kind == '-') && is_name_after_operator(parser)) {
        context.is_negated = true;
        parser_advance(parser);
    }
    if (parser->token.kind == TOKEN_NAME && !span_equals(parser->token.text, "WARP_SZ"))
        parse_named_operand(parser, context);
    else if (kind == ',' || kind == ';' || kind == TOKEN_DIRECTIVE)
        parser_fail_expecting(parser, "an operand");
    else
        add_operand(parser, context, parse_constant(parser));
}

static void parse_list(struct parser *parser, struct ptx_operand context, char closing)
{
    if (parser->token.kind != closing) {
        do
            parse_scalar_operand(parser, context);
        while (parser_accept(parser, ','));
    }
    parser_expect(parser, closing);
}

static void parse_scalar_or_vector(struct parser *parser, struct ptx_operand context)
{
    context.is_in_braces = parser_accept(parser, '{');
    if (context.is_in_braces)
        parse_list(parser, context, '}');
    else
        parse_scalar_operand(parser, context);
}

static void parse_operand(struct parser *parser, struct ptx_operand context, bool is_call)
{
    context.is_in_parentheses = is_call && parser_accept(parser, '(');
    if (context.is_in_parentheses) {
        parse_list(parser, context, ')');
        return;
    }
    context.is_address = parser_accept(parser, '[');
    do
        parse_scalar_or_vector(parser, context);
    while (parser_accept(parser, context.is_address ? ',' : '|'));
    if (context.is_address)
        parser_expect(parser, ']');
}

struct ptx_operand parse_guard(struct parser *parser)
{
    const bool is_negated = parser_accept(parser, '!');
    struct ptx_operand guard = scope_resolve(parser, parser->token.text).operand;
    if (guard.kind != PTX_OPERAND_REGISTER || guard.type != PTX_PRED)
        parser_fail_expecting(parser, "a predicate register");
    parser_advance(parser);
    guard.is_negated = is_negated;
    return guard;
}

static bool has_opcode(struct span name, const char *opcode)
{
    const size_t length = strlen(opcode);
    return name.length >= length && memcmp(name.start, opcode, length) == 0 &&
           (name.length == length || name.start[length] == '.');
}

void parse_instruction(struct parser *parser, struct ptx_operand guard, struct span name)
{
    struct function_state *function = &parser->function;
    const size_t first_operand = function->body.operands.count;
    const size_t first_reference = function->references.count;
    const bool is_call = has_opcode(name, "call"), is_branch = has_opcode(name, "bra");
    for (; parser->token.kind == TOKEN_DIRECTIVE; parser_advance(parser))
        name.length = (size_t)(parser->cursor - name.start);
    struct ptx_operand context = {0};
    if (is_branch) {
        add_label_use(parser, context, parser->token);
        parser_expect_name(parser);
    } else if (parser->token.kind != ';') {
        do {
            parse_operand(parser, context, is_call);
            context.position++;
        } while (parser_accept(parser, ','));
    }
    parser_expect(parser, ';');
    *ARRAY_APPEND(parser->scratch, function->body.instructions) = (struct ptx_instruction){
        name, guard, (uint32_t)first_operand,
        (uint32_t)(function->body.operands.count - first_operand), function->location};
    if (is_call && first_reference < function->references.count)
        function->references.items[first_reference].is_call = true;
    for (size_t i = first_operand; is_call && i < function->body.operands.count; i++) {
        const struct ptx_operand *operand = &function->body.operands.items[i];
        function->definition.has_indirect_call |=
            operand->kind == PTX_OPERAND_REGISTER && !operand->is_in_parentheses;
    }
}
