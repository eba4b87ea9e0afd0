/* Copies of pageable memory. Unless a row says otherwise, each copy has the next stretch of a
 * buffer much larger than the CPU's caches. */
#include "measure.h"

#include <sys/mman.h>
#include <unistd.h>

enum { ARENA = 1100 * MB, LARGE = 128 << 20, THREADS = 4, THREAD_SIZE = 23 * MB + 5 };
#define UP cudaMemcpyHostToDevice
#define DOWN cudaMemcpyDeviceToHost

static char *arena, *device;
static size_t arena_size;

static void set_up(size_t size)
{
    arena_size = size;
    arena = allocate_pageable(size);
    ASSERT_SUCCESS(madvise(arena, size, MADV_POPULATE_WRITE));
    ASSERT_SUCCESS(cudaMalloc((void **)&device, size));
}

static char *next_stretch(size_t size)
{
    static size_t offset;
    if (offset + size > arena_size)
        offset = 0;
    offset += size;
    return arena + offset - size;
}

static const char *group_of(size_t size, enum cudaMemcpyKind kind)
{
    return size >= LARGE      ? (kind == UP ? "large up" : "large down")
           : size > 10 * MB   ? "over 10 MB"
           : size >= 500 * KB ? "0.5 to 10 MB"
                              : "other";
}

static const char *way(enum cudaMemcpyKind kind)
{
    return kind == UP ? "to the device" : "from the device";
}

static void copy(char *host, size_t size, enum cudaMemcpyKind kind)
{
    ASSERT_SUCCESS(kind == UP ? cudaMemcpy(device, host, size, UP)
                              : cudaMemcpy(host, device, size, DOWN));
}

static void check_round_trip(size_t size)
{
    pattern_fill(arena + 1, size, (unsigned)size);
    copy(arena + 1, size, UP);
    memset(arena + 1, 0, size);
    copy(arena + 1, size, DOWN);
    ASSERT_TRUE(pattern_holds(arena + 1, size, (unsigned)size));
}

/* The first copies of a process pay for the threads and the staging memory. */
static void cold(void)
{
    static const size_t sizes[] = {3 * MB + 1, 38 * MB};
    for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++) {
        char label[64];
        snprintf(label, sizeof label, "first copy of %s", size_text(sizes[i]));
        const double start = now();
        copy(next_stretch(sizes[i]), sizes[i], UP);
        report("other", label, "ns", now() - start);
    }
}

static void by_size(enum cudaMemcpyKind kind, char *pinned, size_t pinned_size)
{
    static const size_t sizes[] = {1,        4093,      65537,     300007,    530001,
                                   1100003,  2300017,   4700021,   9100009,   19000013,
                                   43000019, 140000023, 410000029, 1090000031};
    for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++) {
        const size_t size = sizes[i];
        MEASURE(group_of(size, kind), "%s %s", size_text(size), way(kind))
            copy(next_stretch(size), size, kind);
        if (size <= pinned_size)
            LIMIT(group_of(size, kind), "%s %s", size_text(size), way(kind))
                copy(pinned, size, kind);
    }
}

static void copy_in_thread(size_t number)
{
    char *host = arena + number * 8 * THREAD_SIZE, *own = device + number * THREAD_SIZE;
    for (size_t i = 0; i < 8; i += 2) {
        ASSERT_SUCCESS(
            cudaMemcpyAsync(own, host + i * THREAD_SIZE, THREAD_SIZE, UP, cudaStreamPerThread));
        ASSERT_SUCCESS(cudaMemcpyAsync(host + (i + 1) * THREAD_SIZE, own, THREAD_SIZE, DOWN,
                                       cudaStreamPerThread));
    }
}

static void copy_box(struct cudaExtent extent, enum cudaMemcpyKind kind)
{
    const size_t pitch = extent.width + 13, rows = extent.height + 1;
    const struct cudaPitchedPtr there = {device, (extent.width + 511) / 512 * 512, 0, rows};
    const struct cudaPitchedPtr here = {next_stretch(pitch * rows * extent.depth), pitch, 0, rows};
    const struct cudaPitchedPtr from = kind == UP ? here : there, to = kind == UP ? there : here;
    if (extent.depth == 1)
        ASSERT_SUCCESS(cudaMemcpy2D(to.ptr, to.pitch, from.ptr, from.pitch, extent.width,
                                    extent.height, kind));
    else
        ASSERT_SUCCESS(cudaMemcpy3D(&(struct cudaMemcpy3DParms){
            .srcPtr = from, .dstPtr = to, .extent = extent, .kind = kind}));
}

