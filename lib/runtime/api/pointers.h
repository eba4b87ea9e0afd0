/* Pointer attributes. */
#pragma once

#include "runtime/core/status.h"

cudaError_t pointer_get_attributes(struct cudaPointerAttributes *attributes, const void *pointer);
