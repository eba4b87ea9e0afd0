/* Sharing memory and events with another process. */
#pragma once

#include "runtime/core/status.h"

cudaError_t ipc_open_memory(void **pointer, cudaIpcMemHandle_t handle, unsigned flags);
cudaError_t ipc_open_event(cudaEvent_t *event, cudaIpcEventHandle_t handle);
