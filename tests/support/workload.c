#include "workload.h"

#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

atomic_int host_registration_count;

MOCK(cuMemHostRegister)(void *start, size_t size, unsigned flags)
{
    struct rlimit locked;
    getrlimit(RLIMIT_MEMLOCK, &locked);
    const CUresult result =
        locked.rlim_cur ? cuMemHostRegister(start, size, flags) : CUDA_ERROR_OUT_OF_MEMORY;
    host_registration_count += result == CUDA_SUCCESS;
    return result;
}

void **kernel_register(const void *kernel)
{
    void **module = __cudaRegisterFatBinary(EMPTY_KERNEL_PTX);
    __cudaRegisterFunction(module, kernel, NULL, "kernel", -1, NULL, NULL, NULL, NULL, NULL);
    __cudaRegisterFatBinaryEnd(module);
    return module;
}

cudaError_t kernel_launch(const void *kernel)
{
    const dim3 one = {1, 1, 1};
    const cudaError_t error = cudaLaunchKernel(kernel, one, one, NULL, 0, cudaStreamPerThread);
    return error ? error : cudaStreamSynchronize(cudaStreamPerThread);
}

cudaError_t copy_round_trip(size_t size)
{
    static atomic_uint seed;
    char *device,
        *host = mmap(NULL, 2 * size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    for (size_t i = 0, value = seed++; i < size; i += 1021)
        host[i] = (char)value++;

    cudaError_t error = cudaMalloc((void **)&device, size);
    error = error ? error : cudaMemcpy(device, host, size, cudaMemcpyDefault);
    error = error ? error : cudaMemcpy(host + size, device, size, cudaMemcpyDefault);
    if (!error && memcmp(host, host + size, size) != 0)
        ck_abort_msg("a round trip of %zu bytes corrupted the data", size);
    munmap(host, 2 * size);
    return error ? error : cudaFree(device);
}

cudaError_t reuse_blocks(void)
{
    cudaError_t error = cudaSuccess;
    for (int i = 0; i < 3 && !error; i++) {
        void *device, *pinned;
        error = cudaMalloc(&device, MIB + 1);
        error = error ? error : cudaFree(device);
        error = error ? error : cudaMallocHost(&pinned, MIB + 1);
        error = error ? error : cudaFreeHost(pinned);
    }
    return error;
}

void start_staging(void)
{
    ASSERT_SUCCESS(copy_round_trip((size_t)32 * MIB));
}

/* Returns the rest of the line that starts with `label`, or NULL. */
static const char *find_line(const char *path, const char *label)
{
    static char line[256];
    const char *found = NULL;
    FILE *file = fopen(path, "r");
    while (file && !found && fgets(line, sizeof line, file))
        found = strstr(line, label) == line ? line + strlen(label) : NULL;
    if (file)
        fclose(file);
    return found;
}

unsigned long long read_proc_field(const char *path, const char *label, int base)
{
    const char *text = find_line(path, label);
    ck_assert_msg(text, "%s has no %s", path, label);
    return strtoull(text, NULL, base);
}

int find_workers(int ids[], int capacity)
{
    glob_t names;
    int count = 0;
    ASSERT_SUCCESS(glob("/proc/self/task/*/comm", 0, NULL, &names));
    for (char **path = names.gl_pathv; *path && count < capacity; path++)
        if (find_line(*path, "opencudart\n"))
            ids[count++] = (int)strtol(*path + strlen("/proc/self/task/"), NULL, 10);
    globfree(&names);
    return count;
}