static void with_array(const char *name, struct cudaExtent extent, enum cudaMemcpyKind kind)
{
    const struct cudaChannelFormatDesc floats = {32, 0, 0, 0, cudaChannelFormatKindFloat};
    struct cudaMemcpy3DParms box = {.extent = extent, .kind = kind};
    cudaArray_t *array = kind == UP ? &box.dstArray : &box.srcArray;
    struct cudaPitchedPtr *here = kind == UP ? &box.srcPtr : &box.dstPtr;
    const size_t pitch = extent.width * sizeof(float);
    box.extent.depth += !extent.depth;
    ASSERT_SUCCESS(cudaMalloc3DArray(array, &floats, extent, 0));
    MEASURE("over 10 MB", "%s, %s", name, way(kind)) {
        *here = (struct cudaPitchedPtr){next_stretch(pitch * extent.height * box.extent.depth),
                                        pitch, 0, extent.height};
        ASSERT_SUCCESS(cudaMemcpy3D(&box));
    }
    ASSERT_SUCCESS(cudaFreeArray(*array));
}

/* Where a copy leaves its bytes in the caches matters to the program's next step. */
static void with_use(size_t size, enum cudaMemcpyKind kind)
{
    int round = 0;
    memset(arena, 1, size);
    copy(arena, size, UP);
    MEASURE("other", "%s %s, %s", size_text(size), way(kind),
            kind == UP ? "with writing it first" : "with reading it after") {
        if (kind == UP)
            memset(arena, ++round, size);
        copy(arena, size, kind);
        ASSERT_FALSE(kind == DOWN && memchr(arena, 0, size));
    }
}

static void copy_batch(enum cudaMemcpyKind kind)
{
    enum { COUNT = 4, SIZE = 11 * MB + 3 };
    void *here[COUNT], *there[COUNT];
    size_t sizes[COUNT], first = 0;
    struct cudaMemcpyAttributes attributes = {.srcAccessOrder =
                                                  cudaMemcpySrcAccessOrderDuringApiCall};
    for (size_t i = 0; i < COUNT; i++) {
        here[i] = next_stretch(sizes[i] = SIZE);
        there[i] = device + i * SIZE;
    }
    if (kind == DOWN)
        attributes.srcAccessOrder = cudaMemcpySrcAccessOrderStream;
    ASSERT_SUCCESS(cudaMemcpyBatchAsync(kind == UP ? there : here,
                                        (void *)(kind == UP ? here : there), sizes, COUNT,
                                        &attributes, &first, 1,
#if CUDART_VERSION < 13000
                                        &(size_t){0},
#endif
                                        cudaStreamPerThread));
    ASSERT_SUCCESS(cudaStreamSynchronize(cudaStreamPerThread));
}

static void copy_batch_of_boxes(enum cudaMemcpyKind kind)
{
    enum { COUNT = 2, WIDTH = 2003, HEIGHT = 1100, DEPTH = 7, PITCH = 2048 };
    struct cudaMemcpy3DBatchOp boxes[COUNT];
    for (size_t i = 0; i < COUNT; i++) {
        const struct cudaMemcpy3DOperand here = {cudaMemcpyOperandTypePointer,
                                                 {.ptr = {next_stretch((size_t)WIDTH * HEIGHT *
                                                                       DEPTH)}}},
                                         there = {cudaMemcpyOperandTypePointer,
                                                  .op.ptr = {device + i * PITCH * HEIGHT * DEPTH,
                                                             .rowLength = PITCH}};
        boxes[i] = (struct cudaMemcpy3DBatchOp){kind == UP ? here : there,
                                                kind == UP ? there : here,
                                                {WIDTH, HEIGHT, DEPTH},
                                                cudaMemcpySrcAccessOrderStream,
                                                0};
    }
    ASSERT_SUCCESS(cudaMemcpy3DBatchAsync(COUNT, boxes,
#if CUDART_VERSION < 13000
                                          &(size_t){0},
#endif
                                          0, cudaStreamPerThread));
    ASSERT_SUCCESS(cudaStreamSynchronize(cudaStreamPerThread));
}

