/* Object lifetime, and the set of handles that are valid. */
#include "object.h"

#include <search.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

static void *handles;

int object_compare_addresses(const void *left, const void *right)
{
    return ((uintptr_t)left > (uintptr_t)right) - ((uintptr_t)left < (uintptr_t)right);
}

unsigned long long object_allocate_id(void)
{
    static unsigned long long last;
    return ++last;
}

static struct object *allocate_object(struct kind *kind)
{
    void *spare = kind->spare;
    kind->spare = NULL;
    return spare ? memset(spare, 0, kind->size) : calloc(1, kind->size);
}

static void free_object(struct object *object)
{
    struct kind *kind = object->kind;
    free(kind->reuses_handles ? kind->spare : object);
    if (kind->reuses_handles)
        kind->spare = object;
}

void *object_create(struct kind *kind, CUcontext context)
{
    struct object *object = allocate_object(kind);
    if (!object || !tsearch(object, &handles, object_compare_addresses)) {
        free(object);
        return NULL;
    }
    *object = (struct object){.kind = kind,
                              .context = object_retain(context),
                              .id = object_allocate_id(),
                              .reference_count = 1,
                              .live = true};
    TAILQ_INSERT_TAIL(&kind->live, object, link);
    return object;
}

bool object_is_live(const void *handle, const struct kind *kind)
{
    const struct object *object = handle;
    return object && tfind(object, &handles, object_compare_addresses) && object->kind == kind;
}

void *object_get_next(void *handle)
{
    const struct object *object = handle;
    return object ? TAILQ_NEXT(object, link) : NULL;
}

void *object_retain(void *handle)
{
    struct object *object = handle;
    if (object)
        object->reference_count++;
    return object;
}

void object_release(void *handle)
{
    struct object *object = handle;
    while (object && --object->reference_count == 0) {
        struct object *context = (struct object *)object->context;
        if (object->kind->destroy)
            object->kind->destroy(object);
        free_object(object);
        object = context;
    }
}

CUresult object_retire(void *handle)
{
    struct object *object = handle;
    if (!object || !object->live)
        return CUDA_SUCCESS;
    object->live = false;
    tdelete(object, &handles, object_compare_addresses);
    TAILQ_REMOVE(&object->kind->live, object, link);
    if (object->kind->retire)
        object->kind->retire(object);
    object_release(object);
    return CUDA_SUCCESS;
}

CUresult object_retire_on_error(void *handle, CUresult result)
{
    if (result)
        object_retire(handle);
    return result;
}
