/* Reference-counted objects. A handle is an object's address, validated before each use. */
#pragma once

#include "util/macros.h"

#include <cuda.h>
#include <stdbool.h>
#include <stddef.h>
#include <sys/queue.h>

#define TRY(call)                   \
    do {                            \
        CUresult failure_ = (call); \
        if (failure_)               \
            return failure_;        \
    } while (0)
#define UNLESS(condition, error) ((CUresult)((condition) ? CUDA_SUCCESS : (error)))
#define REQUIRE(condition, error) TRY(UNLESS(condition, error))
#define VALID(condition) REQUIRE(condition, CUDA_ERROR_INVALID_VALUE)
#define ALLOCATED(pointer) REQUIRE(pointer, CUDA_ERROR_OUT_OF_MEMORY)
/* Write to a required and to an optional output parameter. */
#define PUT(out, value) UNLESS((out) && (*(out) = (value), true), CUDA_ERROR_INVALID_VALUE)
#define PUT_OPTIONAL(out, value) ((void)PUT(out, value))

/* The first member of every object. An object is live until it is retired, and stays in memory
   until its last reference is released. */
struct object {
    struct kind *kind;
    CUcontext context;
    unsigned long long id;
    unsigned reference_count;
    bool live;
    TAILQ_ENTRY(object) link;
};

struct kind {
    size_t size;
    void (*retire)(void *object);
    void (*destroy)(void *object);
    bool reuses_handles; /* a new object gets the address of the last destroyed one */
    void *spare;
    TAILQ_HEAD(objects, object) live; /* oldest first */
};

#define KIND(name, type, ...) \
    struct kind name = {      \
        .size = sizeof(type), .live = TAILQ_HEAD_INITIALIZER(name.live), __VA_ARGS__}

/* Visits the live objects of a kind. The body may retire the one that it is given. */
#define FOR_EACH(type, item, kind)                                                             \
    for (type *item = (void *)TAILQ_FIRST(&(kind).live), *next_ = object_get_next(item); item; \
         item = next_, next_ = object_get_next(item))

#define OBJECT_SET(field, value)        \
    do {                                \
        void *previous_ = (field);      \
        (field) = object_retain(value); \
        object_release(previous_);      \
    } while (0)

/* Returns a zeroed object, or NULL. The context, if any, retires it when it is reset. */
void *object_create(struct kind *kind, CUcontext context);
unsigned long long object_allocate_id(void);
bool object_is_live(const void *handle, const struct kind *kind);
/* For tsearch. */
int object_compare_addresses(const void *left, const void *right);
void *object_get_next(void *handle);
/* These accept NULL. */
void *object_retain(void *handle);
void object_release(void *handle);
CUresult object_retire(void *handle);
/* Returns result, and retires the object if result is an error. */
CUresult object_retire_on_error(void *handle, CUresult result);

static inline size_t round_up(size_t size, size_t unit)
{
    return (size + unit - 1) / unit * unit;
}
