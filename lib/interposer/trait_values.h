/* Converts the driver's argument types to the values that traits take. The describe_ and find_
 * functions run before the driver has checked the arguments, so they accept null pointers. */
#pragma once

#include "observe/common/copies.h"

struct resource_request describe_2d_array(const void *output, const CUDA_ARRAY_DESCRIPTOR *array);
struct resource_request describe_3d_array(const void *output, const CUDA_ARRAY3D_DESCRIPTOR *array);
struct launch_shape describe_launch(const CUlaunchConfig *config);

/* Returns the child graph whose ownership the node takes, or null. */
CUgraph find_moved_graph(const CUgraphNodeParams *params);

/* For COPIES_LIST. arguments[0] points to the descriptors. */
struct transfer convert_2d_copy(const void *const arguments[], size_t index);
struct transfer convert_3d_copy(const void *const arguments[], size_t index);
struct transfer convert_3d_batch_item(const void *const arguments[], size_t index);
