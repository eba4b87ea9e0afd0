/* Symbols. Sources are linked as they are parsed: each external name has one symbol, which all
   sources that declare it share. */
#include "parser.h"

static _Noreturn void fail_to_link(struct parser *parser, const struct symbol *symbol,
                                   const char *problem)
{
    parser->error->status = parser->source_index ? PTX_LINK_FAILED : PTX_INVALID;
    parser_fail(parser, "'%.*s' %s", SPAN_ARGUMENTS(symbol->name), problem);
}

static uint32_t create_symbol(struct ptx_storage *storage, struct span name, bool is_function)
{
    struct arena *arena = &storage->arena;
    const size_t index = is_function ? storage->functions.count : storage->variables.count;
    if (is_function)
        ARRAY_APPEND(arena, storage->functions)->name = arena_copy_span(arena, name);
    else
        (void)ARRAY_APPEND(arena, storage->variables);
    *ARRAY_APPEND(arena, storage->symbols) =
        (struct symbol){.reference = {(uint32_t)index, is_function, false}, .name = name};
    return (uint32_t)storage->symbols.count;
}

struct symbol *link_declare(struct parser *parser, struct span name, enum linkage linkage,
                            bool is_function)
{
    struct ptx_storage *storage = parser->output;
    struct name_table *declared = &storage->sources[parser->source_index].symbols;
    uint32_t number = name_table_find(declared, name);
    if (!number && linkage != LINKAGE_PRIVATE)
        number = name_table_find(&storage->external_symbols, name);
    if (!number)
        number = create_symbol(storage, name, is_function);
    name_table_put(&storage->arena, declared, name, number);
    if (linkage != LINKAGE_PRIVATE)
        name_table_put(&storage->arena, &storage->external_symbols, name, number);
    struct symbol *symbol = &storage->symbols.items[number - 1];
    if (symbol->reference.is_function != is_function)
        fail_to_link(parser, symbol, "is declared both as a function and as a variable");
    return symbol;
}

static bool is_defined(const struct ptx_storage *storage, struct ptx_reference reference)
{
    return reference.is_function ? storage->functions.items[reference.index].is_defined
                                 : storage->variables.items[reference.index].is_defined;
}

bool link_define(struct parser *parser, struct symbol *symbol, enum linkage linkage)
{
    struct ptx_storage *storage = parser->output;
    if (is_defined(storage, symbol->reference)) {
        if (linkage == LINKAGE_WEAK)
            return false;
        if (!symbol->is_weak)
            fail_to_link(parser, symbol, "is defined twice");
    }
    symbol->is_weak = linkage == LINKAGE_WEAK;
    if (linkage != LINKAGE_PRIVATE || !name_table_find(&storage->defined_symbols, symbol->name))
        name_table_put(&storage->arena, &storage->defined_symbols, symbol->name,
                       (uint32_t)(symbol - storage->symbols.items) + 1);
    return true;
}

void link_variable(struct parser *parser, struct symbol *symbol, enum linkage linkage,
                   const struct ptx_variable *variable)
{
    struct ptx_variable *linked = &parser->output->variables.items[symbol->reference.index];
    if (linked->space && linked->space != variable->space)
        fail_to_link(parser, symbol, "is declared in two state spaces");
    if (linkage == LINKAGE_EXTERN ? !linked->name : link_define(parser, symbol, linkage)) {
        *linked = *variable;
        linked->is_defined = linkage != LINKAGE_EXTERN;
    }
}

const struct symbol *link_use_symbol(struct parser *parser, struct span name)
{
    const struct ptx_storage *storage = parser->storage;
    const uint32_t number = name_table_find(&storage->sources[parser->source_index].symbols, name);
    if (number && parser->output)
        parser->output->symbols.items[number - 1].is_used = true;
    return number ? &storage->symbols.items[number - 1] : NULL;
}

enum ptx_system_call ptx_find_system_call(const struct ptx_function *function)
{
    static const char *const names[] = {[PTX_VPRINTF] = "vprintf",
                                        [PTX_MALLOC] = "malloc",
                                        [PTX_FREE] = "free",
                                        [PTX_SET_CONDITIONAL] = "cudaGraphSetConditional",
                                        [PTX_ASSERTFAIL] = "__assertfail"};
    for (enum ptx_system_call call = PTX_VPRINTF; call <= PTX_ASSERTFAIL; call++)
        if (!function->is_defined && strcmp(function->name, names[call]) == 0)
            return call;
    return PTX_NO_SYSTEM_CALL;
}

/* An .extern .shared array that nothing defines is the dynamic shared memory. */
static const char *find_undefined_symbol(const struct ptx_storage *storage)
{
    for (size_t i = 0; i < storage->symbols.count; i++) {
        const struct ptx_reference reference = storage->symbols.items[i].reference;
        if (!storage->symbols.items[i].is_used || is_defined(storage, reference))
            continue;
        if (reference.is_function &&
            !ptx_find_system_call(&storage->functions.items[reference.index]))
            return storage->functions.items[reference.index].name;
        if (!reference.is_function && storage->variables.items[reference.index].space != PTX_SHARED)
            return storage->variables.items[reference.index].name;
    }
    return NULL;
}

void link_finish(struct ptx_storage *storage)
{
    for (size_t i = 0; i < storage->aliases.count; i++) {
        const struct alias alias = storage->aliases.items[i];
        struct ptx_function *function = &storage->functions.items[alias.function_index];
        const char *name = function->name;
        *function = storage->functions.items[alias.target_index];
        function->name = name;
    }
    storage->program.functions = storage->functions.items;
    storage->program.function_count = (uint32_t)storage->functions.count;
    storage->program.variables = storage->variables.items;
    storage->program.variable_count = (uint32_t)storage->variables.count;
    storage->program.undefined_symbol = find_undefined_symbol(storage);
}

static const struct ptx_reference *find_definition(const struct ptx_program *program,
                                                   const char *name)
{
    const struct ptx_storage *storage = program->storage;
    const uint32_t number = name_table_find(&storage->defined_symbols, span_from_string(name));
    return number ? &storage->symbols.items[number - 1].reference : NULL;
}

const struct ptx_function *ptx_find_function(const struct ptx_program *program, const char *name)
{
    const struct ptx_reference *found = find_definition(program, name);
    return found && found->is_function ? &program->functions[found->index] : NULL;
}

const struct ptx_variable *ptx_find_variable(const struct ptx_program *program, const char *name)
{
    const struct ptx_reference *found = find_definition(program, name);
    return found && !found->is_function ? &program->variables[found->index] : NULL;
}
