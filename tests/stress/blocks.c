/* Allocating, checking and freeing blocks of every kind of memory. */
#include "model.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { PAGE_BYTES = 64 << 10, HUGE_PAGE_BYTES = 2 * MIB, LARGE_PINNED_BYTES = 64 * MIB };

/* Returns 0 for memory unknown to the driver. Each allocation has a unique id. */
static unsigned long long get_buffer_id(void *pointer)
{
    CUpointer_attribute attribute = CU_POINTER_ATTRIBUTE_BUFFER_ID;
    unsigned long long id = 0;
    ASSERT_SUCCESS(cuPointerGetAttributes(1, &attribute, &(void *){&id}, (uintptr_t)pointer));
    return id;
}

static void *allocate_memory(enum memory memory, size_t size)
{
    void *pointer;
    if (memory == DEVICE)
        ASSERT_RUNTIME_SUCCESS(cudaMalloc(&pointer, size));
    else if (memory == PINNED)
        ASSERT_RUNTIME_SUCCESS(cudaHostAlloc(
            &pointer, size, random_below(4) ? cudaHostAllocDefault : cudaHostAllocPortable));
    else
        ASSERT_TRUE(posix_memalign(&pointer, PAGE_BYTES, size + -size % PAGE_BYTES) == 0);
    if (memory == REGISTERED)
        ASSERT_RUNTIME_SUCCESS(cudaHostRegister(pointer, size, cudaHostRegisterDefault));
    return pointer;
}

void block_write(struct block *block, size_t offset, size_t size)
{
    const char *bytes = memcpy(block->shadow + offset, random_get_bytes(size), size);
    block_synchronize(block);
    if (block->memory != DEVICE) {
        memcpy(block->start + offset, bytes, size);
        return;
    }
    stream_acquire_block(stream_get(0), block);
    ASSERT_RUNTIME_SUCCESS(cudaMemcpy(block->start + offset, bytes, size, cudaMemcpyHostToDevice));
}

/* The allocation has `unshadowed_size` extra bytes before the shadowed range. A new device or
 * pinned block of whole huge pages must read as zero, unless the cache may have reused it. */
static void create_block(struct block *block, enum memory memory, size_t size,
                         size_t unshadowed_size)
{
    char *allocation = allocate_memory(memory, unshadowed_size + size);
    *block = (struct block){.allocation = allocation,
                            .start = allocation + unshadowed_size,
                            .shadow = calloc(1, size),
                            .size = size,
                            .memory = memory,
                            .context_index = memory == PAGEABLE ? NO_CONTEXT : self->context_index};
    ASSERT_TRUE(block->shadow);
    if (memory >= PINNED && size % HUGE_PAGE_BYTES == 0 && !getenv("OPENCUDART_CACHE"))
        block_verify(block);
    block_write(block, 0, size);
}

static void discard_block(struct block *block)
{
    if (block->memory < PINNED)
        free(block->allocation);
    free(block->shadow);
    *block = (struct block){0};
}

void block_release(struct block *block)
{
    if (!block->allocation)
        return;
    const unsigned long long id = get_buffer_id(block->allocation);
    /* A free synchronizes implicitly, but only with the block's own context. */
    if (block->context_index != self->context_index)
        block_synchronize(block);
    if (block->memory == REGISTERED)
        ASSERT_RUNTIME_SUCCESS(cudaHostUnregister(block->allocation));
    if (block->memory >= PINNED) {
        ASSERT_RUNTIME_SUCCESS(
            (block->memory == DEVICE ? cudaFree : cudaFreeHost)(block->allocation));
        paths_count(block->memory == DEVICE ? CACHED_DEVICE : CACHED_PINNED,
                    get_buffer_id(block->allocation) == id);
    }
    discard_block(block);
}

static enum cudaMemoryType get_memory_type(const void *pointer, int *device)
{
    struct cudaPointerAttributes attributes;
    ASSERT_RUNTIME_SUCCESS(cudaPointerGetAttributes(&attributes, pointer));
    *device = attributes.device;
    return attributes.type;
}

void block_expect_unknown(const void *pointer)
{
    ASSERT_TRUE(get_memory_type(pointer, &(int){0}) == cudaMemoryTypeUnregistered);
}

void block_discard_for_context(struct thread_state *thread_state, int context_index)
{
    for (struct block *block = thread_state->blocks; block < thread_state->blocks + BLOCK_COUNT;
         block++) {
        if (block->allocation && block->context_index == context_index) {
            block_expect_unknown(block->start);
            discard_block(block);
        }
    }
}

/* The first two slots always hold a large pageable block and a large device block, for staged
 * copies. */
