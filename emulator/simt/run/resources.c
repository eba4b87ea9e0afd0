/* The variables that a kernel can reach, and the layout of its shared memory. */
#include "program.h"

#include <stdlib.h>

enum { MIN_DYNAMIC_SHARED_ALIGNMENT_BYTES = 16 };

struct search {
    const struct ptx_program *program;
    bool *is_function_reached, *is_variable_reached;
    uint32_t *stack;
    size_t depth;
    uint64_t local_bytes;
};

static void reach_function(struct search *search, uint32_t index)
{
    if (!search->is_function_reached[index] && search->program->functions[index].is_defined) {
        search->is_function_reached[index] = true;
        search->stack[search->depth++] = index;
    }
}

static void reach_if_callable(struct search *search, bool is_function, uint32_t index)
{
    if (is_function && !search->program->functions[index].is_kernel)
        reach_function(search, index);
}

/* An indirect call can reach any function whose address the program takes. */
static void reach_indirect_callees(struct search *search)
{
    const struct ptx_program *program = search->program;
    for (uint32_t i = 0; i < program->function_count; i++) {
        const struct ptx_definition *definition = program->functions[i].definition;
        for (size_t k = 0; definition && k < definition->reference_count; k++)
            if (!definition->references[k].is_call)
                reach_if_callable(search, definition->references[k].is_function,
                                  definition->references[k].index);
    }
    for (uint32_t i = 0; i < program->variable_count; i++) {
        const struct ptx_variable *variable = &program->variables[i];
        for (size_t k = 0; k < variable->relocation_count; k++)
            reach_if_callable(search, variable->relocations[k].is_function,
                              variable->relocations[k].index);
    }
}

static void search_references(struct search *search)
{
    for (bool has_indirect_call = false; search->depth;) {
        const struct ptx_definition *definition =
            search->program->functions[search->stack[--search->depth]].definition;
        search->local_bytes += definition->local_bytes;
        for (size_t k = 0; k < definition->reference_count; k++) {
            const struct ptx_reference reference = definition->references[k];
            reach_if_callable(search, reference.is_function, reference.index);
            if (!reference.is_function)
                search->is_variable_reached[reference.index] = true;
        }
        if (definition->has_indirect_call && !has_indirect_call)
            reach_indirect_callees(search);
        has_indirect_call |= definition->has_indirect_call;
    }
}

static void lay_out_variables(const struct search *search, struct simt_kernel *kernel)
{
    uint64_t end = RESERVED_SHARED_BYTES, dynamic_alignment = MIN_DYNAMIC_SHARED_ALIGNMENT_BYTES;
    for (uint32_t i = 0; i < search->program->variable_count; i++) {
        const struct ptx_variable *variable = &search->program->variables[i];
        if (variable->space == PTX_CONST)
            kernel->resources.const_bytes += variable->size;
        if (variable->space != PTX_SHARED || !search->is_variable_reached[i])
            continue;
        if (variable->is_defined) {
            end = ptx_align_up(end, variable->alignment);
            kernel->shared_variables[kernel->shared_variable_count++] =
                (struct shared_variable){i, end};
            end += variable->size;
        } else if (dynamic_alignment < variable->alignment) {
            dynamic_alignment = variable->alignment;
        }
    }
    kernel->resources.shared_bytes = end - RESERVED_SHARED_BYTES;
    kernel->resources.local_bytes = search->local_bytes;
    kernel->dynamic_shared_address = ptx_align_up(end, dynamic_alignment);
}

struct simt_kernel *simt_analyze_kernel(const struct ptx_program *program, uint32_t function_index)
{
    const size_t function_count = program->function_count;
    uint32_t *stack =
        calloc(1, function_count * (sizeof *stack + sizeof(bool)) + program->variable_count);
    if (!stack)
        return NULL;
    bool *flags = (bool *)(stack + function_count);
    struct search search = {program, flags, flags + function_count, stack, 0, 0};
    reach_function(&search, function_index);
    search_references(&search);
    size_t reached_count = 0;
    for (uint32_t i = 0; i < program->variable_count; i++)
        reached_count += search.is_variable_reached[i];
    struct simt_kernel *kernel =
        calloc(1, sizeof *kernel + reached_count * sizeof *kernel->shared_variables);
    if (kernel)
        lay_out_variables(&search, kernel);
    free(stack);
    return kernel;
}

static int compare_indices(const void *key, const void *item)
{
    const uint32_t left = *(const uint32_t *)key,
                   right = ((const struct shared_variable *)item)->index;
    return (left > right) - (left < right);
}

/* An .extern array that nothing defines is the dynamic shared memory. */
uint64_t simt_get_shared_address(const struct simt_kernel *kernel, uint32_t variable_index)
{
    const struct shared_variable *variable =
        bsearch(&variable_index, kernel->shared_variables, kernel->shared_variable_count,
                sizeof *variable, compare_indices);
    return variable ? variable->address : kernel->dynamic_shared_address;
}
