/* Memcpy nodes. */
#include "graph_fixtures.h"

#include <ctype.h>
#include <stdlib.h>
#include <unistd.h>

enum { SIZE = 4096 };

static cudaGraph_t graph;
static cudaGraphExec_t executable;
static cudaGraphNode_t node;
static char *device, *other, *host, *pinned;
static cudaArray_t array, second_array;

static void set_up(void)
{
    graph = new_graph();
    device = new_zeroed_block(SIZE);
    other = new_zeroed_block(SIZE);
    host = allocate_pageable(SIZE);
    ASSERT_SUCCESS(cudaMallocHost((void **)&pinned, SIZE));
}

static void print_endpoint(cudaArray_t in_array, struct cudaPitchedPtr pointer,
                           struct cudaPos position)
{
    const void *const addresses[] = {NULL, device, other, host, pinned, array, second_array};
    const char *const names[] = {"null", "device", "other", "host", "pinned", "array", "second"};
    const char *array_name = "?", *pointer_name = "?";
    for (size_t i = COUNT_OF(addresses); i-- > 0;) {
        array_name = addresses[i] == in_array ? names[i] : array_name;
        pointer_name = addresses[i] == pointer.ptr ? names[i] : pointer_name;
    }
    printf("    %s or %s, pitch %zu, size %zu %zu, at %zu %zu %zu\n", array_name, pointer_name,
           pointer.pitch, pointer.xsize, pointer.ysize, position.x, position.y, position.z);
}

static void print_node(cudaGraphNode_t which)
{
    struct cudaMemcpy3DParms copy;
    memset(&copy, 1, sizeof copy);
    if (PRINT_CALL(cudaGraphMemcpyNodeGetParams(which, &copy)) != cudaSuccess)
        return;
    print_endpoint(copy.srcArray, copy.srcPtr, copy.srcPos);
    print_endpoint(copy.dstArray, copy.dstPtr, copy.dstPos);
    printf("    extent %zu %zu %zu, kind %d\n", copy.extent.width, copy.extent.height,
           copy.extent.depth, copy.kind);

    CUDA_MEMCPY3D driver_copy;
    ASSERT_SUCCESS(cuGraphMemcpyNodeGetParams(which, &driver_copy));
    printf("    to the driver, %zu bytes from byte %zu to byte %zu\n", driver_copy.WidthInBytes,
           driver_copy.srcXInBytes, driver_copy.dstXInBytes);
}

static void add_linear(void *to, const void *from, size_t size, enum cudaMemcpyKind kind)
{
    printf("%zu bytes of kind %d\n", size, kind);
    if (PRINT_CALL(cudaGraphAddMemcpyNode1D(&node, graph, NULL, 0, to, from, size, kind)) ==
        cudaSuccess)
        print_node(node);
}

static void test_adding_linear_nodes(void)
{
    add_linear(pinned, host, 16, cudaMemcpyHostToHost);
    add_linear(device, host, 16, cudaMemcpyHostToDevice);
    add_linear(pinned, device, 16, cudaMemcpyDeviceToHost);
    add_linear(other, device, 16, cudaMemcpyDeviceToDevice);
    add_linear(device, host, 16, cudaMemcpyDefault);
    add_linear(other, device, 16, cudaMemcpyDefault);
    add_linear(device, pinned, 16, cudaMemcpyDeviceToDevice);
    add_linear(device, host, 16, cudaMemcpyDeviceToHost);
    add_linear(device, host, 16, 5);
    add_linear(device, host, 0, cudaMemcpyHostToDevice);
    add_linear(device, host, 0, 5);
    add_linear(NULL, host, 16, cudaMemcpyHostToDevice);
    add_linear(device, NULL, 16, cudaMemcpyHostToDevice);
    add_linear(NULL, NULL, 16, 5);
    add_linear(freed_block(), host, 16, cudaMemcpyHostToDevice);
    add_linear(host, freed_block(), 16, cudaMemcpyDeviceToHost);
    add_linear(device, other, SIZE + 1, cudaMemcpyDeviceToDevice);
    PRINT_CALL(cudaGraphAddMemcpyNode1D(NULL, graph, NULL, 0, device, host, 16, cudaMemcpyDefault));
    PRINT_CALL(cudaGraphAddMemcpyNode1D(NULL, graph, NULL, 0, device, host, 16, 5));
    PRINT_CALL(cudaGraphAddMemcpyNode1D(&node, NULL, NULL, 0, device, host, 16, cudaMemcpyDefault));
}

