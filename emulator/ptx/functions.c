/* Kernels and functions: signatures, directives and bodies. */
#include "parser.h"

struct parameter_list {
    ARRAY(struct ptx_parameter) parameters;
    uint32_t end_offset;
};

enum parameter_role { KERNEL_PARAMETER, FUNCTION_PARAMETER, FUNCTION_RESULT };

struct signature {
    struct span name;
    struct ptx_function function;
    struct parameter_list results, parameters;
};

static uint32_t declare_kernel_parameter(struct parser *parser, const struct parameter_list *list,
                                         const struct declaration *declaration)
{
    const uint64_t offset = ptx_align_up(list->end_offset, declaration->alignment);
    if (offset + declaration->size > PTX_MAX_PARAMETER_BYTES)
        parser_fail(parser, "a kernel's parameters exceed the limit of %d bytes",
                    PTX_MAX_PARAMETER_BYTES);
    scope_bind(parser, (struct binding){.name = declaration->name,
                                        .operand = {.kind = PTX_OPERAND_KERNEL_PARAMETER,
                                                    .type = (uint8_t)declaration->type,
                                                    .index = (uint32_t)declaration->size,
                                                    .value = offset}});
    return (uint32_t)offset;
}

static uint32_t declare_function_parameter(struct parser *parser, struct declaration *declaration,
                                           enum parameter_role role)
{
    const struct ptx_operand operand = scope_declare(parser, declaration);
    if (operand.kind == PTX_OPERAND_FRAME)
        return (uint32_t)operand.value;
    const uint32_t offset = scope_allocate_frame(parser, declaration);
    *ARRAY_APPEND(parser->scratch, parser->function.body.register_parameters) =
        (struct ptx_register_parameter){operand, offset, role == FUNCTION_RESULT};
    return offset;
}

static void parse_parameter(struct parser *parser, struct parameter_list *list,
                            enum parameter_role role)
{
    struct declaration declaration;
    if (!parse_declaration_type(parser, &declaration) ||
        (declaration.space != PTX_PARAM &&
         (declaration.space != PTX_REG || role == KERNEL_PARAMETER)))
        parser_fail_expecting(parser, "a .param declaration");
    parse_declarator(parser, &declaration);
    const uint32_t offset = role == KERNEL_PARAMETER
                                ? declare_kernel_parameter(parser, list, &declaration)
                                : declare_function_parameter(parser, &declaration, role);
    *ARRAY_APPEND(parser->scratch, list->parameters) =
        (struct ptx_parameter){offset, (uint32_t)declaration.size, declaration.alignment};
    list->end_offset = offset + (uint32_t)declaration.size;
}

static void parse_parameter_list(struct parser *parser, struct parameter_list *list,
                                 enum parameter_role role)
{
    if (!parser_accept(parser, '(') || parser_accept(parser, ')'))
        return;
    do
        parse_parameter(parser, list, role);
    while (parser_accept(parser, ','));
    parser_expect(parser, ')');
}

static void parse_extent(struct parser *parser, uint32_t extent[3])
{
    for (size_t i = 0; i < 3; i++)
        extent[i] = !i || parser_accept(parser, ',') ? parse_count(parser, "a size", INT32_MAX) : 1;
}

static void parse_function_directive(struct parser *parser, struct ptx_function *function)
{
    if (parser_accept_directive(parser, "maxntid"))
        parse_extent(parser, function->max_block_size);
    else if (parser_accept_directive(parser, "reqntid"))
        parse_extent(parser, function->required_block_size);
    else if (parser_accept_directive(parser, "reqnctapercluster"))
        parse_extent(parser, function->required_cluster_size);
    else if (parser_accept_directive(parser, "maxnreg"))
        function->max_register_count = parse_count(parser, ".maxnreg", INT32_MAX);
    else if (parser_accept_directive(parser, "minnctapersm"))
        function->min_blocks_per_sm = parse_count(parser, ".minnctapersm", INT32_MAX);
    else if (parser_accept_directive(parser, "maxclusterrank"))
        function->max_cluster_rank = parse_count(parser, ".maxclusterrank", INT32_MAX);
    else if (parser_accept_directive(parser, "explicitcluster"))
        function->has_explicit_cluster = true;
    else if (parser_accept_directive(parser, "pragma"))
        parser_skip_statement(parser);
    else if (parser_accept_directive(parser, "maxnctapersm") ||
             parser_accept_directive(parser, "abi_preserve") ||
             parser_accept_directive(parser, "abi_preserve_control"))
        parse_number(parser);
    else if (!parser_accept_directive(parser, "noreturn") &&
             !parser_accept_directive(parser, "blocksareclusters"))
        parser_fail_expecting(parser, "a function's body");
}

