/* The names that a function declares, in nested scopes. */
#include "parser.h"

static struct name_table *get_table(struct function_state *function, const struct binding *binding)
{
    return binding->range_size ? &function->ranges : &function->names;
}

/* A name table cannot hold 0, so this marks a name whose scopes have all closed. */
static const uint32_t UNBOUND = UINT32_MAX;

static const struct binding *find_binding(const struct function_state *function,
                                          const struct name_table *table, struct span name)
{
    const uint32_t number = name_table_find(table, name);
    return number && number != UNBOUND ? &function->bindings.items[number - 1] : NULL;
}

void scope_open(struct parser *parser)
{
    struct function_state *function = &parser->function;
    parser_enter_nesting(parser);
    *ARRAY_APPEND(parser->scratch, function->scopes) = (struct scope){
        function->bindings.count, function->label_uses.count, function->frame_offset};
}

/* A label can follow its use, so uses wait for the end of a scope that declares it. */
static void resolve_labels(struct function_state *function, const struct scope *scope)
{
    size_t unresolved_count = scope->first_label_use;
    for (size_t i = scope->first_label_use; i < function->label_uses.count; i++) {
        const struct label_use use = function->label_uses.items[i];
        const struct binding *label = find_binding(function, &function->names, use.name);
        if (label && label->depth == function->scopes.count &&
            label->operand.kind == PTX_OPERAND_LABEL)
            function->body.operands.items[use.operand_index].index = label->operand.index;
        else
            function->label_uses.items[unresolved_count++] = use;
    }
    function->label_uses.count = unresolved_count;
}

void scope_close(struct parser *parser)
{
    struct function_state *function = &parser->function;
    const struct scope *scope = &function->scopes.items[function->scopes.count - 1];
    resolve_labels(function, scope);
    while (function->bindings.count > scope->first_binding) {
        const struct binding *binding = &function->bindings.items[--function->bindings.count];
        name_table_put(parser->scratch, get_table(function, binding), binding->name,
                       binding->shadowed);
    }
    function->frame_offset = scope->frame_offset;
    parser->nesting_depth--;
    if (!--function->scopes.count && function->label_uses.count) {
        const struct label_use *use = &function->label_uses.items[0];
        parser->token.line = use->line;
        parser_fail(parser, "'%.*s' is not declared", SPAN_ARGUMENTS(use->name));
    }
}

void scope_bind(struct parser *parser, struct binding binding)
{
    struct function_state *function = &parser->function;
    struct name_table *table = get_table(function, &binding);
    const struct binding *outer = find_binding(function, table, binding.name);
    binding.depth = (uint32_t)function->scopes.count;
    if (outer && outer->depth == binding.depth && !span_equals(binding.name, "_"))
        parser_fail(parser, "'%.*s' is declared twice", SPAN_ARGUMENTS(binding.name));
    binding.shadowed = outer ? (uint32_t)(outer - function->bindings.items) + 1 : UNBOUND;
    *ARRAY_APPEND(parser->scratch, function->bindings) = binding;
    name_table_put(parser->scratch, table, binding.name, (uint32_t)function->bindings.count);
}

uint32_t scope_allocate_frame(struct parser *parser, const struct declaration *declaration)
{
    struct function_state *function = &parser->function;
    struct ptx_definition *definition = &function->definition;
    const uint64_t offset = ptx_align_up(function->frame_offset, declaration->alignment);
    if (offset + declaration->size > PTX_MAX_FRAME_BYTES)
        parser_fail(parser, "a function's variables exceed the limit of %d bytes",
                    PTX_MAX_FRAME_BYTES);
    function->frame_offset = (uint32_t)(offset + declaration->size);
    if (definition->frame_bytes < function->frame_offset)
        definition->frame_bytes = function->frame_offset;
    if (definition->frame_alignment < declaration->alignment)
        definition->frame_alignment = declaration->alignment;
    if (declaration->space == PTX_LOCAL)
        definition->local_bytes += (uint32_t)declaration->size;
    return (uint32_t)offset;
}

static uint32_t allocate_registers(struct parser *parser, const struct declaration *declaration)
{
    struct ptx_body *body = &parser->function.body;
    const uint32_t first = body->register_count;
    body->register_count +=
        (declaration->range_size ? declaration->range_size : 1) * declaration->vector_size;
    if (body->register_count > PTX_MAX_REGISTERS)
        parser_fail(parser, "a function exceeds the limit of %d registers", PTX_MAX_REGISTERS);
    return first;
}

struct ptx_operand scope_declare(struct parser *parser, const struct declaration *declaration)
{
    struct binding binding = {.name = declaration->name,
                              .operand.type = (uint8_t)declaration->type};
    if (declaration->space == PTX_REG) {
        binding.operand.kind = PTX_OPERAND_REGISTER;
        binding.operand.index = allocate_registers(parser, declaration);
        binding.range_size = declaration->range_size;
        binding.vector_size = declaration->vector_size;
    } else {
        binding.operand.kind = PTX_OPERAND_FRAME;
        binding.operand.value = scope_allocate_frame(parser, declaration);
        binding.operand.index = (uint32_t)declaration->size;
    }
    scope_bind(parser, binding);
    return binding.operand;
}

/* Finds %r<n> for %r5. An inner range hides only those registers of an outer one that it has. */
static struct binding find_in_range(const struct function_state *function, struct span name)
{
    const size_t full_length = name.length;
    uint64_t number = 0;
    for (uint64_t scale = 1; scale <= UINT32_MAX && name.length > 1; scale *= 10) {
        const uint32_t digit = (uint32_t)name.start[name.length - 1] - '0';
        if (digit > 9)
            break;
        number += digit * scale;
        name.length--;
    }
    const struct binding *range = find_binding(function, &function->ranges, name);
    while (range && number >= range->range_size)
        range = range->shadowed == UNBOUND ? NULL : &function->bindings.items[range->shadowed - 1];
    if (!range || name.length == full_length)
        return (struct binding){0};
    struct binding binding = *range;
    binding.operand.index += (uint32_t)number * range->vector_size;
    return binding;
}

static struct binding find_module_symbol(struct parser *parser, struct span name)
{
    const struct symbol *symbol = link_use_symbol(parser, name);
    if (!symbol)
        return (struct binding){0};
    return (struct binding){.operand.kind = symbol->reference.is_function ? PTX_OPERAND_FUNCTION
                                                                          : PTX_OPERAND_VARIABLE,
                            .operand.index = symbol->reference.index};
}

struct binding scope_resolve(struct parser *parser, struct span name)
{
    const struct function_state *function = &parser->function;
    const struct binding *single = find_binding(function, &function->names, name);
    const struct binding ranged = find_in_range(function, name);
    if (single && single->depth >= ranged.depth)
        return *single;
    return ranged.depth ? ranged : find_module_symbol(parser, name);
}
