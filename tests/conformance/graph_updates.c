/* Which changes an executable graph accepts, from a node's setter and from cudaGraphExecUpdate. */
#include "graph_fixtures.h"

#include <stdlib.h>

enum { SIZE = 1 << 20 };
enum {
    DEVICE,
    POOLED,
    OWN_POOL,
    IN_GRAPH,
    MANAGED,
    PINNED,
    REGISTERED,
    PAGEABLE,
    MEMORY_KIND_COUNT
};

/* A memset if fill.dst is set, otherwise a copy. */
struct operation {
    struct cudaMemcpy3DParms copy;
    struct cudaMemsetParams fill;
};

static const char *const names[MEMORY_KIND_COUNT] = {"device",  "pooled", "own pool",   "graph",
                                                     "managed", "pinned", "registered", "pageable"};
/* Two blocks of each kind. */
static void *old_blocks[MEMORY_KIND_COUNT], *new_blocks[MEMORY_KIND_COUNT];

static void allocate_in_graph(void **block)
{
    cudaGraph_t graph;
    ASSERT_SUCCESS(cudaStreamBeginCapture(cudaStreamPerThread, cudaStreamCaptureModeGlobal));
    ASSERT_SUCCESS(cudaMallocAsync(block, SIZE, cudaStreamPerThread));
    ASSERT_SUCCESS(cudaStreamEndCapture(cudaStreamPerThread, &graph));
    run_graph(graph);
}

static void allocate_each_kind(void **blocks)
{
    const struct cudaMemPoolProps properties = {.allocType = cudaMemAllocationTypePinned,
                                                .location.type = cudaMemLocationTypeDevice};
    cudaMemPool_t pool;
    ASSERT_SUCCESS(cudaMalloc(&blocks[DEVICE], SIZE));
    ASSERT_SUCCESS(cudaMallocAsync(&blocks[POOLED], SIZE, NULL));
    ASSERT_SUCCESS(cudaMemPoolCreate(&pool, &properties));
    ASSERT_SUCCESS(cudaMallocFromPoolAsync(&blocks[OWN_POOL], SIZE, pool, NULL));
    allocate_in_graph(&blocks[IN_GRAPH]);
    ASSERT_SUCCESS(cudaMallocManaged(&blocks[MANAGED], SIZE, cudaMemAttachGlobal));
    ASSERT_SUCCESS(cudaMallocHost(&blocks[PINNED], SIZE));
    ASSERT_SUCCESS(cudaHostRegister(blocks[REGISTERED] = aligned_alloc(SIZE, SIZE), SIZE, 0));
    blocks[PAGEABLE] = allocate_pageable(SIZE);
}

static cudaGraph_t create_operation_graph(const struct operation *operation)
{
    cudaGraph_t graph = new_graph();
    cudaGraphNode_t node;
    ASSERT_SUCCESS(operation->fill.dst
                       ? cudaGraphAddMemsetNode(&node, graph, NULL, 0, &operation->fill)
                       : cudaGraphAddMemcpyNode(&node, graph, NULL, 0, &operation->copy));
    return graph;
}

static cudaError_t set_node_parameters(cudaGraph_t graph, const struct operation *operation)
{
    cudaGraphExec_t executable = instantiated(graph);
    cudaGraphNode_t node = only_node(graph);
    const cudaError_t result =
        operation->fill.dst ? cudaGraphExecMemsetNodeSetParams(executable, node, &operation->fill)
                            : cudaGraphExecMemcpyNodeSetParams(executable, node, &operation->copy);
    ASSERT_SUCCESS(cudaGraphExecDestroy(executable));
    return result;
}

/* Prints the setter's result, the update's result, and "!" if errorNode is the changed node. */
static void try_change(struct operation from, struct operation to)
{
    cudaGraph_t old = create_operation_graph(&from), new = create_operation_graph(&to);
    cudaGraphExecUpdateResultInfo info;
    printf(" %d", set_node_parameters(old, &to));
    cudaGraphExec_t executable = instantiated(old);
    const cudaError_t result = cudaGraphExecUpdate(executable, new, &info);
    if (result != (info.result ? cudaErrorGraphExecUpdateFailure : cudaSuccess))
        printf("/error %d", result);
    printf("/%d%c", info.result, info.errorNode == only_node(new) ? '!' : ' ');
    ASSERT_SUCCESS(cudaGraphExecDestroy(executable));
    ASSERT_SUCCESS(cudaGraphDestroy(old));
    ASSERT_SUCCESS(cudaGraphDestroy(new));
}

static struct operation create_linear_copy(void *to, void *from, enum cudaMemcpyKind kind)
{
    return (struct operation){
        .copy = {.srcPtr.ptr = from, .dstPtr.ptr = to, .extent = {16, 1, 1}, .kind = kind}};
}

static struct operation create_copy_into(void *address, int other)
{
    return create_linear_copy(address, (char *)old_blocks[other] + 64, cudaMemcpyDefault);
}

static struct operation create_copy_from(void *address, int other)
{
    return create_linear_copy((char *)old_blocks[other] + 64, address, cudaMemcpyDefault);
}

static struct operation fill(void *address, int height)
{
    return (struct operation){.fill = {address, 64, 7, 1, 16, (size_t)height}};
}

