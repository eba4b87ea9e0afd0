/* Converts the runtime's argument types to the values that traits take. The pure functions run
 * before the call has checked its arguments, so they accept null pointers. */
#pragma once

#include "observe/common/copies.h"
#include "runtime/core/status.h"

#define PURE __attribute__((pure))
#define EXTENT(extent) (extent).width, (extent).height, (extent).depth

/* Counts the elements of the first mipmap level. The driver does not report its padding. */
PURE size_t get_array_bytes(const struct cudaChannelFormatDesc *desc, size_t width, size_t height,
                            size_t depth);
PURE const size_t *get_pitch_address(const struct cudaPitchedPtr *pointer);

PURE struct launch_shape get_launch_shape(dim3 grid, dim3 block, size_t shared_bytes);
PURE struct launch_shape get_config_shape(const cudaLaunchConfig_t *config);
PURE struct launch_shape get_node_shape(const struct cudaKernelNodeParams *params);
PURE const void *get_node_kernel(const struct cudaKernelNodeParams *params);

/* Returns the child graph whose ownership the node takes, or null. */
PURE cudaGraph_t get_moved_graph(const struct cudaGraphNodeParams *params);

/* For COPIES_LIST. arguments[0] points to the parameter structs. */
struct transfer get_3d_transfer(const void *const arguments[], size_t index);
struct transfer get_3d_peer_transfer(const void *const arguments[], size_t index);
struct transfer get_3d_batch_transfer(const void *const arguments[], size_t index);
