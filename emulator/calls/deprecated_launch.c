/* cuLaunchGrid and its relatives, which store a launch's block size and arguments in the function.
 */
#include "calls.h"

#include <stdlib.h>
#include <string.h>

CUresult deprecated_prepare_function(CUfunction function)
{
    TRY(function_check(function));
    if (!function->deprecated_state)
        ALLOCATED(function->deprecated_state = calloc(1, sizeof *function->deprecated_state));
    return CUDA_SUCCESS;
}

CUresult deprecated_set_block_size(CUfunction function, int x, int y, int z)
{
    VALID(x > 0 && y > 0 && z > 0);
    memcpy(function->deprecated_state->block_size, (int[]){x, y, z}, sizeof(int[3]));
    return CUDA_SUCCESS;
}

CUresult deprecated_set_parameter_size(CUfunction function, unsigned size)
{
    VALID(size <= MAX_PARAMETER_BYTES);
    return PUT(&function->deprecated_state->parameter_bytes, size);
}

CUresult deprecated_set_argument(CUfunction function, int offset, const void *value, size_t size)
{
    VALID(value && is_within((size_t)offset, size, MAX_PARAMETER_BYTES));
    memcpy(function->deprecated_state->parameters + offset, value, size);
    return CUDA_SUCCESS;
}

CUresult deprecated_launch_grid(CUfunction function, int width, int height, CUstream stream)
{
    struct deprecated_launch_state *state = function->deprecated_state;
    const int *block = state->block_size;
    const CUlaunchConfig config = {(unsigned)width,     (unsigned)height,   1,
                                   (unsigned)block[0],  (unsigned)block[1], (unsigned)block[2],
                                   state->shared_bytes, .hStream = stream};
    void *extra[] = {CU_LAUNCH_PARAM_BUFFER_POINTER, state->parameters, CU_LAUNCH_PARAM_BUFFER_SIZE,
                     &state->parameter_bytes, CU_LAUNCH_PARAM_END};
    return launch_kernel(&config, function, NULL, extra);
}
