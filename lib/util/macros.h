/* Macros and inline helpers that every layer uses. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#define LIKELY(condition) __builtin_expect(!!(condition), 1)
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

/* Whether [first, first + count) lies in [0, total), without overflow. */
static inline bool is_within(size_t first, size_t count, size_t total)
{
    return first <= total && count <= total - first;
}
