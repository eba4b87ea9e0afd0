/* The statements of a function's body. */
#include "parser.h"

static void declare_variable(struct parser *parser, struct declaration *declaration)
{
    struct function_state *function = &parser->function;
    const uint32_t index = function->definition.first_variable + function->variable_count++;
    const struct ptx_variable variable = parse_variable(parser, declaration);
    if (parser->output)
        *ARRAY_APPEND(&parser->output->arena, parser->output->variables) = variable;
    scope_bind(parser, (struct binding){.name = declaration->name,
                                        .operand = {.kind = PTX_OPERAND_VARIABLE, .index = index}});
}

static void parse_declarations(struct parser *parser, struct declaration *declaration)
{
    const enum ptx_space space = declaration->space;
    do {
        parse_declarator(parser, declaration);
        if (space == PTX_REG || space == PTX_LOCAL || space == PTX_PARAM)
            scope_declare(parser, declaration);
        else
            declare_variable(parser, declaration);
    } while (parser_accept(parser, ','));
    parser_expect(parser, ';');
}

static void parse_inlined_call(struct parser *parser, struct ptx_location *location)
{
    struct ptx_body *body = &parser->function.body;
    while (parser->token.kind != TOKEN_END && parser->token.line == location->ptx_line) {
        const bool is_caller_next = span_equals(parser->token.text, "inlined_at");
        parser_advance(parser);
        if (!is_caller_next)
            continue;
        struct ptx_inlined_call *call = ARRAY_APPEND(parser->scratch, body->inlined_calls);
        *call = (struct ptx_inlined_call){location->file_number, location->line, 0, 0};
        call->caller_file_number = parse_count(parser, "the file number", UINT32_MAX);
        call->caller_line = parse_count(parser, "the line number", UINT32_MAX);
        location->inlined_call_number = (uint32_t)body->inlined_calls.count;
    }
}

static void parse_source_location(struct parser *parser)
{
    struct ptx_location *location = &parser->function.location;
    location->file_number = parse_count(parser, "the file number", UINT32_MAX);
    location->line = parse_count(parser, "the line number", UINT32_MAX);
    parse_number(parser);
    location->inlined_call_number = 0;
    if (parser->token.kind == ',')
        parse_inlined_call(parser, location);
}

static void parse_directive(struct parser *parser)
{
    const struct span name = parser->token.text;
    struct declaration declaration;
    if (parser_accept_directive(parser, "loc"))
        parse_source_location(parser);
    else if (parse_declaration_type(parser, &declaration))
        parse_declarations(parser, &declaration);
    else if (parser_accept_directive(parser, "branchtargets"))
        parse_instruction(parser, (struct ptx_operand){0}, name);
    else if (parser_accept_directive(parser, "pragma") ||
             parser_accept_directive(parser, "callprototype") ||
             parser_accept_directive(parser, "calltargets"))
        parser_skip_statement(parser);
    else
        parser_fail_expecting(parser, "a declaration or an instruction");
}

static void parse_label_or_instruction(struct parser *parser)
{
    const struct ptx_operand guard =
        parser_accept(parser, '@') ? parse_guard(parser) : (struct ptx_operand){0};
    const struct span name = parser->token.text;
    if (!parser_accept(parser, TOKEN_NAME))
        parser_fail_expecting(parser, "an instruction");
    if (guard.kind || parser->token.kind != ':') {
        parse_instruction(parser, guard, name);
        return;
    }
    const uint32_t index = (uint32_t)parser->function.body.instructions.count;
    scope_bind(parser, (struct binding){.name = name,
                                        .operand = {.kind = PTX_OPERAND_LABEL, .index = index}});
    parser_advance(parser);
}

/* Parses a body, from its opening brace to the matching one. */
void parse_statements(struct parser *parser)
{
    struct function_state *function = &parser->function;
    do {
        function->location.ptx_line = parser->token.line;
        if (parser_accept(parser, '{'))
            scope_open(parser);
        else if (parser_accept(parser, '}'))
            scope_close(parser);
        else if (parser->token.kind == TOKEN_DIRECTIVE)
            parse_directive(parser);
        else if (!parser_accept(parser, ';'))
            parse_label_or_instruction(parser);
    } while (function->scopes.count > 1);
}