static void in_other_shapes(enum cudaMemcpyKind kind)
{
    static const size_t used[] = {410011, 1700003, 6100001, 15000017, 23000009};
    static const size_t paused[] = {700001, 3100003, 27000011};
    for (size_t i = 0; i < sizeof paused / sizeof *paused; i++) {
        const size_t size = paused[i];
        MEASURE_AFTER(usleep(1000), group_of(size, kind), "%s %s, after a pause", size_text(size),
                      way(kind))
            copy(next_stretch(size), size, kind);
    }
    MEASURE_AFTER(usleep(1000), "other", "six times 610 kB %s, after a pause", way(kind))
        for (int i = 0; i < 6; i++)
            copy(next_stretch(610003), 610003, kind);
    MEASURE("0.5 to 10 MB", "1.5 MB %s, in the cache", way(kind))
        copy(arena + 1, 1500007, kind);
    for (size_t i = 0; i < sizeof used / sizeof *used; i++)
        with_use(used[i], kind);
    with_array("a 2D array of 3001 by 2003 floats", (struct cudaExtent){3001, 2003, 0}, kind);
    with_array("a 3D array of 201 by 211 by 191 floats", (struct cudaExtent){201, 211, 191}, kind);
    MEASURE("over 10 MB", "2D, 7001 by 4321, %s", way(kind))
        copy_box((struct cudaExtent){7001, 4321, 1}, kind);
    MEASURE("other", "2D, 100 by 30001, %s", way(kind))
        copy_box((struct cudaExtent){100, 30001, 1}, kind);
    MEASURE("over 10 MB", "3D, 1500 by 900 by 23, %s", way(kind))
        copy_box((struct cudaExtent){1500, 900, 23}, kind);
    MEASURE("over 10 MB", "a batch of four times 11 MB %s", way(kind))
        copy_batch(kind);
    MEASURE("over 10 MB", "a batch of two boxes of 15 MB %s", way(kind))
        copy_batch_of_boxes(kind);
}

static void cost_in_cpu_time(void)
{
    enum { SIZE = 410 * MB };
    for (enum cudaMemcpyKind kind = UP; kind <= DOWN; kind++) {
        const double start = cpu_time();
        copy(arena, SIZE, kind);
        report("CPU time", way(kind), "ns", cpu_time() - start);
    }
    usleep(1000);
    const double start = cpu_time();
    usleep(50 * 1000);
    report("no goal", "CPU time in 50 ms of idleness", "ns", cpu_time() - start);
}

GPU_SCENARIO(copies)
{
    enum { PINNED = 140000023, FRESH = 38 * MB };
    char *pinned;
    set_up(ARENA);
    cold();
    ASSERT_SUCCESS(cudaMallocHost((void **)&pinned, PINNED));
    for (enum cudaMemcpyKind kind = UP; kind <= DOWN; kind++) {
        by_size(kind, pinned, PINNED);
        in_other_shapes(kind);
    }
    MEASURE_AFTER(madvise(arena, FRESH, MADV_DONTNEED), "over 10 MB", "38 MB into fresh pages")
        copy(arena, FRESH, DOWN);
    MEASURE("over 10 MB", "four threads, 23 MB each way")
        in_threads(copy_in_thread, THREADS);
    cost_in_cpu_time();
    for (size_t size = 530001; size < 200 * MB; size *= 7)
        check_round_trip(size);
}

/* bench.py runs this one on 1, 2 and 4 CPUs. */
GPU_SCENARIO(few_cpus)
{
    set_up(200 * MB);
    check_round_trip(43000019);
    for (enum cudaMemcpyKind kind = UP; kind <= DOWN; kind++)
        for (size_t size = 2300017; size < 50 * MB; size *= 19)
            MEASURE("other", "%s %s", size_text(size), way(kind))
                copy(next_stretch(size), size, kind);
}
