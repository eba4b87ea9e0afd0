#include "runtime/api/ipc.h"

#include "runtime/context/context.h"

#include <string.h>

ASSERT_SAME_SIZE(cudaIpcEventHandle_t, CUipcEventHandle);
ASSERT_SAME_SIZE(cudaIpcMemHandle_t, CUipcMemHandle);

cudaError_t ipc_open_memory(void **pointer, cudaIpcMemHandle_t handle, unsigned flags)
{
    CUipcMemHandle copy;
    memcpy(&copy, &handle, sizeof copy);
    TRY(context_ensure());
    return from_driver(driver.cuIpcOpenMemHandle((CUdeviceptr *)pointer, copy, flags));
}

cudaError_t ipc_open_event(cudaEvent_t *event, cudaIpcEventHandle_t handle)
{
    CUipcEventHandle copy;
    memcpy(&copy, &handle, sizeof copy);
    TRY(context_ensure());
    return from_driver(driver.cuIpcOpenEventHandle(event, copy));
}
