/* cuLink*. The result is a fat binary of all the PTX sources, which are linked again when it is
   loaded, so a program can cache it in a file. */
#include "fatbin/fatbin.h"
#include "kernels.h"

#include <stdlib.h>

struct CUlinkState_st {
    struct object object;
    struct jit_options jit;
    struct source_list sources;
    void *image;
};

static void destroy(void *object)
{
    CUlinkState state = object;
    sources_free(&state->sources);
    free(state->image);
}

static KIND(linker_kind, struct CUlinkState_st, .destroy = destroy);

CUresult linker_create(CUlinkState *out, unsigned option_count, const CUjit_option *keys,
                       void **values)
{
    struct jit_options jit;
    VALID(out);
    TRY(jit_parse_options(&jit, option_count, keys, values));
    ALLOCATED(*out = object_create(&linker_kind, NULL));
    return PUT(&(*out)->jit, jit);
}

CUresult linker_check(CUlinkState state)
{
    return UNLESS(object_is_live(state, &linker_kind), CUDA_ERROR_INVALID_HANDLE);
}

/* Removes the sources from first_index on if they do not parse. */
static CUresult check_new_sources(CUlinkState state, size_t first_index)
{
    struct ptx_program *program;
    const CUresult result = program_parse(&program, &state->sources, first_index, &state->jit);
    if (!result)
        ptx_free_program(program);
    else
        sources_truncate(&state->sources, first_index);
    return result;
}

CUresult linker_add(CUlinkState state, CUjitInputType type, const void *image, size_t size,
                    const char *path)
{
    const size_t first_index = state->sources.count;
    VALID((unsigned)type < CU_JIT_NUM_INPUT_TYPES);
    REQUIRE_SUPPORTED(type <= CU_JIT_INPUT_FATBINARY, "linking host objects, archives or NVVM IR");
    TRY(path ? sources_add_file(&state->sources, path, &state->jit)
             : sources_add_image(&state->sources, image, size, &state->jit));
    if (*state->sources.missing_code)
        return unsupported_reject_code("a linker input", state->sources.missing_code);
    return check_new_sources(state, first_index);
}

static CUresult check_symbols(CUlinkState state)
{
    struct ptx_program *program;
    CUresult result = program_parse(&program, &state->sources, 0, &state->jit);
    TRY(result);
    if (program_has_unresolved_symbol(program, &state->sources, &state->jit))
        result = jit_log_error(&state->jit, CUDA_ERROR_UNKNOWN, "undefined symbol %s",
                               program->undefined_symbol);
    ptx_free_program(program);
    return result;
}

CUresult linker_complete(CUlinkState state, void **image, size_t *size)
{
    VALID(image && state->sources.count);
    TRY(check_symbols(state));
    free(state->image);
    state->image = NULL;
    for (size_t i = 0; i < state->sources.count; i++) {
        const struct ptx_source *source = &state->sources.sources[i];
        void *grown =
            fatbin_append_image(state->image, FATBIN_LINKED_PTX, source->text, source->size);
        ALLOCATED(grown);
        state->image = grown;
    }
    PUT_OPTIONAL(size, fatbin_get_size(state->image));
    return PUT(image, state->image);
}
