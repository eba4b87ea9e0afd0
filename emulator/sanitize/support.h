/* Memory for the checks. A check that went on without its state would pass falsely, so running out
   of it ends the process. */
#pragma once

#include <stddef.h>

/* Zeroed. */
void *sanitizer_allocate(size_t size);
/* Zeroed pages that take memory only once they are written. */
void *sanitizer_map_pages(size_t size);
void sanitizer_require_memory(const void *pointer);

/* Returns the lasting copy of size bytes. Equal bytes give one address. Thread-safe. */
const void *sanitizer_intern(const void *bytes, size_t size);
/* Accepts NULL. */
const char *sanitizer_intern_string(const char *string);
