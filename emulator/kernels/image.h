/* From what a program loads (PTX text, a fat binary or a cubin) to a linked PTX program. */
#pragma once

#include "../core/core.h"
#include "../ptx/ptx.h"

/* The size of an image that was passed as a bare pointer. */
#define IMAGE_UNKNOWN_SIZE SIZE_MAX

/* jit_options.c. Of the JIT's options, only the logs and the wall time have an effect. */
struct jit_log {
    char *text;
    size_t capacity;
    void **length_output;
};
struct jit_options {
    struct jit_log error_log;
    bool has_host_symbols;
};
CUresult jit_parse_options(struct jit_options *out, unsigned count, const CUjit_option *keys,
                           void **values);
/* Writes to the program's error log, or to stderr if it has none. Returns error. */
__attribute__((format(printf, 3, 4))) CUresult
jit_log_error(const struct jit_options *jit, CUresult error, const char *format, ...);

/* image.c. A zeroed list is empty. */
struct source_list {
    struct ptx_source *sources;
    size_t count;
    bool is_from_compiler; /* a fat binary was added */
    /* Why an added image gave no PTX and what to do about it, or "". */
    char missing_code[512];
};
CUresult sources_add_image(struct source_list *list, const void *image, size_t size,
                           const struct jit_options *jit);
CUresult sources_add_file(struct source_list *list, const char *path,
                          const struct jit_options *jit);
void sources_truncate(struct source_list *list, size_t count);
void sources_free(struct source_list *list);

/* program.c */
/* Parses and links the sources from first_index on. */
CUresult program_parse(struct ptx_program **out, const struct source_list *list, size_t first_index,
                       const struct jit_options *jit);
/* True unless the symbol that the program lacks could be defined on a GPU. */
bool program_has_unresolved_symbol(const struct ptx_program *program,
                                   const struct source_list *list, const struct jit_options *jit);
