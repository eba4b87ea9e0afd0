/* Parses sources into a program, and checks it against the emulated device. */
#include "image.h"

#include <string.h>

enum { MAX_PTX_VERSION = 99 };

static CUresult check_target(const struct ptx_program *program, const struct jit_options *jit)
{
    const unsigned architecture = (unsigned)capability->architecture;
    if (program->version > MAX_PTX_VERSION)
        return jit_log_error(jit, CUDA_ERROR_UNSUPPORTED_PTX_VERSION,
                             ".version is %u.%u, and the newest supported is 9.9",
                             program->version / 10, program->version % 10);
    if (program->target > architecture)
        return jit_log_error(jit, CUDA_ERROR_INVALID_PTX,
                             ".target is sm_%u, but --emulate-capability is %u.%u", program->target,
                             architecture / 10, architecture % 10);
    return CUDA_SUCCESS;
}

/* PTX from a compiler is presumed valid, so a GPU would have run it. */
static CUresult report_parse_error(const struct ptx_error *error, const struct source_list *list,
                                   const struct jit_options *jit)
{
    ALLOCATED(error->status != PTX_OUT_OF_MEMORY);
    if (list->is_from_compiler)
        unsupported_fail_process();
    return jit_log_error(jit, CUDA_ERROR_INVALID_PTX, "PTX line %u: %s", error->line,
                         error->message);
}

CUresult program_parse(struct ptx_program **out, const struct source_list *list, size_t first_index,
                       const struct jit_options *jit)
{
    static const char empty_text[] = ".version 6.0\n.target sm_50\n.address_size 64\n";
    struct ptx_error error;
    struct ptx_program *program =
        list->count > first_index
            ? ptx_load_program(list->sources + first_index, list->count - first_index, &error)
            : ptx_load_program(&(struct ptx_source){empty_text, sizeof empty_text}, 1, &error);
    if (!program)
        return report_parse_error(&error, list, jit);
    const CUresult result = check_target(program, jit);
    if (result)
        ptx_free_program(program);
    return result ? result : PUT(out, program);
}

static bool has_prefix(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

/* The real driver also links the device runtime, host variables and objects that have only SASS. */
bool program_has_unresolved_symbol(const struct ptx_program *program,
                                   const struct source_list *list, const struct jit_options *jit)
{
    const char *symbol = program->undefined_symbol;
    return symbol && !has_prefix(symbol, "cuda") && !has_prefix(symbol, "__cuda") &&
           !jit->has_host_symbols && !*list->missing_code;
}