/* Starts at .entry or .func, and opens the scope of the parameters. */
static void parse_signature(struct parser *parser, struct signature *signature)
{
    const bool is_kernel = span_equals(parser->token.text, "entry");
    parser->function.definition = (struct ptx_definition){.source_index = parser->source_index,
                                                          .line = parser->token.line,
                                                          .text = parser->token.text.start - 1,
                                                          .frame_alignment = 16};
    parser_advance(parser);
    scope_open(parser);
    if (!is_kernel)
        parse_parameter_list(parser, &signature->results, FUNCTION_RESULT);
    signature->name = parser_expect_name(parser);
    signature->function.is_kernel = is_kernel;
    parse_parameter_list(parser, &signature->parameters,
                         is_kernel ? KERNEL_PARAMETER : FUNCTION_PARAMETER);
    while (parser->token.kind == TOKEN_DIRECTIVE)
        parse_function_directive(parser, &signature->function);
}

static void keep_signature(struct parser *parser, const struct signature *signature,
                           struct ptx_function *function)
{
    const char *name = function->name;
    *function = signature->function;
    function->name = name;
    function->target = parser->storage->sources[parser->source_index].target;
    function->parameter_count = (uint32_t)signature->parameters.parameters.count;
    function->parameter_bytes = signature->parameters.end_offset;
    function->parameters =
        arena_copy(&parser->output->arena, signature->parameters.parameters.items,
                   function->parameter_count, sizeof *function->parameters);
}

static void keep_definition(struct parser *parser, const struct signature *signature,
                            struct ptx_function *function)
{
    struct arena *arena = &parser->output->arena;
    struct ptx_definition *definition = &parser->function.definition;
    definition->result_count = (uint32_t)signature->results.parameters.count;
    definition->results = arena_copy(arena, signature->results.parameters.items,
                                     definition->result_count, sizeof *definition->results);
    definition->reference_count = parser->function.references.count;
    definition->references =
        arena_copy(arena, parser->function.references.items, definition->reference_count,
                   sizeof *definition->references);
    keep_signature(parser, signature, function);
    function->definition = arena_copy(arena, definition, 1, sizeof *definition);
    function->is_defined = true;
}

void parse_function(struct parser *parser, enum linkage linkage)
{
    struct signature signature = {0};
    parse_signature(parser, &signature);
    struct symbol *symbol = link_declare(parser, signature.name, linkage, true);
    struct ptx_function *function = &parser->output->functions.items[symbol->reference.index];
    if (parser->token.kind == '{') {
        const bool is_kept = link_define(parser, symbol, linkage);
        parser->function.definition.first_variable = (uint32_t)parser->storage->variables.count;
        parse_statements(parser);
        if (is_kept)
            keep_definition(parser, &signature, function);
    } else {
        parser_expect(parser, ';');
        if (!function->is_defined)
            keep_signature(parser, &signature, function);
    }
    scope_close(parser);
}

/* Loading has checked the text, so only arena can fail. */
void ptx_parse_body(const struct ptx_program *program, const struct ptx_function *function,
                    struct arena *arena, struct ptx_body *body)
{
    const struct ptx_definition *definition = function->definition;
    struct ptx_error error = {0};
    struct signature signature = {0};
    struct parser parser = {.cursor = definition->text,
                            .line = definition->line,
                            .source_index = definition->source_index,
                            .storage = program->storage,
                            .scratch = arena,
                            .error = &error};
    parser_advance(&parser);
    parse_signature(&parser, &signature);
    parser.function.definition.first_variable = definition->first_variable;
    parse_statements(&parser);
    *body = parser.function.body;
}
