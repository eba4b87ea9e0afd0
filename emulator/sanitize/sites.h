/* The instructions that reports name. Sites outlive their modules. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum site_kind { SITE_READ, SITE_WRITE, SITE_ATOMIC, SITE_FREE, SITE_SYNCHRONIZATION };

/* Interned, so it has no padding. */
struct source_location {
    const char *file; /* NULL without -lineinfo */
    const char *function;
    uint64_t line; /* in the PTX if there is no file */
};

struct site {
    const struct source_location *location; /* NULL if unknown, or not in a kernel */
    uint32_t kind;
    uint32_t is_strong; /* volatile, relaxed, acquire, release or atomic, in any scope */
};

/* An enum site_kind is also the index of the site of that kind that has no location. */
typedef uint16_t site_index;

/* Both are thread-safe. */
site_index site_register(const struct site *site);
const struct site *site_get(site_index index);
