/* The devices' properties, built from their attributes on first use and read without a lock. */
#pragma once

#include "runtime/core/status.h"

/* Fills the first `size` bytes of `properties`. The ordinal must be valid. */
cudaError_t properties_read(int device, struct cudaDeviceProp *properties, size_t size);

/* Counts the nonzero fields of requested_properties that the device meets. */
cudaError_t properties_score(int device, const struct cudaDeviceProp *requested_properties,
                             int *score);

/* A forked child may query properties, but cannot call the driver. */
void properties_cache_all(void);

/* Requires that no thread reads properties. */
void properties_free_all(void);
