/* PTX text, parsed, checked and linked into a program. A program is immutable once it is loaded. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { PTX_MESSAGE_BYTES = 512 };

enum ptx_type {
    PTX_NO_TYPE,
#define TYPE(name, suffix, size, class) PTX_##name,
#include "types.def"
#undef TYPE
    PTX_TYPE_COUNT
};

enum ptx_space { PTX_GENERIC, PTX_GLOBAL, PTX_CONST, PTX_SHARED, PTX_LOCAL, PTX_PARAM, PTX_REG };

enum ptx_status {
    PTX_OK,
    PTX_INVALID,     /* malformed text, or a limit is exceeded */
    PTX_LINK_FAILED, /* conflicting definitions of a symbol */
    PTX_OUT_OF_MEMORY,
};

struct ptx_error {
    enum ptx_status status;
    uint32_t source_index, line; /* line counts from 1 */
    char message[PTX_MESSAGE_BYTES];
};

/* The text ends at size bytes or at the first NUL, whichever comes first. */
struct ptx_source {
    const char *text;
    size_t size;
};

struct ptx_parameter {
    uint32_t offset, size, alignment;
};

struct ptx_function {
    const char *name;
    bool is_kernel, is_defined;
    uint32_t target; /* of its source: 90 for sm_90 */
    const struct ptx_parameter *parameters;
    uint32_t parameter_count, parameter_bytes;
    /* Performance directives; 0 where absent. */
    uint32_t max_block_size[3], required_block_size[3], required_cluster_size[3];
    uint32_t max_register_count, min_blocks_per_sm, max_cluster_rank;
    bool has_explicit_cluster;
    const struct ptx_definition *definition; /* see syntax.h */
};

/* An address in an initializer: that of a variable or function, plus addend, shifted right by
   shift bits and stored in size bytes at offset. */
struct ptx_relocation {
    uint64_t offset;
    int64_t addend;
    uint32_t index;
    bool is_function;
    uint8_t size, shift;
};

/* A .global, .const or .shared variable, of a module or of a function. */
struct ptx_variable {
    const char *name;
    enum ptx_space space;
    enum ptx_type type;
    bool is_managed, is_defined;
    uint64_t size;
    uint32_t alignment;
    const uint8_t *initializer; /* the bytes past initializer_bytes are zero */
    size_t initializer_bytes;
    const struct ptx_relocation *relocations;
    size_t relocation_count;
};

/* Each linked symbol appears once. Symbols that are private to different sources may share a name.
 */
struct ptx_program {
    uint32_t version;        /* the highest of the sources: 87 for .version 8.7 */
    uint32_t target;         /* the highest of the sources */
    bool is_target_specific; /* as sm_90a is */
    struct ptx_function *functions;
    struct ptx_variable *variables;
    uint32_t function_count, variable_count;
    /* A symbol that is used but that no source defines, or NULL. The system calls (vprintf, malloc,
       free, __assertfail) do not count. A kernel that needs such a symbol is SIMT_UNSUPPORTED. */
    const char *undefined_symbol;
    struct ptx_storage *storage;
};

/* Copies the sources. Takes time linear in their size. Returns NULL and fills error on failure. */
struct ptx_program *ptx_load_program(const struct ptx_source *sources, size_t source_count,
                                     struct ptx_error *error);
void ptx_free_program(struct ptx_program *program);

/* Constant time. NULL if no source defines name. */
const struct ptx_function *ptx_find_function(const struct ptx_program *program, const char *name);
const struct ptx_variable *ptx_find_variable(const struct ptx_program *program, const char *name);
