/* The types and constants of the runtime API. Both majors see every enumerator; the structs that
 * differ between them are in parts/layouts.h. */
#include "parts/base.h"

#ifdef OPENCUDART_DEVICE_COMPILER
#pragma GCC system_header
#include_next <driver_types.h>

#elif !defined(__DRIVER_TYPES_H__)
#define __DRIVER_TYPES_H__
#define OPENCUDART_DRIVER_TYPES_H

#include <limits.h>
#include <stddef.h>

#include "vector_types.h"

#define CUDART_CB

typedef enum cudaError {
#define OPENCUDART_ERROR(name, value) name = value,
#include "parts/errors.def"
#undef OPENCUDART_ERROR
} cudaError_t;

/* Each part builds on those above it. */
#include "parts/handles.h"
#include "parts/device_attributes.h"
#include "parts/device_settings.h"
#include "parts/context_types.h"
#include "parts/memory_types.h"
#include "parts/copy_types.h"
#include "parts/array_types.h"
#include "parts/stream_types.h"
#include "parts/kernel_types.h"
#include "parts/launch_types.h"
#include "parts/external_types.h"
#include "parts/graph_types.h"
#include "parts/node_types.h"
#include "parts/layouts.h"

#endif
