#include "fastpath/staging/batch.h"

#include "fastpath/staging/staging.h"

#include <stdlib.h>
#include <string.h>

static void *get_items(const struct batch *batch)
{
    return batch->operations ? (void *)batch->operations : batch->sizes;
}

static bool duplicate_items(struct batch *batch)
{
    const size_t item_size = batch->operations ? sizeof *batch->operations : sizeof *batch->sizes;
    void *items = calloc(batch->count, item_size);
    if (!items)
        return false;
    memcpy(items, get_items(batch), batch->count * item_size);
    if (batch->operations)
        batch->operations = items;
    else
        batch->sizes = items;
    return true;
}

struct batch batch_shrink_staged_items(const struct batch *original, CUstream stream)
{
    struct batch shrunk = *original;
    for (size_t index = 0; index < batch_get_count(original); index++) {
        const union copy_descriptor item = describe_batch_item(original, index);
        if (!staging_accepts_batch_item(&item, stream))
            continue;
        /* A batch never waits for its stream. */
        if (get_items(&shrunk) == get_items(original) &&
            !(staging_is_stream_idle(stream) && duplicate_items(&shrunk)))
            break;
        if (shrunk.operations)
            shrunk.operations[index].extent = (CUextent3D){1, 1, 1};
        else
            shrunk.sizes[index] = 1;
    }
    return shrunk;
}

static CUresult copy_item(const union copy_descriptor *item, CUstream stream)
{
    CUresult result;
    if (staging_try_copy(item, stream, false, &result))
        return result;
    if (extent_get_size(item->extent) == item->extent.width)
        return driver_direct.cuMemcpyAsync(item->dst.device, item->src.device, item->extent.width,
                                           stream);
    return driver_direct.cuMemcpy3DAsync(&item->local, stream);
}

CUresult batch_copy_staged_items(const struct batch *original, const struct batch *shrunk,
                                 CUstream stream, CUresult result)
{
    if (get_items(shrunk) == get_items(original))
        return result;
    for (size_t index = 0; !result && index < original->count; index++) {
        const union copy_descriptor item = describe_batch_item(original, index);
        if (describe_batch_item(shrunk, index).extent.width != item.extent.width)
            result = copy_item(&item, stream);
    }
    free(get_items(shrunk));
    return result;
}