/* Prints a table of the changes between the first `count` kinds of memory. */
static void change_memory(struct operation (*make)(void *, int), int argument, int count)
{
    for (int from = 0; from < count; from++) {
        printf("%12s:", names[from]);
        for (int to = 0; to < count; to++)
            try_change(make(old_blocks[from], argument), make(new_blocks[to], argument));
        putchar('\n');
    }
}

static void change_kinds(void *to, void *from, enum cudaMemcpyKind kind)
{
    printf("kind %d and the default:", kind);
    try_change(create_linear_copy(to, from, kind), create_linear_copy(to, from, cudaMemcpyDefault));
    try_change(create_linear_copy(to, from, cudaMemcpyDefault), create_linear_copy(to, from, kind));
    putchar('\n');
}

SCENARIO(memory)
{
    allocate_each_kind(old_blocks);
    allocate_each_kind(new_blocks);
    for (int other = DEVICE; other < MEMORY_KIND_COUNT; other += PINNED) {
        printf("copies from %s memory into\n", names[other]);
        change_memory(create_copy_into, other, MEMORY_KIND_COUNT);
        printf("copies into %s memory from\n", names[other]);
        change_memory(create_copy_from, other, MEMORY_KIND_COUNT);
    }
    for (int height = 1; height <= 2; height++) {
        printf("fills of height %d\n", height);
        change_memory(fill, height, PAGEABLE);
    }
    change_kinds(old_blocks[DEVICE], new_blocks[DEVICE], cudaMemcpyDeviceToDevice);
    change_kinds(old_blocks[DEVICE], new_blocks[PAGEABLE], cudaMemcpyHostToDevice);
    change_kinds(old_blocks[PINNED], new_blocks[DEVICE], cudaMemcpyDeviceToHost);
    change_kinds(old_blocks[PINNED], new_blocks[PAGEABLE], cudaMemcpyHostToHost);
}

/* `unit` is a memset's element size, or a copy's depth. */
static const struct shape {
    unsigned unit, width, height, pitch, offset;
} copies[] = {{1, 16, 1, 16, 0}, {1, 32, 1, 64, 3}, {1, SIZE, 1, SIZE, 0}, {1, 16, 4, 64, 0},
              {1, 16, 4, 64, 8}, {1, 32, 4, 64, 0}, {1, 16, 2, 64, 0},     {1, 16, 4, 32, 0},
              {1, 16, 4, 16, 0}, {2, 16, 4, 64, 0}, {2, 16, 1, 64, 0}},
  fills[] = {{1, 16, 1, 0, 0},  {1, 33, 1, 64, 3},  {2, 16, 1, 0, 0},  {4, 16, 1, 0, 0},
             {1, 1, 1, 0, 0},   {1, SIZE, 1, 0, 0}, {1, 16, 4, 64, 0}, {1, 16, 4, 64, 8},
             {1, 32, 4, 64, 0}, {1, 16, 2, 64, 0},  {1, 16, 4, 32, 0}, {2, 16, 4, 64, 0},
             {2, 8, 4, 64, 0},  {1, 16, 4, 16, 0},  {1, 16, 2, 16, 0}};

static struct operation create_shaped_copy(struct shape shape)
{
    char *address = old_blocks[DEVICE];
    return (struct operation){
        .copy = {.srcPtr = {new_blocks[DEVICE], shape.pitch, 0, shape.height},
                 .dstPtr = {address + shape.offset, shape.pitch, 0, shape.height},
                 .extent = {shape.width, shape.height, shape.unit},
                 .kind = cudaMemcpyDefault}};
}

static struct operation create_shaped_memset(struct shape shape)
{
    char *address = old_blocks[DEVICE];
    return (struct operation){.fill = {address + shape.offset, shape.pitch, shape.offset,
                                       shape.unit, shape.width, shape.height}};
}

static void change_shapes(struct operation (*make)(struct shape), const struct shape *shapes,
                          size_t count)
{
    for (const struct shape *from = shapes; from < shapes + count; from++) {
        printf("%u, %7ux%u, pitch %7u, at %u:", from->unit, from->width, from->height, from->pitch,
               from->offset);
        for (const struct shape *to = shapes; to < shapes + count; to++)
            try_change(make(*from), make(*to));
        putchar('\n');
    }
}

static void move_rows(struct shape shape)
{
    const struct operation start = create_shaped_copy(shape);
    struct operation moved = start, shifted = start;
    moved.copy.srcPtr.ptr = (char *)new_blocks[DEVICE] + 8;
    shifted.copy.srcPos.x = 8;
    printf("%u rows, from another address or position:", shape.height);
    try_change(start, moved);
    try_change(start, shifted);
    try_change(moved, shifted);
    putchar('\n');
}

SCENARIO(shapes)
{
    allocate_each_kind(old_blocks);
    allocate_each_kind(new_blocks);
    puts("copies");
    change_shapes(create_shaped_copy, copies, COUNT_OF(copies));
    move_rows((struct shape){1, 16, 1, 64, 0});
    move_rows((struct shape){1, 16, 4, 64, 0});
    puts("fills");
    change_shapes(create_shaped_memset, fills, COUNT_OF(fills));
}
