/* Validates a launch as the driver does, and copies its arguments. */
#include "kernels.h"

#include <stdlib.h>
#include <string.h>

static void destroy(void *object)
{
    struct launch *launch = object;
    free(launch->arguments);
    free(launch->parameters);
    free(launch->attributes);
    object_release(launch->function);
}

static KIND(launch_kind, struct launch, .destroy = destroy);

static CUresult check_size(const uint32_t size[3], CUdevice_attribute x_limit)
{
    for (unsigned i = 0; i < 3; i++)
        VALID(size[i] && size[i] <= (uint32_t)device_get_fixed_attribute(x_limit + i));
    return CUDA_SUCCESS;
}

static int count_threads(const struct launch *launch)
{
    return (int)(launch->block_size[0] * launch->block_size[1] * launch->block_size[2]);
}

static CUresult check_shape(const struct launch *launch)
{
    CUfunction function = launch->function;
    const uint32_t *required = function->kernel->entry->required_block_size;
    TRY(check_size(launch->grid_size, CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_X));
    TRY(check_size(launch->block_size, CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_X));
    VALID(count_threads(launch) <=
          function_get_value(function, CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK));
    for (int i = 0; i < 3 && required[0]; i++)
        VALID(launch->block_size[i] == (required[i] ? required[i] : 1));
    VALID((int64_t)launch->shared_bytes <=
          function_get_value(function, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES));
    return CUDA_SUCCESS;
}

static CUresult allocate_parameters(struct launch *launch, const struct ptx_function *entry)
{
    if (!entry->parameter_count)
        return CUDA_SUCCESS;
    ALLOCATED(launch->parameters = calloc(1, entry->parameter_bytes + 1));
    ALLOCATED(launch->arguments = calloc(entry->parameter_count, sizeof *launch->arguments));
    for (size_t i = 0; i < entry->parameter_count; i++)
        launch->arguments[i] = launch->parameters + entry->parameters[i].offset;
    return CUDA_SUCCESS;
}

static CUresult copy_arguments(struct launch *launch, const struct ptx_function *entry,
                               void **arguments)
{
    for (size_t i = 0; i < entry->parameter_count; i++) {
        VALID(arguments && arguments[i]);
        memcpy(launch->arguments[i], arguments[i], entry->parameters[i].size);
    }
    return CUDA_SUCCESS;
}

static CUresult copy_argument_buffer(struct launch *launch, const struct ptx_function *entry,
                                     void **extra)
{
    const void *buffer = NULL;
    const size_t *size = NULL;
    for (; extra[0] != CU_LAUNCH_PARAM_END; extra += 2) {
        VALID(extra[0] == CU_LAUNCH_PARAM_BUFFER_POINTER ||
              extra[0] == CU_LAUNCH_PARAM_BUFFER_SIZE);
        if (extra[0] == CU_LAUNCH_PARAM_BUFFER_POINTER)
            buffer = extra[1];
        else
            size = extra[1];
    }
    if (!entry->parameter_count)
        return CUDA_SUCCESS;
    VALID(buffer && size && *size);
    REQUIRE(*size <= entry->parameter_bytes, CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES);
    memcpy(launch->parameters, buffer, *size);
    return CUDA_SUCCESS;
}

static CUresult copy_attributes(struct launch *launch, const CUlaunchConfig *config)
{
    if (!config->numAttrs)
        return CUDA_SUCCESS;
    VALID(config->attrs);
    ALLOCATED(launch->attributes = calloc(config->numAttrs, sizeof *config->attrs));
    memcpy(launch->attributes, config->attrs, config->numAttrs * sizeof *config->attrs);
    return PUT(&launch->attribute_count, config->numAttrs);
}

static CUresult initialize_launch(struct launch *launch, const CUlaunchConfig *config,
                                  void **arguments, void **extra)
{
    const struct ptx_function *entry = launch->function->kernel->entry;
    VALID(!arguments || !extra);
    TRY(check_shape(launch));
    TRY(copy_attributes(launch, config));
    TRY(allocate_parameters(launch, entry));
    return extra ? copy_argument_buffer(launch, entry, extra)
                 : copy_arguments(launch, entry, arguments);
}

CUresult launch_create(struct launch **out, CUfunction function, const CUlaunchConfig *config,
                       void **arguments, void **extra)
{
    struct launch *launch = object_create(&launch_kind, NULL);
    ALLOCATED(launch);
    *launch = (struct launch){launch->object,
                              object_retain(function),
                              {config->gridDimX, config->gridDimY, config->gridDimZ},
                              {config->blockDimX, config->blockDimY, config->blockDimZ},
                              .shared_bytes = config->sharedMemBytes};
    const CUresult result = initialize_launch(launch, config, arguments, extra);
    *out = result ? NULL : object_retain(launch);
    object_retire(launch);
    return result;
}

CUresult launch_copy_with_attributes(struct launch **out, const struct launch *launch,
                                     CUlaunchAttribute *attributes, unsigned attribute_count)
{
    const uint32_t *grid = launch->grid_size, *block = launch->block_size;
    const CUlaunchConfig config = {
        grid[0], grid[1],    grid[2],        block[0], block[1], block[2], launch->shared_bytes,
        NULL,    attributes, attribute_count};
    return launch_create(out, launch->function, &config, launch->arguments, NULL);
}

bool launch_is_cooperative(const struct launch *launch)
{
    for (unsigned i = 0; i < launch->attribute_count; i++)
        if (launch->attributes[i].id == CU_LAUNCH_ATTRIBUTE_COOPERATIVE &&
            launch->attributes[i].value.cooperative)
            return true;
    return false;
}

int launch_count_resident_blocks(const struct launch *launch)
{
    return occupancy_count_blocks(launch->function, count_threads(launch), launch->shared_bytes) *
           device_get_fixed_attribute(CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT);
}
