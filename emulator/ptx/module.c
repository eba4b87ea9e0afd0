/* Module-level statements, and the loading of a program. */
#include "parser.h"

#include <stdlib.h>

static struct source *get_source(struct parser *parser)
{
    return &parser->output->sources[parser->source_index];
}

static void parse_version(struct parser *parser)
{
    if (!parser_accept_directive(parser, "version"))
        parser_fail_expecting(parser, ".version");
    const struct span text = parser->token.text;
    char *end;
    const unsigned long major = strtoul(text.start, &end, 10);
    if (parser->token.kind != TOKEN_NUMBER || major > 99 || end + 2 != parser->cursor ||
        end[0] != '.' || end[1] < '0' || end[1] > '9')
        parser_fail_expecting(parser, "a version such as 8.7");
    const uint32_t version = (uint32_t)major * 10 + (uint32_t)(end[1] - '0');
    if (parser->output->program.version < version)
        parser->output->program.version = version;
    parser_advance(parser);
}

static void parse_target(struct parser *parser)
{
    struct ptx_program *program = &parser->output->program;
    struct source *source = get_source(parser);
    const uint32_t line = parser->token.line;
    if (!parser_accept_directive(parser, "target"))
        parser_fail_expecting(parser, ".target");
    do {
        const char *name = parser_expect_name(parser).start;
        if (strncmp(name, "sm_", 3) == 0 || strncmp(name, "compute_", 8) == 0) {
            char *suffix;
            source->target = (uint16_t)strtoul(strchr(name, '_') + 1, &suffix, 10);
            program->is_target_specific |= *suffix == 'a';
        }
    } while (parser_accept(parser, ','));
    if (!source->target) {
        parser->token.line = line;
        parser_fail(parser, ".target names no architecture such as sm_90");
    }
    if (program->target < source->target)
        program->target = source->target;
}

static void parse_address_size(struct parser *parser)
{
    if (!span_equals(parser->token.text, "64"))
        parser_fail_expecting(parser, "an address size of 64");
    parser_advance(parser);
}

static void parse_file(struct parser *parser)
{
    struct arena *arena = &parser->output->arena;
    const uint32_t line = parser->token.line;
    const uint32_t number = parse_count(parser, "the file number", UINT32_MAX);
    if (parser->token.kind != TOKEN_STRING)
        parser_fail_expecting(parser, "a file name");
    *ARRAY_APPEND(arena, get_source(parser)->files) =
        (struct source_file){number, arena_copy_span(arena, parser->token.text)};
    parser_skip_line(parser, line);
}

static void skip_section(struct parser *parser)
{
    while (parser->token.kind == TOKEN_DIRECTIVE || parser->token.kind == TOKEN_NAME)
        parser_advance(parser);
    parser_skip_braces(parser);
}

static uint32_t parse_function_name(struct parser *parser)
{
    const struct symbol *symbol = link_use_symbol(parser, parser->token.text);
    if (!symbol || !symbol->reference.is_function)
        parser_fail_expecting(parser, "a declared function");
    parser_advance(parser);
    return symbol->reference.index;
}

static void parse_alias(struct parser *parser)
{
    struct alias alias = {.function_index = parse_function_name(parser)};
    parser_expect(parser, ',');
    alias.target_index = parse_function_name(parser);
    parser_expect(parser, ';');
    *ARRAY_APPEND(&parser->output->arena, parser->output->aliases) = alias;
}

static enum linkage parse_linkage(struct parser *parser)
{
    if (parser_accept_directive(parser, "visible"))
        return LINKAGE_VISIBLE;
    if (parser_accept_directive(parser, "weak") || parser_accept_directive(parser, "common"))
        return LINKAGE_WEAK;
    return parser_accept_directive(parser, "extern") ? LINKAGE_EXTERN : LINKAGE_PRIVATE;
}

static void parse_variables(struct parser *parser, enum linkage linkage)
{
    struct declaration declaration;
    const enum ptx_space space = ptx_find_space(parser->token.text);
    if ((space != PTX_GLOBAL && space != PTX_CONST && space != PTX_SHARED) ||
        !parse_declaration_type(parser, &declaration))
        parser_fail_expecting(parser, "a function or a .global, .const or .shared variable");
    do {
        parse_declarator(parser, &declaration);
        /* An initializer may take the address of its own variable. */
        struct symbol *symbol = link_declare(parser, declaration.name, linkage, false);
        const struct ptx_variable variable = parse_variable(parser, &declaration);
        link_variable(parser, symbol, linkage, &variable);
    } while (parser_accept(parser, ','));
    parser_expect(parser, ';');
}

