/* 1D, 2D and 3D copies and memsets, with valid and invalid arguments. */
#include "scenario.h"

DECLARE_PER_THREAD_VARIANT(cudaMemcpy, cudaMemcpy_ptds);
DECLARE_PER_THREAD_VARIANT(cudaMemcpy2D, cudaMemcpy2D_ptds);
DECLARE_PER_THREAD_VARIANT(cudaMemcpy3D, cudaMemcpy3D_ptds);
DECLARE_PER_THREAD_VARIANT(cudaMemcpy3DPeer, cudaMemcpy3DPeer_ptds);
DECLARE_PER_THREAD_VARIANT(cudaMemset, cudaMemset_ptds);
DECLARE_PER_THREAD_VARIANT(cudaMemset2D, cudaMemset2D_ptds);
DECLARE_PER_THREAD_VARIANT(cudaMemset3D, cudaMemset3D_ptds);
DECLARE_PER_THREAD_VARIANT(cudaMemcpyAsync, cudaMemcpyAsync_ptsz);
DECLARE_PER_THREAD_VARIANT(cudaMemcpy2DAsync, cudaMemcpy2DAsync_ptsz);
DECLARE_PER_THREAD_VARIANT(cudaMemcpy3DAsync, cudaMemcpy3DAsync_ptsz);
DECLARE_PER_THREAD_VARIANT(cudaMemcpy3DPeerAsync, cudaMemcpy3DPeerAsync_ptsz);
DECLARE_PER_THREAD_VARIANT(cudaMemsetAsync, cudaMemsetAsync_ptsz);
DECLARE_PER_THREAD_VARIANT(cudaMemset2DAsync, cudaMemset2DAsync_ptsz);
DECLARE_PER_THREAD_VARIANT(cudaMemset3DAsync, cudaMemset3DAsync_ptsz);

enum { SIZE = 1000 };
#define UP cudaMemcpyHostToDevice
#define DOWN cudaMemcpyDeviceToHost
#define ACROSS cudaMemcpyDeviceToDevice
#define BAD_KIND ((enum cudaMemcpyKind)9)

static char *device, *device2, *pinned, *host, *host2;
static cudaStream_t stream;

static void set_up(void)
{
    ASSERT_SUCCESS(cudaMalloc((void **)&device, SIZE));
    ASSERT_SUCCESS(cudaMalloc((void **)&device2, SIZE));
    ASSERT_SUCCESS(cudaMallocHost((void **)&pinned, SIZE));
    ASSERT_SUCCESS(cudaStreamCreate(&stream));
    host = allocate_pageable(4 * SIZE);
    host2 = allocate_pageable(4 * SIZE);
    pattern_fill(host, 4 * SIZE, 1);
}

static unsigned digest(const char *memory)
{
    unsigned char bytes[SIZE];
    unsigned sum = 0;
    ASSERT_SUCCESS(cudaDeviceSynchronize());
    ASSERT_SUCCESS(cudaMemcpy(bytes, memory, SIZE, cudaMemcpyDefault));
    for (size_t i = 0; i < SIZE; i++)
        sum = sum * 31 + bytes[i];
    return sum;
}

static void test_all_kinds_and_memory_types(void)
{
    char *managed;
    ASSERT_SUCCESS(cudaMallocManaged((void **)&managed, SIZE, cudaMemAttachGlobal));
    const char *const names[] = {"pageable", "pinned", "device", "managed"};
    char *const memories[] = {host2, pinned, device, managed};
    for (int from = 0; from < 4; from++) {
        for (int to = 0; to < 4; to++) {
            printf("%s to %s:", names[from], names[to]);
            for (enum cudaMemcpyKind kind = 0; kind <= cudaMemcpyDefault; kind++) {
                /* These kinds would make the CPU dereference device memory. */
                if ((from == 2 && kind <= UP) || (to == 2 && (kind == 0 || kind == DOWN)))
                    continue;
                char *dst = memories[to] + 500;
                const char *src = memories[from];
                printf(" %d:%d", kind, cudaMemcpy(dst, src, 10, kind));
                printf(",%d", cudaMemcpyAsync(dst, src, 10, kind, stream));
                printf(",%d", cudaMemcpy2D(dst, 20, src, 30, 10, 2, kind));
            }
            putchar('\n');
        }
    }
    cudaGetLastError();
}

