/* Splits a range of bytes between the caller and the thread pool. */
#pragma once

#include <stddef.h>

/* Calls function on each chunk_size bytes. */
void parallel_for(void (*function)(char *start, size_t size), char *start, size_t size,
                  size_t chunk_size);
