/* Maps return addresses to functions. For reports: it is not thread-safe. */
#pragma once

#include <stdint.h>

struct code_location {
    const char *module;   /* A path, or null if the code is no longer loaded. */
    uintptr_t offset;     /* As addr2line takes it. */
    const char *function; /* Demangled. */
    char symbol[1024];    /* "??" if unknown. */
};

/* Never returns null. The result is cached. */
const struct code_location *symbolizer_locate(const void *return_address);
