/* 1D, 2D and 3D copies and memsets, between any two kinds of memory. */
#include "model.h"

#include <string.h>

#if OPENCUDART_MAJOR == 12
#define FAILED_INDEX &(size_t){0},
#else
#define FAILED_INDEX
#endif

/* The location and layout of a 3D region within a block. */
struct endpoint {
    struct block *block;
    size_t offset, pitch, rows;
    struct cudaPos position;
};

struct copy {
    struct endpoint to, from;
    int dimensions;
    struct cudaExtent extent;
};

/* Returns an extent of at most `size` bytes. random_endpoint uses the rest of a block as
 * padding. */
static struct cudaExtent random_extent(size_t size, int dimensions)
{
    const size_t depth = dimensions > 2 ? 1 + random_below(5) : 1;
    const size_t layer = size / depth;
    if (dimensions == 1 || layer < 16)
        return (struct cudaExtent){size, 1, 1};
    const size_t width = 1 + layer / 2048 + random_size(layer / 2) / 2;
    return (struct cudaExtent){width, layer / width, depth};
}

static struct endpoint random_endpoint(struct block *block, struct cudaExtent extent,
                                       int dimensions)
{
    struct endpoint endpoint = {block, 0, extent.width, extent.height, {0, 0, 0}};
    if (dimensions > 1 && random_below(4))
        endpoint.pitch +=
            random_below(block->size / (endpoint.rows * extent.depth) - endpoint.pitch + 1);
    if (dimensions > 2 && random_below(4))
        endpoint.rows +=
            random_below(block->size / (endpoint.pitch * extent.depth) - endpoint.rows + 1);
    const size_t layers = block->size / (endpoint.pitch * endpoint.rows);
    if (dimensions > 2)
        endpoint.position = (struct cudaPos){random_below(endpoint.pitch - extent.width + 1),
                                             random_below(endpoint.rows - extent.height + 1),
                                             random_below(layers - extent.depth + 1)};
    endpoint.offset = random_below(
        block->size - endpoint.pitch * endpoint.rows * (endpoint.position.z + extent.depth) + 1);
    return endpoint;
}

static char *get_address(const struct endpoint *endpoint)
{
    return endpoint->block->start + endpoint->offset;
}

static struct cudaPitchedPtr get_pitched_pointer(const struct endpoint *endpoint)
{
    return (struct cudaPitchedPtr){get_address(endpoint), endpoint->pitch, endpoint->pitch,
                                   endpoint->rows};
}

static char *get_shadow_row(const struct endpoint *endpoint, struct cudaExtent extent, size_t row)
{
    const size_t y = endpoint->position.y + row % extent.height;
    const size_t z = endpoint->position.z + row / extent.height;
    return endpoint->block->shadow + endpoint->offset + (z * endpoint->rows + y) * endpoint->pitch +
           endpoint->position.x;
}

static size_t get_span_bytes(const struct endpoint *endpoint, struct cudaExtent extent)
{
    const char *last = get_shadow_row(endpoint, extent, extent.height * extent.depth - 1);
    return (size_t)(last - endpoint->block->shadow) + extent.width - endpoint->offset;
}

static enum cudaMemcpyKind pick_copy_kind(const struct copy *c)
{
    const int kind = 2 * (c->from.block->memory == DEVICE) + (c->to.block->memory == DEVICE);
    return random_below(3) ? (enum cudaMemcpyKind)kind : cudaMemcpyDefault;
}

