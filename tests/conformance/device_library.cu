/* printf, malloc and free in device code. */
#include "scenario.h"

#include <initializer_list>
#include <unistd.h>

/* NOLINTBEGIN(clang-diagnostic-format,clang-diagnostic-format-security) */
__global__ void print_formats(const char *text, const char *null_text)
{
    printf("%d %i %u %o %x %X %c %% %5d|%-5d|%05d|%+d\n", -1, 2, 3U, 8, 255, 255, 'c', 1, 2, 3, 4);
    printf("%hd %hhd %ld %lld %llu %#lx %zu\n", 70000, 300, -(1L << 40), -5LL, ~0ULL, 1UL << 40,
           sizeof(long));
    printf("%d %f %.2e %g %10.3f|%a %G\n", 1, 1.5F, 12345.678, 1e-10, 3.14159, 1.0, 1e20);
    printf("%s %8s|%.2s %s %p %p\n", "literal", text, text, null_text, (void *)16, (void *)0);
    printf("%*d|\n", 6, 42);
    printf("%.*f|\n", 2, 1.0);
    printf("returns %d\n", printf("%d %s\n", 1, "two"));
    printf("returns %d\n", printf("no arguments\n"));
    printf("returns %d\n", printf(null_text));
}
/* NOLINTEND(clang-diagnostic-format,clang-diagnostic-format-security) */

UNRECORDED_SCENARIO(formats)
{
    char *text;
    ASSERT_SUCCESS(cudaMalloc(&text, 8));
    ASSERT_SUCCESS(cudaMemcpy(text, "device", 7, cudaMemcpyDefault));
    print_formats<<<1, 1>>>(text, NULL);
    PRINT_CALL(cudaDeviceSynchronize());
}

__global__ void print_number(int number)
{
    printf("kernel %d\n", number);
}

static void launch_and_sleep(int number, cudaStream_t stream)
{
    print_number<<<1, 1, 0, stream>>>(number);
    usleep(20000);
    puts("launched");
}

static void print_from_host(void *)
{
    puts("host function");
}

UNRECORDED_SCENARIO(flushing)
{
    cudaStream_t stream;
    cudaEvent_t event;
    int *device_value, value;
    ASSERT_SUCCESS(cudaStreamCreate(&stream) || cudaEventCreate(&event) ||
                   cudaMalloc(&device_value, 4));
    launch_and_sleep(1, stream);
    PRINT_CALL(cudaStreamSynchronize(stream));
    launch_and_sleep(2, stream);
    PRINT_CALL(cudaMemcpy(&value, device_value, sizeof value, cudaMemcpyDeviceToHost));
    launch_and_sleep(3, stream);
    ASSERT_SUCCESS(cudaEventRecord(event, stream));
    PRINT_CALL(cudaEventSynchronize(event));
    launch_and_sleep(4, stream);
    ASSERT_SUCCESS(cudaLaunchHostFunc(stream, print_from_host, NULL));
    PRINT_CALL(cudaDeviceSynchronize());
    launch_and_sleep(5, stream);
    PRINT_CALL(cudaDeviceReset());
}

UNRECORDED_SCENARIO(exit_without_synchronization)
{
    launch_and_sleep(1, NULL);
}

__global__ void allocate(int **pointer, size_t size)
{
    if ((*pointer = (int *)malloc(size)))
        **pointer = 42;
}

__global__ void print_and_free(int **pointer)
{
    printf("%d, offset %d\n", *pointer ? **pointer : -1, (int)((size_t)*pointer % 16));
    free(*pointer);
}

UNRECORDED_SCENARIO(heap)
{
    int **pointer;
    ASSERT_SUCCESS(cudaMallocManaged(&pointer, sizeof *pointer));
    for (const size_t size : {4 << 0, 5 << 20, 5 << 20, 9 << 20}) {
        allocate<<<1, 1>>>(pointer, size);
        print_and_free<<<1, 1>>>(pointer);
        PRINT_CALL(cudaDeviceSynchronize());
    }
    PRINT_CALL(cudaDeviceSetLimit(cudaLimitMallocHeapSize, 64 << 20));
    PRINT_CALL(cudaDeviceSetLimit(cudaLimitPrintfFifoSize, 64 << 20));
}
