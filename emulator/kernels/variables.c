/* The .global and .const variables of a program. Each is a block of its exact size. A managed one
   has one instance for its library, and any other has one in each module. */
#include "kernels.h"

#include <stdlib.h>
#include <string.h>

static bool has_storage(const struct ptx_variable *variable)
{
    return variable->is_defined && (variable->space == PTX_GLOBAL || variable->space == PTX_CONST);
}

static CUresult create_set(struct variable_set **out, size_t count)
{
    struct variable_set *set = *out = calloc(1, sizeof *set);
    ALLOCATED(set);
    ALLOCATED(set->addresses = calloc(count + 1, sizeof *set->addresses));
    ALLOCATED(set->blocks = calloc(count + 1, sizeof(struct block *)));
    return PUT(&set->count, count);
}

/* Allocates the managed variables if context is NULL, and otherwise the others. */
static CUresult allocate_variables(struct variable_set *set, const struct ptx_program *program,
                                   CUcontext context)
{
    for (size_t i = 0; i < set->count; i++) {
        const struct ptx_variable *variable = &program->variables[i];
        if (!has_storage(variable) || variable->is_managed != !context)
            continue;
        TRY(block_create_variable(&set->blocks[i], variable->name,
                                  variable->size ? variable->size : 1, context));
        object_retain(set->blocks[i]);
        set->blocks[i]->is_read_only = variable->space == PTX_CONST;
        set->addresses[i] = set->blocks[i]->address;
    }
    for (size_t i = 0; i < set->count; i++)
        if (set->blocks[i])
            simt_initialize_variable(&program->variables[i], set->addresses, set->blocks[i]->bytes);
    return CUDA_SUCCESS;
}

CUresult variables_create_managed(CUlibrary library)
{
    TRY(create_set(&library->managed_variables, library->program->variable_count));
    return allocate_variables(library->managed_variables, library->program, NULL);
}

static bool refers_to_device_variable(const struct ptx_variable *variable,
                                      const struct ptx_program *program)
{
    for (size_t i = 0; i < variable->relocation_count; i++)
        if (!variable->relocations[i].is_function &&
            !program->variables[variable->relocations[i].index].is_managed)
            return true;
    return false;
}

/* A managed variable that points to a device variable gets the address in the first module. */
static void relocate_managed_variables(CUmodule module)
{
    const struct ptx_program *program = module->library->program;
    const struct variable_set *managed = module->library->managed_variables;
    for (size_t i = 0; i < managed->count; i++)
        if (managed->blocks[i] && refers_to_device_variable(&program->variables[i], program))
            simt_initialize_variable(&program->variables[i], module->variables->addresses,
                                     managed->blocks[i]->bytes);
}

CUresult variables_create_in_context(CUmodule module)
{
    const struct variable_set *managed = module->library->managed_variables;
    TRY(create_set(&module->variables, managed->count));
    memcpy(module->variables->addresses, managed->addresses, managed->count * sizeof(uint64_t));
    TRY(allocate_variables(module->variables, module->library->program, module->object.context));
    if (!LIST_NEXT(module, link))
        relocate_managed_variables(module);
    return CUDA_SUCCESS;
}

void variables_retire(struct variable_set *set)
{
    for (size_t i = 0; set && i < set->count; i++) {
        object_retire(set->blocks[i]);
        object_release(set->blocks[i]);
        set->blocks[i] = NULL;
    }
}

void variables_free(struct variable_set *set)
{
    if (!set)
        return;
    free(set->addresses);
    free(set->blocks);
    free(set);
}
