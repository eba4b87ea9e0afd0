/* The OPENCUDART_* environment variables, for the libraries, the emulator and the launcher. Each
 * binary has its own copy. A variable that is empty or all whitespace counts as unset. */
#pragma once

#include "util/suppressions.h"

#include <stdbool.h>
#include <stddef.h>

enum {
    OPTION_AUTOMATIC = -1,
    OPTION_DEFAULT_DEVICE_COUNT = 2,
    /* The emulator keeps a set of devices in 64 bits, one of which is the host's. */
    OPTION_MAX_DEVICE_COUNT = 63,
};

enum sanitize_check { SANITIZE_RACE = 1, SANITIZE_UNINIT = 2, SANITIZE_STREAM = 4 };

/* A kind is a type here, and a parse_KIND function in options.c. */
typedef unsigned option_CHECKS; /* enum sanitize_check */
typedef int option_DEVICE_COUNT;
typedef int option_NUMBER;
typedef enum { RUNTIME_OPENCUDART, RUNTIME_NVIDIA } option_RUNTIME;
typedef size_t option_SIZE;
typedef const struct suppression *option_SUPPRESSIONS;
typedef bool option_SWITCH;
typedef const char *option_TEXT;
typedef int option_VERSION; /* 1000 * major + 10 * minor */

struct options {
#define OPTION(member, variable, kind, ...) option_##kind member;
#include "util/options.def"
#undef OPTION
    /* Whether the environment gave the value. */
    struct {
#define OPTION(member, ...) bool member;
#include "util/options.def"
#undef OPTION
    } is_set;
};

/* Holds the defaults until options_read has been called. */
extern struct options options;

/* Fills `options` on the first call. Returns false if a value is invalid, and logs that once. */
bool options_read(void);

static inline bool options_has_observer(void)
{
    return options.trace || options.stats || options.leaks || options.fail || options.explain;
}

/* Frees the text values, before this code is unloaded. */
void options_free(void);

static inline const struct options *options_get(void)
{
    options_read();
    return &options;
}
