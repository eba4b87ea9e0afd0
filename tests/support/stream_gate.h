/* A gate is a host function that blocks a stream until the gate opens. */
#pragma once

#include <cuda_runtime_api.h>
#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The gate times out after 2 s, so that a call which waits for `stream` makes gate_is_closed false
 * instead of hanging. */
struct gate *gate_close(cudaStream_t stream);

/* Times out after 30 ms, for calls that are expected to wait. */
struct gate *gate_close_briefly(cudaStream_t stream);

bool gate_is_closed(const struct gate *gate);
void gate_open(struct gate *gate);

#ifdef __cplusplus
}
#endif