static void test_updating_linear_nodes(void)
{
    const enum cudaMemcpyKind down = cudaMemcpyDeviceToHost;
    graph = new_graph();
    pattern_fill(host, SIZE, 1);
    ASSERT_SUCCESS(cudaMemcpy(other, host, SIZE, cudaMemcpyHostToDevice));
    PRINT_UNBOUND_CALL(cudaGraphAddMemcpyNode1D(&node, graph, NULL, 0, pinned, device, 16, down));
    PRINT_CALL(cudaGraphMemcpyNodeSetParams1D(NULL, pinned, other, 32, down));
    PRINT_CALL(cudaGraphMemcpyNodeSetParams1D(node, pinned, other, 32, 5));
    PRINT_CALL(cudaGraphMemcpyNodeSetParams1D(node, pinned, other, 0, down));
    PRINT_UNBOUND_CALL(cudaGraphMemcpyNodeSetParams1D(node, pinned, other, 32, down));
    run_executable(executable = instantiated(graph));
    PRINT_VALUE(pattern_holds(pinned, 32, 1)), PRINT_VALUE(pattern_holds(pinned, 64, 1));
    PRINT_CALL(cudaGraphExecMemcpyNodeSetParams1D(NULL, node, pinned, other, 64, down));
    PRINT_CALL(cudaGraphExecMemcpyNodeSetParams1D(executable, node, pinned, other, 64, 5));
    PRINT_CALL(cudaGraphExecMemcpyNodeSetParams1D(executable, node, pinned, other, 0, down));
    PRINT_UNBOUND_CALL(
        cudaGraphExecMemcpyNodeSetParams1D(executable, node, pinned, other, 64, down));
    run_executable(executable);
    PRINT_VALUE(pattern_holds(pinned, 64, 1));
}

static struct cudaMemcpy3DParms create_3d_copy(void)
{
    return (struct cudaMemcpy3DParms){.srcPtr = {host, 64, 60, 8},
                                      .srcPos = {1, 2, 1},
                                      .dstPtr = {device, 128, 100, 4},
                                      .dstPos = {4, 1, 2},
                                      .extent = {16, 3, 2},
                                      .kind = cudaMemcpyHostToDevice};
}

static void add_3d_node(struct cudaMemcpy3DParms copy)
{
    if (PRINT_CALL(cudaGraphAddMemcpyNode(&node, graph, NULL, 0, &copy)) == cudaSuccess)
        print_node(node);
}