/* Calls `function`, or its Async variant if `stream` is not NULL. */
#define IN_STREAM(stream, function, ...) \
    ((stream) ? function##Async(__VA_ARGS__, (stream)->handle) : function(__VA_ARGS__))

static void submit_copy(const struct copy *c, const struct stream *stream)
{
    const enum cudaMemcpyKind kind = pick_copy_kind(c);
    const struct cudaMemcpy3DParms parameters = {NULL,
                                                 c->from.position,
                                                 get_pitched_pointer(&c->from),
                                                 NULL,
                                                 c->to.position,
                                                 get_pitched_pointer(&c->to),
                                                 c->extent,
                                                 kind};
    if (c->dimensions == 1)
        ASSERT_RUNTIME_SUCCESS(IN_STREAM(stream, cudaMemcpy, get_address(&c->to),
                                         get_address(&c->from), c->extent.width, kind));
    else if (c->dimensions == 2)
        ASSERT_RUNTIME_SUCCESS(IN_STREAM(stream, cudaMemcpy2D, get_address(&c->to), c->to.pitch,
                                         get_address(&c->from), c->from.pitch, c->extent.width,
                                         c->extent.height, kind));
    else
        ASSERT_RUNTIME_SUCCESS(IN_STREAM(stream, cudaMemcpy3D, &parameters));
}

static struct copy apply_copy_to_model(struct block *to, struct block *from, size_t size,
                                       int dimensions)
{
    const struct cudaExtent extent = random_extent(size, dimensions);
    struct copy c = {random_endpoint(to, extent, dimensions), .dimensions = dimensions,
                     .extent = extent};
    c.from = random_endpoint(from, extent, dimensions);
    for (size_t row = 0; row < extent.height * extent.depth; row++)
        memcpy(get_shadow_row(&c.to, extent, row), get_shadow_row(&c.from, extent, row),
               extent.width);
    return c;
}

/* NULL selects the synchronous function, which uses the legacy stream. */
static struct stream *pick_ordered_stream(struct block *to, struct block *from)
{
    struct stream *stream = random_below(3) ? stream_pick_any() : NULL;
    stream_acquire_block(stream ? stream : stream_get(0), to);
    stream_acquire_block(stream ? stream : stream_get(0), from);
    return stream;
}

/* On return, a copy must have written a pageable destination and finished reading a pageable
 * source. */
static void copy_and_check(struct block *to, struct block *from, size_t size, int dimensions)
{
    const struct copy c = apply_copy_to_model(to, from, size, dimensions);
    struct stream *stream = pick_ordered_stream(to, from);
    const unsigned long events = paths_events_recorded();
    submit_copy(&c, stream);
    paths_count((to->memory == DEVICE ? STAGED_UP : STAGED_DOWN) + dimensions - 1,
                paths_events_recorded() > events + 1);
    if (to->memory != DEVICE && from->memory != DEVICE)
        stream_synchronize(stream ? stream : stream_get(0));
    if (to->memory == PAGEABLE)
        ASSERT_MEMORY_EQUAL(get_address(&c.to), to->shadow + c.to.offset,
                            get_span_bytes(&c.to, c.extent));
    if (from->memory == PAGEABLE)
        block_write(from, c.from.offset, get_span_bytes(&c.from, c.extent));
}

static size_t random_copy_size(const struct block *one, const struct block *other)
{
    return random_size(one->size < other->size ? one->size : other->size);
}

static bool is_local(const struct block *block)
{
    return block->context_index == NO_CONTEXT || block->context_index == self->context_index;
}

void copy_random_blocks(void)
{
    struct block *to = block_pick_any(), *from = block_pick_any();
    const int dimensions = is_local(to) && is_local(from) ? 1 + (int)random_below(3) : 1;
    if (to != from)
        copy_and_check(to, from, random_copy_size(to, from), dimensions);
}

/* Sizes range from just below the staging threshold to above the size at which an upload always
 * blocks. */
void copy_large_blocks(void)
{
    struct block *endpoints[] = {block_get_large(PAGEABLE), block_get_large(DEVICE)};
    for (int i = 0; i < 3; i++) {
        const size_t is_upload = random_below(2),
                     size = (320 << 10) + random_below(random_below(3) ? 3700 << 10 : MIB);
        copy_and_check(endpoints[is_upload], endpoints[!is_upload], size, 1 + (int)random_below(3));
    }
}

/* A large copy and a small one. The legacy stream does not accept batches. */
void copy_batch(void)
{
    struct block *endpoints[] = {block_get_large(PAGEABLE), block_get_large(DEVICE)};
    struct block *to = endpoints[random_below(2)], *from = endpoints[to == endpoints[0]];
    struct stream *stream = stream_get(1 + random_below(STREAM_COUNT - 1));
    struct cudaMemcpyAttributes attributes = {.srcAccessOrder = cudaMemcpySrcAccessOrderStream};
    const size_t size = 3 * MIB + random_below(MIB / 2);
    size_t sizes[] = {size, random_size(MIB / 2)};
    void *targets[] = {to->start, to->start + size}, *sources[] = {from->start, from->start + size};
    memcpy(to->shadow, from->shadow, sizes[0] + sizes[1]);
    stream_acquire_block(stream, endpoints[1]);
    const unsigned long events = paths_events_recorded();
    ASSERT_RUNTIME_SUCCESS(cudaMemcpyBatchAsync(targets, (void *)sources, sizes, 2, &attributes,
                                                &(size_t){0}, 1, FAILED_INDEX stream->handle));
    paths_count(STAGED_BATCH, paths_events_recorded() > events + 2);
    stream_synchronize(stream);
    block_verify(to);
}

void copy_to_peer(void)
{
    struct block *to = block_pick_any(), *from = block_pick_any();
    if (to == from || to->memory != DEVICE || from->memory != DEVICE ||
        to->context_index == USER_CONTEXT || from->context_index == USER_CONTEXT)
        return;
    const struct copy c = apply_copy_to_model(to, from, random_copy_size(to, from), 1);
    const struct stream *stream = pick_ordered_stream(to, from);
    ASSERT_RUNTIME_SUCCESS(IN_STREAM(stream, cudaMemcpyPeer, get_address(&c.to), to->context_index,
                                     get_address(&c.from), from->context_index, c.extent.width));
}

void fill_block(void)
{
    struct block *block = block_pick_on_current_device();
    const int dimensions = 1 + (int)random_below(3), value = (int)random_below(1024);
    const struct cudaExtent extent = random_extent(random_size(block->size), dimensions);
    struct endpoint endpoint = random_endpoint(block, extent, dimensions);
    const struct stream *stream = pick_ordered_stream(block, block);
    endpoint.position = (struct cudaPos){0, 0, 0};
    for (size_t row = 0; row < extent.height * extent.depth; row++)
        memset(get_shadow_row(&endpoint, extent, row), value, extent.width);
    if (dimensions == 1)
        ASSERT_RUNTIME_SUCCESS(
            IN_STREAM(stream, cudaMemset, get_address(&endpoint), value, extent.width));
    else if (dimensions == 2)
        ASSERT_RUNTIME_SUCCESS(IN_STREAM(stream, cudaMemset2D, get_address(&endpoint),
                                         endpoint.pitch, value, extent.width, extent.height));
    else
        ASSERT_RUNTIME_SUCCESS(
            IN_STREAM(stream, cudaMemset3D, get_pitched_pointer(&endpoint), value, extent));
}