static void test_linear_copies(void)
{
    PRINT_CALL(cudaMemcpy(device, host, SIZE, UP));
    PRINT_CALL(cudaMemcpyAsync(device2 + 1, device + 2, SIZE - 2, ACROSS, stream));
    PRINT_CALL(cudaMemcpyAsync(host2, device2 + 1, SIZE - 2, DOWN, stream));
    PRINT_VALUE(memcmp(host2, host + 2, SIZE - 2));
    PRINT_CALL(cudaMemcpy(NULL, NULL, 0, BAD_KIND));
    PRINT_CALL(cudaMemcpy(device, host, 1, BAD_KIND));
    PRINT_CALL(cudaMemcpyAsync(device, host, 1, BAD_KIND, stream));
    PRINT_CALL(cudaMemcpy(NULL, host, 1, UP));
    PRINT_CALL(cudaMemcpy(device, NULL, 1, UP));
    PRINT_CALL(cudaMemcpy(NULL, device, 1, DOWN));
    PRINT_CALL(cudaMemcpy(NULL, NULL, 1, cudaMemcpyHostToHost));
    PRINT_CALL(cudaMemcpy(NULL, NULL, 1, cudaMemcpyDefault));
    PRINT_CALL(cudaMemcpy(device, host, SIZE + 1, UP));
    PRINT_CALL(cudaMemcpy(host2, device + 1, SIZE, DOWN));
    PRINT_CALL(cudaMemcpy(device, device2 + 1, SIZE, ACROSS));
    PRINT_CALL(cudaMemcpy(pinned + 1, device, SIZE, DOWN));
    PRINT_CALL(cudaMemcpy(pinned + 1, host, SIZE, cudaMemcpyHostToHost));
    PRINT_CALL(cudaMemcpy(device, host, (size_t)-1, UP));
}

static void test_peer_copies(void)
{
    PRINT_CALL(cudaMemcpyPeer(device2, 0, device, 0, SIZE));
    PRINT_VALUE(digest(device2) == digest(device));
    PRINT_CALL(cudaMemcpyPeerAsync(device2, 0, device + 1, 0, SIZE - 1, stream));
    PRINT_VALUE(digest(device2));
    PRINT_CALL(cudaMemcpyPeer(device2, 99, device, 0, SIZE));
    PRINT_CALL(cudaMemcpyPeer(device2, 0, device, -1, SIZE));
    PRINT_CALL(cudaMemcpyPeer(NULL, 99, NULL, 99, 0));
    PRINT_CALL(cudaMemcpyPeer(NULL, 0, device, 0, 1));
    PRINT_CALL(cudaMemcpyPeer(device2, 0, device, 0, SIZE + 1));
    PRINT_CALL(cudaMemcpyPeerAsync(device2, 99, device, 0, SIZE, stream));
    PRINT_CALL(cudaMemcpyPeerAsync(NULL, 99, NULL, 99, 0, stream));
}

static void test_2d_copies(void)
{
    PRINT_CALL(cudaMemcpy2D(device + 3, 50, host, 70, 33, 11, UP));
    PRINT_CALL(cudaMemcpy2DAsync(device2, 41, device + 3, 50, 33, 11, ACROSS, stream));
    PRINT_VALUE(digest(device2));
    PRINT_CALL(cudaMemcpy2D(device, 9, host, 10, 10, 2, UP));
    PRINT_CALL(cudaMemcpy2D(device, 10, host, 9, 10, 2, UP));
    PRINT_CALL(cudaMemcpy2D(device, 9, host, 9, 10, 1, UP));
    PRINT_CALL(cudaMemcpy2D(device, 0, host, 0, 10, 1, UP));
    PRINT_CALL(cudaMemcpy2D(device, 9, host, 9, 10, 0, UP));
    PRINT_CALL(cudaMemcpy2D(device, 9, host, 9, 10, 2, BAD_KIND));
    PRINT_CALL(cudaMemcpy2D(device, 10, host, 10, 10, 2, BAD_KIND));
    PRINT_CALL(cudaMemcpy2D(NULL, 0, NULL, 0, 0, 2, BAD_KIND));
    PRINT_CALL(cudaMemcpy2D(NULL, 10, host, 10, 10, 2, UP));
    PRINT_CALL(cudaMemcpy2D(device, 990, host, 10, 10, 2, UP));
    PRINT_CALL(cudaMemcpy2D(device, 991, host, 10, 10, 2, UP));
    PRINT_CALL(cudaMemcpy2DAsync(device, 9, host, 10, 10, 2, UP, stream));
}