static void parse_symbol(struct parser *parser)
{
    const enum linkage linkage = parse_linkage(parser);
    const struct span word = parser->token.text;
    if (parser->token.kind == TOKEN_DIRECTIVE &&
        (span_equals(word, "entry") || span_equals(word, "func")))
        parse_function(parser, linkage);
    else
        parse_variables(parser, linkage);
}

static void parse_statement(struct parser *parser)
{
    if (parser_accept_directive(parser, "address_size"))
        parse_address_size(parser);
    else if (parser_accept_directive(parser, "file"))
        parse_file(parser);
    else if (parser_accept_directive(parser, "section"))
        skip_section(parser);
    else if (parser_accept_directive(parser, "pragma"))
        parser_skip_statement(parser);
    else if (parser_accept_directive(parser, "alias"))
        parse_alias(parser);
    else if (parser->token.kind == '@')
        parser_skip_line(parser, parser->token.line); /* @@DWARF */
    else if (!parser_accept(parser, ';'))
        parse_symbol(parser);
}

static void parse_source(struct parser *parser, const struct ptx_source *source)
{
    static const char byte_order_mark[] = "\xef\xbb\xbf";
    const size_t limit = PTX_MAX_SOURCE_BYTES;
    const struct span text = {
        source->text, strnlen(source->text, source->size <= limit ? source->size : limit + 1)};
    parser->token.line = parser->line = 1;
    if (text.length > limit)
        parser_fail(parser, "the text exceeds the limit of %zu bytes", limit);
    parser->cursor = arena_copy_span(&parser->output->arena, text);
    if (strncmp(parser->cursor, byte_order_mark, strlen(byte_order_mark)) == 0)
        parser->cursor += strlen(byte_order_mark);
    parser_advance(parser);
    parse_version(parser);
    parse_target(parser);
    while (parser->token.kind != TOKEN_END) {
        parse_statement(parser);
        arena_free(parser->scratch);
        parser->function = (struct function_state){0};
    }
}

static bool parse_sources(struct parser *parser, const struct ptx_source *sources, size_t count)
{
    struct ptx_storage *storage = parser->output;
    jmp_buf on_failure;
    storage->arena.on_failure = parser->scratch->on_failure = &on_failure;
    if (setjmp(on_failure))
        return false; // NOLINT(clang-analyzer-core.StackAddressEscape): no allocation follows
    storage->sources = ARENA_NEW(&storage->arena, struct source, count);
    for (; parser->source_index < count; parser->source_index++)
        parse_source(parser, &sources[parser->source_index]);
    link_finish(storage);
    storage->arena.on_failure = parser->scratch->on_failure = NULL;
    return true;
}

struct ptx_program *ptx_load_program(const struct ptx_source *sources, size_t source_count,
                                     struct ptx_error *error)
{
    struct ptx_storage *storage = calloc(1, sizeof *storage);
    struct arena scratch = {0};
    struct parser parser = {
        .storage = storage, .output = storage, .scratch = &scratch, .error = error};
    *error = (struct ptx_error){0};
    if (storage) {
        storage->program.storage = storage;
        const bool is_loaded = parse_sources(&parser, sources, source_count);
        arena_free(&scratch);
        if (is_loaded)
            return &storage->program;
        ptx_free_program(&storage->program);
    }
    if (!error->status)
        *error = (struct ptx_error){.status = PTX_OUT_OF_MEMORY, .message = "out of memory"};
    return NULL;
}

void ptx_free_program(struct ptx_program *program)
{
    if (!program)
        return;
    arena_free(&program->storage->arena);
    free(program->storage);
}

const char *ptx_find_file_name(const struct ptx_program *program, uint32_t source_index,
                               uint32_t file_number)
{
    const struct source *source = &program->storage->sources[source_index];
    for (size_t i = 0; i < source->files.count; i++)
        if (source->files.items[i].number == file_number)
            return source->files.items[i].name;
    return NULL;
}
