#include "program.h"

#include <stdlib.h>

struct simt_program *simt_create_program(const struct ptx_program *source)
{
    struct simt_program *program =
        calloc(1, sizeof *program + source->function_count * sizeof *program->functions);
    if (program) {
        program->source = source;
        pthread_mutex_init(&program->lock, NULL);
    }
    return program;
}

void simt_destroy_program(struct simt_program *program)
{
    if (!program)
        return;
    for (uint32_t i = 0; i < program->source->function_count; i++) {
        simt_free_code(program->functions[i].code);
        free(program->functions[i].kernel);
    }
    pthread_mutex_destroy(&program->lock);
    free(program);
}

const struct ptx_program *simt_get_source(const struct simt_program *program)
{
    return program->source;
}

const struct simt_code *simt_get_code(struct simt_program *program, uint32_t function_index,
                                      struct simt_result *result)
{
    struct function_cache *cache = &program->functions[function_index];
    if (!cache->code) {
        pthread_mutex_lock(&program->lock);
        if (!cache->code)
            cache->code = simt_decode_function(program->source,
                                               &program->source->functions[function_index], result);
        pthread_mutex_unlock(&program->lock);
    }
    return cache->code;
}

static struct simt_kernel *get_kernel(struct simt_program *program,
                                      const struct ptx_function *function)
{
    const uint32_t index = (uint32_t)(function - program->source->functions);
    struct function_cache *cache = &program->functions[index];
    if (!cache->kernel) {
        pthread_mutex_lock(&program->lock);
        if (!cache->kernel)
            cache->kernel = simt_analyze_kernel(program->source, index);
        pthread_mutex_unlock(&program->lock);
    }
    return cache->kernel;
}

bool simt_get_resources(struct simt_program *program, const struct ptx_function *kernel,
                        struct simt_resources *resources)
{
    const struct simt_kernel *analyzed = get_kernel(program, kernel);
    if (analyzed)
        *resources = analyzed->resources;
    return analyzed;
}

/* Decodes the function at stack[0] and all that it calls directly. stack and is_visited have an
   item for each function. */
static bool decode_call_graph(struct simt_program *program, struct simt_kernel *kernel,
                              uint32_t *stack, bool *is_visited, struct simt_result *result)
{
    is_visited[stack[0]] = true;
    for (size_t depth = 1; depth;) {
        const struct simt_code *code = simt_get_code(program, stack[--depth], result);
        if (!code)
            return false;
        if (code->is_polling)
            kernel->is_polling = true;
        for (uint32_t i = 0; i < code->callee_count; i++)
            if (!is_visited[code->callees[i]]) {
                is_visited[code->callees[i]] = true;
                stack[depth++] = code->callees[i];
            }
    }
    return true;
}

const struct simt_kernel *simt_prepare_kernel(struct simt_program *program,
                                              const struct ptx_function *function,
                                              struct simt_result *result)
{
    struct simt_kernel *kernel = get_kernel(program, function);
    if (kernel && kernel->is_decoded)
        return kernel;
    const size_t function_count = program->source->function_count;
    uint32_t *stack = kernel ? calloc(function_count, sizeof *stack + sizeof(bool)) : NULL;
    if (!stack) {
        simt_report_out_of_memory(result);
        return NULL;
    }
    stack[0] = (uint32_t)(function - program->source->functions);
    if (decode_call_graph(program, kernel, stack, (bool *)(stack + function_count), result))
        kernel->is_decoded = true;
    free(stack);
    return kernel->is_decoded ? kernel : NULL;
}

enum simt_status simt_check_kernel(struct simt_program *program, const struct ptx_function *kernel,
                                   struct simt_result *result)
{
    return simt_prepare_kernel(program, kernel, result) ? SIMT_OK : result->status;
}

void simt_initialize_variable(const struct ptx_variable *variable,
                              const uint64_t *variable_addresses, void *bytes)
{
    if (variable->initializer_bytes)
        memcpy(bytes, variable->initializer, variable->initializer_bytes);
    for (size_t i = 0; i < variable->relocation_count; i++) {
        const struct ptx_relocation *relocation = &variable->relocations[i];
        const uint64_t base = relocation->is_function ? get_function_address(relocation->index)
                                                      : variable_addresses[relocation->index];
        const uint64_t value = (base + (uint64_t)relocation->addend) >> relocation->shift;
        memcpy((char *)bytes + relocation->offset, &value, relocation->size);
    }
}