static void populate_slot(struct block *block)
{
    static const enum memory memories[] = {DEVICE, DEVICE, DEVICE, PAGEABLE, PINNED, REGISTERED};
    static const size_t common_sizes[] = {512, 4096, 65536, 65536, 400 << 10, HUGE_PAGE_BYTES};
    const enum memory memory = memories[random_below(COUNT_OF(memories))];
    if (block < self->blocks + 2)
        create_block(block, block == self->blocks ? PAGEABLE : DEVICE, (4 + random_below(3)) * MIB,
                     0);
    else
        create_block(block, memory,
                     random_below(2) ? common_sizes[random_below(COUNT_OF(common_sizes))]
                                     : random_size(MIB),
                     0);
}

static struct block *ensure_populated(struct block *block)
{
    if (!block->allocation)
        populate_slot(block);
    return block;
}

struct block *block_pick_any(void)
{
    return ensure_populated(&self->blocks[random_below(BLOCK_COUNT)]);
}

struct block *block_get_large(enum memory memory)
{
    struct block *block = &self->blocks[memory == DEVICE];
    if (memory == DEVICE && block->context_index != self->context_index)
        block_release(block);
    return ensure_populated(block);
}

struct block *block_pick_on_current_device(void)
{
    struct block *block = block_pick_any();
    return block->memory == DEVICE && block->context_index == self->context_index
               ? block
               : block_get_large(DEVICE);
}

void block_verify(struct block *block)
{
    block_synchronize(block);
    if (block->memory != DEVICE) {
        ASSERT_MEMORY_EQUAL(block->start, block->shadow, block->size);
        return;
    }
    char *actual = malloc(block->size);
    ASSERT_RUNTIME_SUCCESS(cudaMemcpy(actual, block->start, block->size, cudaMemcpyDeviceToHost));
    ASSERT_MEMORY_EQUAL(actual, block->shadow, block->size);
    free(actual);
}

void verify_block(void)
{
    block_verify(block_pick_any());
}

static struct block *pick_small_slot(void)
{
    return &self->blocks[2 + random_below(BLOCK_COUNT - 2)];
}

void replace_block(void)
{
    struct block *block = random_below(20) ? pick_small_slot() : block_pick_any();
    if (block->allocation && random_below(2))
        block_verify(block);
    block_release(block);
    populate_slot(block);
}

/* Allocates and frees one size repeatedly, which is the pattern that the block cache targets. */
void reallocate_block(void)
{
    struct block *block = pick_small_slot();
    const enum memory memory = random_below(2) ? DEVICE : PINNED;
    for (int i = 0; i < 3; i++) {
        block_release(block);
        create_block(block, memory, HUGE_PAGE_BYTES, 0);
    }
}

/* Only the interposer's large pinned blocks are shared mappings of huge pages. */
static size_t get_shared_huge_page_bytes(void)
{
    static const char label[] = "ShmemPmdMapped:";
    char text[4096] = "";
    FILE *file = fopen("/proc/self/smaps_rollup", "re");
    const char *line = file && fread(text, 1, sizeof text - 1, file) ? strstr(text, label) : NULL;
    if (file)
        fclose(file);
    return line ? strtoul(line + strlen(label), NULL, 10) * KIB : 0;
}

void pin_large_block(void)
{
    struct block *block = pick_small_slot();
    block_release(block);
    create_block(block, PINNED, random_size(MIB), LARGE_PINNED_BYTES);
    ASSERT_RUNTIME_RETURNS(cudaErrorInvalidValue,
                           cudaHostRegister(block->start, 1, cudaHostRegisterDefault));
    ASSERT_RUNTIME_RETURNS(cudaErrorInvalidValue, cudaHostUnregister(block->allocation));
    ASSERT_RETURNS(CUDA_ERROR_INVALID_VALUE, cuMemHostUnregister(block->allocation));
    paths_count(LARGE_PINNED, get_shared_huge_page_bytes() >= LARGE_PINNED_BYTES);
}

void check_pointer_attributes(void)
{
    static const enum cudaMemoryType types[] = {[PAGEABLE] = cudaMemoryTypeUnregistered,
                                                [REGISTERED] = cudaMemoryTypeHost,
                                                [PINNED] = cudaMemoryTypeHost,
                                                [DEVICE] = cudaMemoryTypeDevice};
    const struct block *block = block_pick_any();
    int device;
    ASSERT_TRUE(get_memory_type(block->start + random_below(block->size), &device) ==
                types[block->memory]);
    ASSERT_TRUE(block->memory != DEVICE || device == context_get_device(block->context_index));
}
