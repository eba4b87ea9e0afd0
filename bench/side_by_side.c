/* Work that is the driver's under both libraries. It varies more between two processes than between
 * the libraries, so here NVIDIA's is opened beside ours, and the two take turns. */
#include "measure.h"

#include <dlfcn.h>
#include <sched.h>
#include <stdlib.h>
#include <unistd.h>

#define FUNCTIONS(X)     \
    X(cudaFree)          \
    X(cudaFreeAsync)     \
    X(cudaMalloc)        \
    X(cudaMallocAsync)   \
    X(cudaMemcpy)        \
    X(cudaMemcpyAsync)   \
    X(cudaStreamCreate)  \
    X(cudaStreamDestroy) \
    X(cudaStreamSynchronize)
#define MEMBER(name) __typeof__(name) *name;
#define OURS(name) name,
#define THEIRS(name) (__typeof__(name) *)dlsym(library, #name),

struct runtime {
    FUNCTIONS(MEMBER)
};

enum { LARGEST = 43700323 };

static struct runtime runtimes[2];
static char *host, *device;
static cudaStream_t stream;
static bool pauses; /* Before each single run. */

typedef void work(const struct runtime *runtime, size_t size);

/* Each turn starts with the library that ended the last. */
static void compare(work *function, size_t size, const char *format)
{
    struct timer timers[] = {timer_for("side by side", "nvidia", format, size_text(size)),
                             timer_for("side by side", "time", format, size_text(size))};
    for (int turn = 0; timers[0].count < MOST_SAMPLES || timers[1].count < MOST_SAMPLES; turn++) {
        const int which = (turn + 1) / 2 % 2;
        if (timers[which].count == MOST_SAMPLES)
            continue;
        if (pauses) {
            usleep(1000);
            timers[which].repeats = 0;
        }
        for (long repeat = timer_start(&timers[which]) + pauses; repeat--;)
            function(&runtimes[which], size);
        timer_stop(&timers[which]);
    }
    ASSERT_SUCCESS(timer_wants_more(&timers[0]) || timer_wants_more(&timers[1]));
}

static void upload(const struct runtime *r, size_t size)
{
    ASSERT_SUCCESS(r->cudaMemcpy(device, host, size, cudaMemcpyHostToDevice));
}

static void download(const struct runtime *r, size_t size)
{
    ASSERT_SUCCESS(r->cudaMemcpy(host, device, size, cudaMemcpyDeviceToHost));
}

static void write_and_upload(const struct runtime *r, size_t size)
{
    static int round;
    memset(host, ++round, size);
    upload(r, size);
}

static void copy_within(const struct runtime *r, size_t size)
{
    ASSERT_SUCCESS(r->cudaMemcpyAsync(device, device + size, size, cudaMemcpyDefault, stream) ||
                   r->cudaStreamSynchronize(stream));
}

static void allocate(const struct runtime *r, size_t size)
{
    void *block;
    ASSERT_SUCCESS(r->cudaMalloc(&block, size) || r->cudaFree(block));
}

static void allocate_a_new_size(const struct runtime *r, size_t size)
{
    static size_t more;
    allocate(r, size + (more += 8));
}

static void allocate_from_pool(const struct runtime *r, size_t size)
{
    void *block;
    ASSERT_SUCCESS(r->cudaMallocAsync(&block, size, stream) || r->cudaFreeAsync(block, stream));
}

static void make_stream(const struct runtime *r, size_t unused)
{
    cudaStream_t other;
    (void)unused;
    ASSERT_SUCCESS(r->cudaStreamCreate(&other) || r->cudaStreamDestroy(other));
}

static void stay_on_one_cpu(void)
{
    cpu_set_t one = {0};
    CPU_SET((size_t)sched_getcpu(), &one);
    ASSERT_SUCCESS(sched_setaffinity(0, sizeof one, &one));
}

GPU_SCENARIO(side_by_side)
{
    const char *path = getenv("NVIDIA_RUNTIME");
    void *library = path ? dlopen(path, RTLD_NOW) : NULL, *neighbour;
    ASSERT_TRUE(library);
    runtimes[0] = (struct runtime){FUNCTIONS(THEIRS)};
    runtimes[1] = (struct runtime){FUNCTIONS(OURS)};
    ASSERT_FALSE(runtimes[0].cudaMemcpy == runtimes[1].cudaMemcpy);
    host = memset(allocate_pageable(LARGEST), 1, LARGEST);
    ASSERT_SUCCESS(cudaMalloc((void **)&device, LARGEST) || cudaStreamCreate(&stream));

    static const size_t small[] = {1, 4093, 65537, 200003};
    for (size_t i = 0; i < sizeof small / sizeof *small; i++) {
        compare(upload, small[i], "%s to the device");
        compare(download, small[i], "%s from the device");
    }
    /* From here on our library has a ring, and weighs each copy. */
    upload(&runtimes[1], LARGEST);
    for (size_t size = 410011; size < 20 * MB; size *= 6)
        compare(write_and_upload, size, "%s to the device, with writing it first");
    pauses = true;
    compare(upload, 700001, "%s to the device, after a pause");
    compare(download, 700001, "%s from the device, after a pause");
    pauses = false;
    compare(copy_within, MB, "copy %s within the device and wait");
    compare(allocate, 300 * MB, "cudaMalloc and free of %s");
    compare(allocate_a_new_size, 3 * MB, "cudaMalloc and free of sizes that never repeat");
    ASSERT_SUCCESS(cudaMalloc(&neighbour, 777));
    compare(allocate, 5003, "cudaMalloc and free of %s beside a live block");
    compare(allocate_from_pool, 100003, "allocate from a pool and free");
    compare(make_stream, 0, "create and destroy a stream");

    stay_on_one_cpu();
    for (size_t size = 2300017; size <= LARGEST; size *= 19) {
        compare(upload, size, "%s to the device, on 1 CPU");
        compare(download, size, "%s from the device, on 1 CPU");
    }
}
