/* The parser's state. Each function reports an error with parser_fail, which does not return. */
#pragma once

#include "syntax.h"

enum { PARSER_FAILED = 1 };

/* A punctuation token's kind is its character. */
enum token_kind {
    TOKEN_END,
    TOKEN_NAME = 256, /* with its suffixes, as in ld.global.u32 or %tid.x */
    TOKEN_DIRECTIVE,  /* text omits the dot */
    TOKEN_NUMBER,
    TOKEN_STRING, /* text omits the quotation marks */
    TOKEN_SHIFT_LEFT,
    TOKEN_SHIFT_RIGHT,
    TOKEN_LESS_EQUAL,
    TOKEN_GREATER_EQUAL,
    TOKEN_EQUAL,
    TOKEN_NOT_EQUAL,
    TOKEN_AND,
    TOKEN_OR,
};

struct token {
    int kind;
    struct span text;
    uint32_t line;
};

enum linkage { LINKAGE_PRIVATE, LINKAGE_VISIBLE, LINKAGE_WEAK, LINKAGE_EXTERN };

struct symbol {
    struct ptx_reference reference;
    struct span name;
    bool is_weak, is_used;
};

struct source_file {
    uint32_t number;
    const char *name;
};

struct source {
    uint32_t target;
    struct name_table symbols; /* to 1 + an index in ptx_storage.symbols */
    ARRAY(struct source_file) files;
};

struct alias {
    uint32_t function_index, target_index;
};

struct ptx_storage {
    struct ptx_program program;
    struct arena arena;
    struct source *sources;
    ARRAY(struct ptx_function) functions;
    ARRAY(struct ptx_variable) variables;
    ARRAY(struct symbol) symbols;
    ARRAY(struct alias) aliases;
    struct name_table external_symbols, defined_symbols; /* as source.symbols */
};

/* A name that is declared inside a function. */
struct binding {
    struct span name;
    struct ptx_operand operand;
    uint32_t range_size;  /* 5 for %r<5>; 0 for a single name */
    uint32_t vector_size; /* of a register */
    uint32_t depth, shadowed;
};

struct label_use {
    struct span name;
    uint32_t operand_index, line;
};

struct scope {
    size_t first_binding, first_label_use;
    uint32_t frame_offset;
};

struct function_state {
    struct ptx_body body;
    struct ptx_definition definition;
    struct name_table names, ranges; /* to 1 + an index in bindings */
    ARRAY(struct binding) bindings;
    ARRAY(struct label_use) label_uses;
    ARRAY(struct scope) scopes;
    ARRAY(struct ptx_reference) references;
    struct ptx_location location;
    uint32_t frame_offset, variable_count;
};

struct parser {
    const char *cursor;
    uint32_t line, source_index, nesting_depth;
    struct token token;
    const struct ptx_storage *storage;
    struct ptx_storage *output; /* storage while loading; NULL when a body is parsed again */
    struct arena *scratch;      /* lasts for one module-level statement */
    struct function_state function;
    struct ptx_error *error;
};

enum { MAX_ARRAY_DIMENSIONS = 16 };

struct declaration {
    struct span name;
    enum ptx_space space;
    enum ptx_type type;
    uint32_t vector_size, alignment, range_size;
    bool is_managed;
    uint32_t dimension_count;
    uint64_t dimensions[MAX_ARRAY_DIMENSIONS + 1]; /* and the vector size; the first may be 0 */
    uint64_t size;
};

/* lexer.c */
_Noreturn __attribute__((format(printf, 2, 3))) void parser_fail(struct parser *parser,
                                                                 const char *format, ...);
_Noreturn void parser_fail_expecting(struct parser *parser, const char *expected);
void parser_advance(struct parser *parser);
bool parser_accept(struct parser *parser, int kind);
bool parser_accept_directive(struct parser *parser, const char *directive);
void parser_expect(struct parser *parser, char punctuation);
struct span parser_expect_name(struct parser *parser);
void parser_skip_line(struct parser *parser, uint32_t line);
void parser_skip_statement(struct parser *parser);
void parser_skip_braces(struct parser *parser);
void parser_enter_nesting(struct parser *parser);

/* constants.c */
struct ptx_operand parse_number(struct parser *parser);
struct ptx_operand parse_constant(struct parser *parser);
uint64_t parse_integer_expression(struct parser *parser);
uint32_t parse_count(struct parser *parser, const char *description, uint32_t maximum);

/* declarations.c */
bool parse_declaration_type(struct parser *parser, struct declaration *declaration);
void parse_declarator(struct parser *parser, struct declaration *declaration);
struct ptx_variable parse_variable(struct parser *parser, struct declaration *declaration);

/* initializers.c */
void parse_initializer(struct parser *parser, struct declaration *declaration,
                       struct ptx_variable *variable);

/* scopes.c */
void scope_open(struct parser *parser);
void scope_close(struct parser *parser);
void scope_bind(struct parser *parser, struct binding binding);
/* Declares a .reg, .local or .param name. */
struct ptx_operand scope_declare(struct parser *parser, const struct declaration *declaration);
uint32_t scope_allocate_frame(struct parser *parser, const struct declaration *declaration);
/* The result's operand is PTX_OPERAND_NONE if name is not declared. */
struct binding scope_resolve(struct parser *parser, struct span name);

/* instructions.c */
void parse_instruction(struct parser *parser, struct ptx_operand guard, struct span name);
struct ptx_operand parse_guard(struct parser *parser);

/* statements.c */
void parse_statements(struct parser *parser);

/* functions.c */
void parse_function(struct parser *parser, enum linkage linkage);

/* linker.c */
struct symbol *link_declare(struct parser *parser, struct span name, enum linkage linkage,
                            bool is_function);
/* Returns whether this definition of symbol is the one to keep. */
bool link_define(struct parser *parser, struct symbol *symbol, enum linkage linkage);
void link_variable(struct parser *parser, struct symbol *symbol, enum linkage linkage,
                   const struct ptx_variable *variable);
const struct symbol *link_use_symbol(struct parser *parser, struct span name);
void link_finish(struct ptx_storage *storage);