/* Adds a node with the parameters `start`, after applying the assignments that follow. */
#define ADD_MODIFIED(start, ...)               \
    do {                                       \
        struct cudaMemcpy3DParms copy = start; \
        puts(#__VA_ARGS__);                    \
        __VA_ARGS__;                           \
        add_3d_node(copy);                     \
    } while (0)

static void test_adding_3d_nodes(void)
{
    add_3d_node(create_3d_copy());
    ADD_MODIFIED(create_3d_copy(), copy.kind = cudaMemcpyDefault);
    ADD_MODIFIED(create_3d_copy(), copy.kind = 5);
    ADD_MODIFIED(create_3d_copy(), copy.extent.width = 0);
    ADD_MODIFIED(create_3d_copy(), copy.extent.depth = 0);
    ADD_MODIFIED(create_3d_copy(), copy.extent.height = 0, copy.kind = 5);
    ADD_MODIFIED(create_3d_copy(), copy.srcPtr.pitch = 8);
    ADD_MODIFIED(create_3d_copy(), copy.dstPtr.ysize = 2);
    ADD_MODIFIED(create_3d_copy(), copy.srcPtr.ptr = NULL);
    PRINT_CALL(cudaGraphAddMemcpyNode(&node, graph, NULL, 0, NULL));
    print_node(NULL);
    print_node(new_empty_node(graph));
    PRINT_CALL(cudaGraphMemcpyNodeGetParams(node, NULL));
}

static void test_updating_3d_nodes(void)
{
    struct cudaMemcpy3DParms copy = create_3d_copy(), bad = create_3d_copy();
    bad.kind = 5;
    copy.extent = (struct cudaExtent){4, 1, 1};
    graph = new_graph();
    PRINT_UNBOUND_CALL(cudaGraphAddMemcpyNode(&node, graph, NULL, 0, &copy));
    PRINT_UNBOUND_CALL(cudaGraphMemcpyNodeGetParams(node, &copy));
    copy.srcPos = copy.dstPos = (struct cudaPos){0};
    PRINT_CALL(cudaGraphMemcpyNodeSetParams(node, NULL));
    PRINT_CALL(cudaGraphMemcpyNodeSetParams(NULL, &bad));
    PRINT_CALL(cudaGraphMemcpyNodeSetParams(new_empty_node(graph), &copy));
    PRINT_UNBOUND_CALL(cudaGraphMemcpyNodeSetParams(node, &copy));
    run_executable(executable = instantiated(graph));
    PRINT_VALUE(int_at(device) == *(int *)host);
    copy.dstPtr.ptr = device + 4;
    PRINT_CALL(cudaGraphExecMemcpyNodeSetParams(executable, node, NULL));
    PRINT_CALL(cudaGraphExecMemcpyNodeSetParams(executable, node, &bad));
    PRINT_CALL(cudaGraphExecMemcpyNodeSetParams(executable, NULL, &copy));
    PRINT_UNBOUND_CALL(cudaGraphExecMemcpyNodeSetParams(executable, node, &copy));
    run_executable(executable);
    PRINT_VALUE(int_at(device + 4) == *(int *)host);
}

static void test_generic_nodes(void)
{
    struct cudaGraphNodeParams params = {.type = cudaGraphNodeTypeMemcpy};
    params.memcpy.copyParams = create_3d_copy();
    graph = new_graph();
    PRINT_UNBOUND_CALL(cudaGraphAddNode(&node, graph, NULL, NULL, 0, &params));
    print_node(node);
    params.memcpy.copyParams.extent = (struct cudaExtent){8, 1, 1};
    PRINT_UNBOUND_CALL(cudaGraphNodeSetParams(node, &params));
    print_node(node);
    PRINT_UNBOUND_CALL(cudaGraphExecNodeSetParams(instantiated(graph), node, &params));
    params.memcpy.flags = 1;
    PRINT_CALL(cudaGraphNodeSetParams(node, &params));
    params.memcpy.flags = 0, params.memcpy.reserved[0] = 1;
    PRINT_CALL(cudaGraphNodeSetParams(node, &params));
    params.memcpy.reserved[0] = 0, params.memcpy.copyParams.kind = 5;
    PRINT_CALL(cudaGraphNodeSetParams(node, &params));
}

#define PRINT_CAPTURED(call)                                                                      \
    do {                                                                                          \
        ASSERT_SUCCESS(cudaStreamBeginCapture(cudaStreamPerThread, cudaStreamCaptureModeGlobal)); \
        PRINT_CALL(call);                                                                         \
        ASSERT_SUCCESS(cudaStreamEndCapture(cudaStreamPerThread, &graph));                        \
        print_node(only_node(graph));                                                             \
    } while (0)

static void test_captured_copies(void)
{
    cudaStream_t stream = cudaStreamPerThread;
    PRINT_CAPTURED(cudaMemcpyAsync(device, host, 16, cudaMemcpyHostToDevice, stream));
    PRINT_CAPTURED(cudaMemcpyAsync(pinned, device, 16, cudaMemcpyDeviceToHost, stream));
    PRINT_CAPTURED(cudaMemcpyAsync(other, device, 16, cudaMemcpyDefault, stream));
    PRINT_CAPTURED(cudaMemcpyAsync(pinned, host, 16, cudaMemcpyHostToHost, stream));
    PRINT_CAPTURED(cudaMemcpy2DAsync(device, 64, pinned, 32, 16, 4, cudaMemcpyDefault, stream));
}

SCENARIO(pointers)
{
    set_up();
    test_adding_linear_nodes();
    test_updating_linear_nodes();
    test_adding_3d_nodes();
    test_updating_3d_nodes();
    test_generic_nodes();
    test_captured_copies();
}

/* Omits numbers, since addresses and ids differ between runs. */
static void print_dot_output(unsigned flags)
{
    char path[] = "/tmp/graph-XXXXXX";
    FILE *file = fdopen(mkstemp(path), "r");
    printf("flags %#x\n", flags);
    PRINT_CALL(cudaGraphDebugDotPrint(graph, path, flags));
    for (int next, in_number = 0; (next = getc(file)) != EOF;) {
        in_number = isdigit(next) || (in_number && (isxdigit(next) || next == 'x'));
        if (!in_number)
            putchar(next);
    }
    fclose(file);
    unlink(path);
}

GPU_SCENARIO(drawings)
{
    const struct cudaMemcpy3DParms copy = (set_up(), create_3d_copy());
    ASSERT_SUCCESS(cudaGraphAddMemcpyNode(&node, graph, NULL, 0, &copy));
    ASSERT_SUCCESS(cudaGraphAddMemsetNode(&node, graph, NULL, 0,
                                          &(struct cudaMemsetParams){device, 64, 0, 1, 16, 2}));
    print_dot_output(0);
    print_dot_output(cudaGraphDebugDotFlagsVerbose);
    print_dot_output(cudaGraphDebugDotFlagsMemcpyNodeParams);
}

static struct cudaMemcpy3DParms create_copy_to_array(void)
{
    struct cudaMemcpy3DParms copy = create_3d_copy();
    copy.dstPtr.ptr = NULL, copy.dstArray = array, copy.extent.width = 4;
    return copy;
}

static void test_compressed_array(void)
{
    const struct cudaChannelFormatDesc blocks = {8, 8, 8, 8,
                                                 cudaChannelFormatKindUnsignedBlockCompressed1};
    ASSERT_SUCCESS(cudaMalloc3DArray(&array, &blocks, (struct cudaExtent){64, 32, 8}, 0));
    ADD_MODIFIED(create_copy_to_array(), copy.dstPos = (struct cudaPos){8, 4, 1},
                 copy.extent = (struct cudaExtent){8, 8, 2});
    ADD_MODIFIED(create_3d_copy(), copy.srcPtr.ptr = NULL, copy.srcArray = array,
                 copy.kind = cudaMemcpyDeviceToDevice, copy.srcPos = (struct cudaPos){8, 4, 1},
                 copy.dstPos.z = 0, copy.extent = (struct cudaExtent){8, 4, 2});
}

GPU_SCENARIO(arrays)
{
    const struct cudaChannelFormatDesc pairs = {32, 32, 0, 0, cudaChannelFormatKindFloat};
    set_up();
    ASSERT_SUCCESS(cudaMalloc3DArray(&array, &pairs, (struct cudaExtent){16, 8, 8}, 0));
    ASSERT_SUCCESS(cudaMalloc3DArray(&second_array, &pairs, (struct cudaExtent){16, 8, 8}, 0));
    add_3d_node(create_copy_to_array());
    ADD_MODIFIED(create_copy_to_array(), copy.kind = cudaMemcpyDefault);
    ADD_MODIFIED(create_copy_to_array(), copy.kind = cudaMemcpyDeviceToHost);
    ADD_MODIFIED(create_copy_to_array(), copy.kind = cudaMemcpyDeviceToDevice,
                 copy.srcPtr.ptr = other);
    ADD_MODIFIED(create_copy_to_array(), copy.dstPtr.ptr = device);
    ADD_MODIFIED(create_copy_to_array(), copy.extent.width = 17, copy.srcPtr.pitch = 256);
    ADD_MODIFIED(create_copy_to_array(), copy.kind = cudaMemcpyDefault, copy.srcPtr.ptr = NULL,
                 copy.srcArray = second_array);
    ADD_MODIFIED(create_3d_copy(), copy.kind = cudaMemcpyDefault, copy.srcPtr.ptr = NULL,
                 copy.srcArray = array, copy.extent.width = 4);
    ADD_MODIFIED(create_3d_copy(), copy.kind = cudaMemcpyDeviceToHost, copy.srcPtr.ptr = NULL,
                 copy.srcArray = array, copy.dstPtr.ptr = pinned, copy.extent.width = 4);
    test_compressed_array();
}
