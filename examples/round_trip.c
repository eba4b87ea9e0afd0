/* An ordinary program on the runtime API. It lists the devices, and then two threads each select
 * one, send it data, fetch the data back and verify it. */
#include <cuda_runtime_api.h>

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { THREAD_COUNT = 2, MIB = 1 << 20, BUFFER_BYTES = 8 * MIB };

#define CHECK(call) check_result(call, #call)

struct task {
    pthread_t thread;
    int index;
    int device;
};

static void check_result(cudaError_t error, const char *call)
{
    if (error == cudaSuccess)
        return;
    fprintf(stderr, "%s: %s\n", call, cudaGetErrorString(error));
    exit(EXIT_FAILURE);
}

static int list_devices(void)
{
    int count;
    CHECK(cudaGetDeviceCount(&count));
    for (int device = 0; device < count; device++) {
        struct cudaDeviceProp properties;
        CHECK(cudaGetDeviceProperties(&properties, device));
        printf("device %d: %s, %zu MiB\n", device, properties.name,
               properties.totalGlobalMem / MIB);
    }
    return count;
}

static void copy_through_device(void *to, const void *from)
{
    cudaStream_t stream;
    void *on_device;
    CHECK(cudaStreamCreate(&stream));
    CHECK(cudaMalloc(&on_device, BUFFER_BYTES));
    CHECK(cudaMemcpyAsync(on_device, from, BUFFER_BYTES, cudaMemcpyHostToDevice, stream));
    CHECK(cudaMemcpyAsync(to, on_device, BUFFER_BYTES, cudaMemcpyDeviceToHost, stream));
    CHECK(cudaStreamSynchronize(stream));
    CHECK(cudaFree(on_device));
    CHECK(cudaStreamDestroy(stream));
}

/* Returns the task if the data came back intact. */
static void *run_round_trip(void *argument)
{
    struct task *task = argument;
    void *sent, *received;
    CHECK(cudaSetDevice(task->device));
    CHECK(cudaMallocHost(&sent, BUFFER_BYTES));
    CHECK(cudaMallocHost(&received, BUFFER_BYTES));

    int *values = sent;
    for (int i = 0; i < BUFFER_BYTES / (int)sizeof *values; i++)
        values[i] = i * THREAD_COUNT + task->index;
    copy_through_device(received, sent);
    const int intact = memcmp(received, sent, BUFFER_BYTES) == 0;

    CHECK(cudaFreeHost(sent));
    CHECK(cudaFreeHost(received));
    return intact ? task : NULL;
}

int main(void)
{
    const int device_count = list_devices();
    struct task tasks[THREAD_COUNT];
    for (int i = 0; i < THREAD_COUNT; i++) {
        tasks[i] = (struct task){.index = i, .device = i % device_count};
        if (pthread_create(&tasks[i].thread, NULL, run_round_trip, &tasks[i]))
            CHECK(cudaErrorOperatingSystem);
    }

    int status = EXIT_SUCCESS;
    for (int i = 0; i < THREAD_COUNT; i++) {
        void *intact;
        pthread_join(tasks[i].thread, &intact);
        printf("thread %d: %d MiB to device %d and back: %s\n", i, BUFFER_BYTES / MIB,
               tasks[i].device, intact ? "intact" : "CORRUPTED");
        if (!intact)
            status = EXIT_FAILURE;
    }
    return status;
}