static struct cudaMemcpy3DParms create_3d_copy(void)
{
    return (struct cudaMemcpy3DParms){
        .srcPtr = {host, 30, 30, 10},
        .srcPos = {1, 2, 3},
        .dstPtr = {device, 20, 20, 10},
        .dstPos = {3, 2, 1},
        .extent = {7, 5, 3},
        .kind = UP,
    };
}

static struct cudaMemcpy3DPeerParms create_3d_peer_copy(void)
{
    return (struct cudaMemcpy3DPeerParms){
        .srcPtr = {device, 20, 20, 10},
        .srcPos = {3, 2, 1},
        .dstPtr = {device2, 25, 25, 8},
        .extent = {7, 5, 3},
    };
}

#define CALL_MODIFIED(function, make, ...)                                  \
    do {                                                                    \
        __typeof__(make()) p = make();                                      \
        __VA_ARGS__;                                                        \
        scenario_print_call(#function " with " #__VA_ARGS__, function(&p)); \
    } while (0)
#define COPY_MODIFIED_3D(...) CALL_MODIFIED(cudaMemcpy3D, create_3d_copy, __VA_ARGS__)
#define COPY_MODIFIED_3D_PEER(...) CALL_MODIFIED(cudaMemcpy3DPeer, create_3d_peer_copy, __VA_ARGS__)

static void test_3d_copies(void)
{
    const struct cudaMemcpy3DParms good = create_3d_copy();
    PRINT_CALL(cudaMemcpy3DAsync(&good, stream));
    PRINT_VALUE(digest(device));
    PRINT_CALL(cudaMemcpy3D(NULL));
    PRINT_CALL(cudaMemcpy3DAsync(NULL, stream));
    COPY_MODIFIED_3D(p.kind = cudaMemcpyDefault);
    COPY_MODIFIED_3D(p.kind = BAD_KIND);
    COPY_MODIFIED_3D(p.kind = BAD_KIND, p.extent.depth = 0);
    COPY_MODIFIED_3D(p.srcPtr.ptr = NULL);
    COPY_MODIFIED_3D(p.srcPtr.ptr = NULL, p.extent.width = 0);
    COPY_MODIFIED_3D(p.srcPtr.ptr = NULL, p.kind = BAD_KIND);
    COPY_MODIFIED_3D(p.srcPtr.pitch = 6);
    COPY_MODIFIED_3D(p.dstPtr.pitch = 6);
    COPY_MODIFIED_3D(p.dstPtr.pitch = 9);
    COPY_MODIFIED_3D(p.dstPtr.pitch = 0, p.extent.height = 1, p.extent.depth = 1);
    COPY_MODIFIED_3D(p.dstPtr.pitch = 6, p.extent.height = 1, p.extent.depth = 1);
    COPY_MODIFIED_3D(p.dstPtr.ysize = 4);
    COPY_MODIFIED_3D(p.dstPtr.ysize = 6);
    COPY_MODIFIED_3D(p.srcPtr.ysize = 0);
    COPY_MODIFIED_3D(p.dstPtr.ysize = 0, p.extent.depth = 1);
    COPY_MODIFIED_3D(p.dstPtr.ysize = 4, p.extent.depth = 1);
    COPY_MODIFIED_3D(p.dstPtr.xsize = 0);
    COPY_MODIFIED_3D(p.dstPos.z = 3);

    const struct cudaMemcpy3DPeerParms across = create_3d_peer_copy();
    ASSERT_SUCCESS(cudaMemcpy(device, host, SIZE, UP));
    PRINT_CALL(cudaMemcpy3DPeerAsync(&across, stream));
    PRINT_VALUE(digest(device2));
    PRINT_CALL(cudaMemcpy3DPeer(NULL));
    COPY_MODIFIED_3D_PEER(p.dstPos.x = 1);
    COPY_MODIFIED_3D_PEER(p.srcDevice = 99);
    COPY_MODIFIED_3D_PEER(p.dstDevice = -1, p.extent.width = 0);
    COPY_MODIFIED_3D_PEER(p.extent.width = 0);
    COPY_MODIFIED_3D_PEER(p.dstPtr.ptr = NULL);
    COPY_MODIFIED_3D_PEER(p.dstPtr.pitch = 6);
}

SCENARIO(shapes)
{
    set_up();
    test_linear_copies();
    test_peer_copies();
    test_2d_copies();
    test_3d_copies();
    test_all_kinds_and_memory_types();
}

static size_t nodes_in(cudaStream_t captured)
{
    cudaGraph_t graph;
    size_t count;
    ASSERT_SUCCESS(cudaStreamEndCapture(captured, &graph));
    ASSERT_SUCCESS(cudaGraphGetNodes(graph, NULL, &count));
    ASSERT_SUCCESS(cudaStreamBeginCapture(captured, cudaStreamCaptureModeGlobal));
    return count;
}

static cudaError_t fill_box(size_t pitch, size_t rows, size_t width, size_t height, size_t depth)
{
    return cudaMemset3DAsync((struct cudaPitchedPtr){device, pitch, pitch, rows}, (int)width,
                             (struct cudaExtent){width, height, depth}, stream);
}

SCENARIO(fills)
{
    set_up();
    PRINT_CALL(cudaMemset(device, 0x1234, SIZE));
    PRINT_CALL(cudaMemsetAsync(device + 1, -1, 7, stream));
    PRINT_CALL(cudaMemset2D(device + 20, 33, 2, 5, 4));
    PRINT_CALL(cudaMemset2DAsync(device + 200, 33, 3, 33, 2, stream));
    PRINT_CALL(cudaMemset3D((struct cudaPitchedPtr){device + 300, 20, 20, 5}, 4,
                            (struct cudaExtent){7, 3, 4}));
    PRINT_VALUE(digest(device));
    PRINT_CALL(cudaMemset(pinned, 5, SIZE));
    PRINT_VALUE(bytes_are(pinned, SIZE, 5));

    PRINT_CALL(cudaMemset(NULL, 0, 0));
    PRINT_CALL(cudaMemset(NULL, 0, 1));
    PRINT_CALL(cudaMemset(host, 0, 1));
    PRINT_CALL(cudaMemset(device, 0, SIZE + 1));
    PRINT_CALL(cudaMemsetAsync(device + SIZE, 0, 1, stream));
    PRINT_CALL(cudaMemset2D(NULL, 0, 0, 0, 1));
    PRINT_CALL(cudaMemset2D(device, 9, 0, 10, 2));
    PRINT_CALL(cudaMemset2D(device, 9, 0, 10, 1));
    PRINT_CALL(cudaMemset2DAsync(device, 991, 0, 10, 2, stream));
    PRINT_CALL(fill_box(0, 0, 10, 0, 2));
    PRINT_CALL(fill_box(9, 5, 10, 2, 2));
    PRINT_CALL(fill_box(9, 5, 10, 1, 1));
    PRINT_CALL(fill_box(9, 5, 10, 1, 2));
    PRINT_CALL(fill_box(20, 1, 10, 2, 2));
    PRINT_CALL(fill_box(20, 1, 10, 2, 1));
    PRINT_CALL(fill_box(20, 0, 10, 1, 2));
    PRINT_CALL(fill_box(20, 10, 11, 2, 6));
    PRINT_VALUE(digest(device));

    ASSERT_SUCCESS(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    struct cudaMemcpy3DParms empty = create_3d_copy();
    empty.extent.height = 0;
    PRINT_CALL(cudaMemcpy3DAsync(&empty, stream));
    PRINT_VALUE(nodes_in(stream));
    PRINT_CALL(cudaMemcpy2DAsync(device, 9, host, 9, 0, 1, UP, stream));
    PRINT_CALL(cudaMemcpyAsync(device, host, 0, UP, stream));
    PRINT_CALL(cudaMemsetAsync(device, 0, 0, stream));
    PRINT_VALUE(nodes_in(stream));
    for (size_t width = 10; width <= 20; width += 10) {
        for (size_t height = 1; height <= 5; height += 2) {
            ASSERT_SUCCESS(fill_box(20, 5, width, height, 3));
            printf("%zu by %zu by 3 makes %zu nodes\n", width, height, nodes_in(stream));
        }
    }
}

/* A call in the legacy stream would wait for the gate, and so would the synchronization that
 * follows. */
#define PRINT_CALL_AND_GATE(call)                                   \
    do {                                                            \
        struct gate *gate = gate_close(stream);                     \
        PRINT_CALL(call);                                           \
        ASSERT_SUCCESS(cudaStreamSynchronize(cudaStreamPerThread)); \
        PRINT_VALUE(gate_is_closed(gate));                          \
        gate_open(gate);                                            \
    } while (0)

#define PRINT_CALL_AND_NODE_COUNT(call)             \
    do {                                            \
        PRINT_CALL(call);                           \
        PRINT_VALUE(nodes_in(cudaStreamPerThread)); \
    } while (0)

SCENARIO(twins)
{
    set_up();
    const struct cudaMemcpy3DParms local = create_3d_copy();
    const struct cudaMemcpy3DPeerParms across = create_3d_peer_copy();
    const struct cudaPitchedPtr layers = {device, 20, 20, 5};
    const struct cudaExtent extent = {7, 5, 2};
    PRINT_CALL_AND_GATE(cudaMemcpy_ptds(host2, device, SIZE, DOWN));
    PRINT_CALL_AND_GATE(cudaMemcpy_ptds(device, host, SIZE, UP));
    PRINT_CALL_AND_GATE(cudaMemcpy_ptds(device, device2, SIZE, ACROSS));
    PRINT_CALL_AND_GATE(cudaMemcpy_ptds(host2, device, SIZE, cudaMemcpyDefault));
    PRINT_CALL_AND_GATE(cudaMemcpy2D_ptds(host2, 10, device, 10, 5, 5, DOWN));
    PRINT_CALL_AND_GATE(cudaMemcpy3D_ptds(&local));
    PRINT_CALL_AND_GATE(cudaMemcpy3DPeer_ptds(&across));
    PRINT_CALL_AND_GATE(cudaMemset_ptds(device, 1, SIZE));
    PRINT_CALL_AND_GATE(cudaMemset2D_ptds(device, 10, 2, 5, 5));
    PRINT_CALL_AND_GATE(cudaMemset3D_ptds(layers, 3, extent));
    PRINT_CALL_AND_GATE(cudaMemcpy3DPeerAsync_ptsz(&across, NULL));
    PRINT_VALUE(digest(device));

    ASSERT_SUCCESS(cudaStreamBeginCapture(cudaStreamPerThread, cudaStreamCaptureModeGlobal));
    PRINT_CALL_AND_NODE_COUNT(cudaMemcpyAsync_ptsz(device, host, SIZE, UP, NULL));
    PRINT_CALL_AND_NODE_COUNT(cudaMemcpy2DAsync_ptsz(device, 10, host, 10, 5, 5, UP, NULL));
    PRINT_CALL_AND_NODE_COUNT(cudaMemcpy3DAsync_ptsz(&local, NULL));
    PRINT_CALL_AND_NODE_COUNT(cudaMemsetAsync_ptsz(device, 1, SIZE, NULL));
    PRINT_CALL_AND_NODE_COUNT(cudaMemset2DAsync_ptsz(device, 10, 2, 5, 5, NULL));
    PRINT_CALL_AND_NODE_COUNT(cudaMemset3DAsync_ptsz(layers, 3, extent, NULL));
}
