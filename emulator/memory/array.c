/* The lifetime of arrays and mipmapped arrays. */
#include "arrays.h"

#include <sys/param.h>

static void retire_array(void *object)
{
    CUarray array = object;
    object_retire(array->block);
    object_release(array->block);
}

KIND(array_kind, struct CUarray_st, .retire = retire_array);

static CUresult allocate_elements(CUarray array)
{
    const CUDA_ARRAY3D_DESCRIPTOR *descriptor = &array->descriptor;
    struct block *block;
    TRY(array_find_format(&array->format, descriptor->Format, descriptor->NumChannels));
    const size_t element_width = array->format.element_width;
    array->extent = (struct extent){
        howmany(descriptor->Width, element_width) * array->format.element_bytes,
        MAX(howmany(descriptor->Height, element_width), 1), MAX(descriptor->Depth, 1)};
    TRY(block_create_variable(&block, "(CUDA array)",
                              array->extent.width * array->extent.height * array->extent.depth,
                              array->object.context));
    return PUT(&array->block, object_retain(block));
}

static CUresult create_object(CUarray *out, const CUDA_ARRAY3D_DESCRIPTOR *descriptor)
{
    TRY(capture_reject_unsafe_call());
    CUarray array = object_create(&array_kind, context_get_current());
    ALLOCATED(array);
    array->descriptor = *descriptor;
    TRY(object_retire_on_error(array, allocate_elements(array)));
    return PUT(out, array);
}

CUresult array_create(CUarray *out, const CUDA_ARRAY3D_DESCRIPTOR *descriptor)
{
    VALID(out);
    TRY(array_check_shape(descriptor, false));
    return create_object(out, descriptor);
}

CUresult array_check(CUarray array)
{
    return UNLESS(object_is_live(array, &array_kind), CUDA_ERROR_INVALID_HANDLE);
}

/* It waits as cuMemFree does. The wait drops the lock. */
static CUresult retire_when_idle(struct object *object)
{
    TRY(capture_reject_unsafe_call());
    object_retain(object);
    const CUresult result = tasks_wait(object->context, STREAM_MODE_NON_BLOCKING);
    object_retire(object);
    object_release(object);
    return result;
}

/* A level belongs to its mipmapped array. */
CUresult array_destroy(CUarray array)
{
    return array->is_level ? CUDA_SUCCESS : retire_when_idle(&array->object);
}

CUresult array_get_2d_descriptor(CUDA_ARRAY_DESCRIPTOR *out, CUarray array)
{
    const CUDA_ARRAY3D_DESCRIPTOR *descriptor = &array->descriptor;
    VALID(!descriptor->Depth);
    return PUT(out, ((CUDA_ARRAY_DESCRIPTOR){descriptor->Width, descriptor->Height,
                                             descriptor->Format, descriptor->NumChannels}));
}

static void retire_mipmap(void *object)
{
    CUmipmappedArray mipmap = object;
    for (unsigned i = 0; i < mipmap->level_count; i++)
        object_retire(mipmap->levels[i]);
}

KIND(mipmap_kind, struct CUmipmappedArray_st, .retire = retire_mipmap);

/* Returns false if descriptor is already that of the last level. */
static bool halve_size(CUDA_ARRAY3D_DESCRIPTOR *descriptor)
{
    const bool halves_depth = descriptor->Depth > 1 && !array_has_layers(descriptor);
    const bool halves_height = descriptor->Height > 1, halves_width = descriptor->Width > 1;
    descriptor->Width >>= halves_width;
    descriptor->Height >>= halves_height;
    descriptor->Depth >>= halves_depth;
    return halves_width || halves_height || halves_depth;
}

static CUresult create_levels(CUmipmappedArray mipmap, CUDA_ARRAY3D_DESCRIPTOR descriptor,
                              unsigned max_level_count)
{
    do {
        TRY(create_object(&mipmap->levels[mipmap->level_count], &descriptor));
        mipmap->levels[mipmap->level_count++]->is_level = true;
    } while (mipmap->level_count < max_level_count && halve_size(&descriptor));
    return CUDA_SUCCESS;
}

/* The limit of 32,768 texels on each axis keeps the levels within SIMT_MAX_TEXTURE_LEVELS. */
CUresult mipmap_create(CUmipmappedArray *out, const CUDA_ARRAY3D_DESCRIPTOR *descriptor,
                       unsigned level_count)
{
    VALID(out);
    TRY(array_check_shape(descriptor, true));
    CUmipmappedArray mipmap = object_create(&mipmap_kind, context_get_current());
    ALLOCATED(mipmap);
    TRY(object_retire_on_error(mipmap, create_levels(mipmap, *descriptor, level_count)));
    return PUT(out, mipmap);
}

CUresult mipmap_check(CUmipmappedArray mipmap)
{
    return UNLESS(object_is_live(mipmap, &mipmap_kind), CUDA_ERROR_INVALID_HANDLE);
}

CUresult mipmap_destroy(CUmipmappedArray mipmap)
{
    return retire_when_idle(&mipmap->object);
}
