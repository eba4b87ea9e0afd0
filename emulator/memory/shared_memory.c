/* Shared mappings. An exportable one is a memfd, which another process opens through /proc. */
#include "sharing.h"

#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#define SHARED_MAGIC UINT64_C(0x314d454d4455434f)

_Static_assert(sizeof(struct shared_name) <= CU_IPC_HANDLE_SIZE, "a handle holds a name");

static void destroy(void *object)
{
    struct shared_memory *memory = object;
    if (memory->bytes)
        munmap(memory->bytes, memory->trailer.size);
    if (memory->descriptor >= 0)
        close(memory->descriptor);
}

static KIND(shared_memory_kind, struct shared_memory, .destroy = destroy);

/* Takes ownership of descriptor, which is -1 for anonymous memory. */
static CUresult map_descriptor(struct shared_memory **out, int descriptor,
                               struct shared_trailer trailer)
{
    struct shared_memory *memory = object_create(&shared_memory_kind, NULL);
    if (!memory && descriptor >= 0)
        close(descriptor);
    ALLOCATED(memory);
    memory->descriptor = descriptor;
    memory->trailer = trailer;
    void *bytes =
        mmap(NULL, trailer.size, PROT_READ | PROT_WRITE,
             MAP_SHARED | MAP_NORESERVE | (descriptor < 0 ? MAP_ANONYMOUS : 0), descriptor, 0);
    TRY(object_retire_on_error(memory, UNLESS(bytes != MAP_FAILED, CUDA_ERROR_OUT_OF_MEMORY)));
    memory->bytes = bytes;
    *out = object_retain(memory);
    return object_retire(memory);
}

CUresult shared_memory_create(struct shared_memory **out, size_t size, enum shared_content content,
                              CUdevice device, bool is_exportable)
{
    const struct shared_trailer trailer = {SHARED_MAGIC, size, (int32_t)content,
                                           devices[device].physical_index};
    if (!is_exportable)
        return map_descriptor(out, -1, trailer);
    const int descriptor = memfd_create("opencudart", MFD_CLOEXEC);
    REQUIRE(descriptor >= 0, CUDA_ERROR_OPERATING_SYSTEM);
    if (pwrite(descriptor, &trailer, sizeof trailer, (off_t)size) == sizeof trailer)
        return map_descriptor(out, descriptor, trailer);
    close(descriptor);
    return CUDA_ERROR_OUT_OF_MEMORY;
}

CUresult shared_memory_import(struct shared_memory **out, int descriptor,
                              enum shared_content content)
{
    struct shared_trailer trailer;
    struct stat status;
    VALID(fstat(descriptor, &status) == 0 && status.st_size > (off_t)sizeof trailer);
    const off_t size = status.st_size - (off_t)sizeof trailer;
    VALID(pread(descriptor, &trailer, sizeof trailer, size) == sizeof trailer);
    VALID(trailer.magic == SHARED_MAGIC && trailer.size == (uint64_t)size &&
          trailer.content == (int32_t)content);
    const int duplicate = fcntl(descriptor, F_DUPFD_CLOEXEC, 0);
    REQUIRE(duplicate >= 0, CUDA_ERROR_OPERATING_SYSTEM);
    return map_descriptor(out, duplicate, trailer);
}

CUresult shared_memory_export(void *out, const struct shared_memory *memory)
{
    const int duplicate = fcntl(memory->descriptor, F_DUPFD_CLOEXEC, 0);
    REQUIRE(duplicate >= 0, CUDA_ERROR_OPERATING_SYSTEM);
    memcpy(out, &duplicate, sizeof duplicate);
    return CUDA_SUCCESS;
}

static struct shared_name read_name(const void *handle)
{
    struct shared_name name;
    memcpy(&name, handle, sizeof name);
    return name;
}

static uint64_t get_inode(int descriptor)
{
    struct stat status;
    return fstat(descriptor, &status) == 0 ? status.st_ino : 0;
}

/* The exporter may have reused the descriptor, so no other file than the named one is opened. */
CUresult shared_memory_open(struct shared_memory **out, const void *handle,
                            enum shared_content content)
{
    const struct shared_name name = read_name(handle);
    struct stat status;
    char path[48];
    VALID(name.magic == SHARED_MAGIC);
    snprintf(path, sizeof path, "/proc/%d/fd/%d", name.process, name.descriptor);
    REQUIRE(stat(path, &status) == 0 && S_ISREG(status.st_mode) && status.st_ino == name.inode,
            CUDA_ERROR_INVALID_HANDLE);
    const int descriptor = open(path, O_RDWR | O_CLOEXEC);
    REQUIRE(descriptor >= 0, CUDA_ERROR_MAP_FAILED);
    const CUresult result = get_inode(descriptor) == name.inode
                                ? shared_memory_import(out, descriptor, content)
                                : CUDA_ERROR_INVALID_HANDLE;
    close(descriptor);
    return result;
}

void shared_memory_get_handle(void *handle, const struct shared_memory *memory)
{
    const struct shared_name name = {SHARED_MAGIC, get_inode(memory->descriptor), getpid(),
                                     memory->descriptor};
    memset(handle, 0, CU_IPC_HANDLE_SIZE);
    memcpy(handle, &name, sizeof name);
}

bool shared_memory_has_handle(const struct shared_memory *memory, const void *handle)
{
    const struct shared_name name = read_name(handle);
    return name.magic == SHARED_MAGIC && name.inode == get_inode(memory->descriptor);
}

bool shared_memory_is_own_handle(const void *handle)
{
    return read_name(handle).process == getpid();
}

CUdevice shared_memory_get_device(const struct shared_memory *memory, CUdevice default_device)
{
    for (CUdevice device = 0; device < device_count; device++)
        if (devices[device].physical_index == memory->trailer.physical_device)
            return device;
    return default_device;
}
