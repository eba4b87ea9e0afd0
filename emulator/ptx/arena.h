/* Memory that is freed all at once, and arrays and name tables that grow in it. */
#pragma once

#include <setjmp.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

enum { ARENA_EXHAUSTED = 2 };

struct arena {
    struct arena_block *blocks;
    jmp_buf *on_failure; /* receives ARENA_EXHAUSTED */
};

/* Zeroed, and aligned as by malloc. */
void *arena_allocate(struct arena *arena, size_t count, size_t item_size);
void *arena_copy(struct arena *arena, const void *items, size_t count, size_t item_size);
void arena_free(struct arena *arena);

#define ARENA_NEW(arena, type, count) ((type *)arena_allocate(arena, count, sizeof(type)))

#define ARRAY(type)             \
    struct {                    \
        type *items;            \
        size_t count, capacity; \
    }

void *arena_grow_array(struct arena *arena, void *items, size_t *capacity, size_t count,
                       size_t item_size);

#define ARRAY_RESERVE(arena, array, total)                                                         \
    (!(array).items || (total) > (array).capacity                                                  \
         ? (void)((array).items = arena_grow_array(arena, (array).items, &(array).capacity, total, \
                                                   sizeof *(array).items))                         \
         : (void)0)

/* Returns the new last item. Pointers to the others become stale. */
#define ARRAY_APPEND(arena, array) \
    (ARRAY_RESERVE(arena, array, (array).count + 1), &(array).items[(array).count++])

/* Part of a text, with no terminating NUL. */
struct span {
    const char *start;
    size_t length;
};

#define SPAN_ARGUMENTS(span) (int)((span).length < 200 ? (span).length : 200), (span).start

static inline struct span span_from_string(const char *string)
{
    return (struct span){string, strlen(string)};
}

static inline bool span_equals_span(struct span left, struct span right)
{
    return left.length == right.length && memcmp(left.start, right.start, left.length) == 0;
}

static inline bool span_equals(struct span span, const char *string)
{
    return span_equals_span(span, span_from_string(string));
}

const char *arena_copy_span(struct arena *arena, struct span span);

/* Maps names to nonzero values. The text of a name must outlive the table. */
struct name_table {
    struct name_entry *entries;
    size_t count, capacity;
};

/* Returns 0 if name is absent. */
uint32_t name_table_find(const struct name_table *table, struct span name);
void name_table_put(struct arena *arena, struct name_table *table, struct span name,
                    uint32_t value);
