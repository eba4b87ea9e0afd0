/* Selecting PTX from fat binaries, rejecting invalid ones, and failing the process for code that
 * cannot run. */
#include "kernel_test.h"

#include <lz4.h>
#include <sys/wait.h>
#include <zstd.h>

enum { PTX = 1, CUBIN = 2 };
enum { LZ4 = 1 << 13, ZSTD = 1 << 15, ONE_ARCHITECTURE = 1 << 20, ONE_FAMILY = 1 << 21 };

struct image {
    uint16_t kind, version;
    uint32_t header_size;
    uint64_t payload_size;
    uint32_t compressed_size, unused[2], architecture, name[2];
    uint64_t flags, reserved, uncompressed_size;
    char payload[256];
};

static struct {
    uint32_t magic;
    uint16_t version, header_size;
    uint64_t payload_size;
    struct image images[8];
} container = {.magic = 0xba55ed50, .version = 1, .header_size = 16};

/* Appends an image whose variable `tag` holds its index. */
static struct image *add_image(uint16_t kind, uint32_t architecture, uint64_t flags)
{
    const size_t index = container.payload_size / sizeof(struct image);
    struct image *image = &container.images[index];
    char text[sizeof image->payload] = "";
    const int size = 1 + snprintf(text, sizeof text,
                                  ".version 8.0\n.target sm_70\n.address_size 64\n"
                                  ".visible .global .u32 tag = %zu;\n.entry idle() { ret; }\n",
                                  index);
    *image = (struct image){kind,
                            0x101,
                            offsetof(struct image, payload),
                            sizeof text,
                            .architecture = architecture,
                            .flags = flags,
                            .uncompressed_size = (uint64_t)size};
    if (flags & LZ4)
        image->compressed_size = LZ4_compress_default(text, image->payload, size, sizeof text);
    else if (flags & ZSTD)
        image->compressed_size = ZSTD_compress(image->payload, sizeof text, text, size, 1);
    else
        memcpy(image->payload, text, sizeof text);
    container.payload_size += sizeof *image;
    return image;
}

static unsigned read_tag(CUmodule module)
{
    CUdeviceptr address;
    unsigned tag;
    ASSERT_SUCCESS(cuModuleGetGlobal(&address, NULL, module, "tag"));
    ASSERT_SUCCESS(cuMemcpyDtoH(&tag, address, sizeof tag));
    return tag;
}

static const struct {
    const char *capability;
    unsigned expected_index;
    int shared_bytes_per_sm;
} selections[] = {{"7.5", 1, 65536},  {"8.0", 0, 167936},  {"8.9", 0, 102400},
                  {"9.0", 3, 233472}, {"10.0", 5, 233472}, {"12.0", 4, 102400}};

TEST_LOOP(the_newest_compatible_ptx_is_selected, 0, COUNT_OF(selections))
{
    int shared_bytes;
    setenv("OPENCUDART_EMULATE_CAPABILITY", selections[_i].capability, 1);
    add_image(PTX, 80, LZ4), add_image(PTX, 70, 0), add_image(CUBIN, 89, 0);
    add_image(PTX, 90, ZSTD | ONE_ARCHITECTURE), add_image(PTX, 90, ZSTD);
    add_image(PTX, 100, ONE_FAMILY);
    ck_assert_uint_eq(read_tag(load_module((char *)&container)), selections[_i].expected_index);
    ASSERT_SUCCESS(cuDeviceGetAttribute(
        &shared_bytes, CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_MULTIPROCESSOR, 0));
    ck_assert_int_eq(shared_bytes, selections[_i].shared_bytes_per_sm);
}

static void initialize_and_exit(void)
{
    ASSERT_RETURNS(CUDA_ERROR_INVALID_VALUE, cuInit(0));
    exit(EXIT_SUCCESS);
}

TEST(an_unknown_capability_is_named_and_fails_the_process)
{
    setenv("OPENCUDART_EMULATE_CAPABILITY", "8.5", 1);
    capture_stderr();
    ck_assert_int_eq(WEXITSTATUS(run_in_child(initialize_and_exit)), 24);
    ASSERT_STDERR_CONTAINS("OPENCUDART_EMULATE_CAPABILITY is 8.5, but must be 7.0, ");
}

static void corrupt_image(struct image *image, int variant)
{
    container.header_size -= variant == 0;
    container.payload_size -= variant == 1;
    container.payload_size |= variant == 2 ? UINT64_MAX : 0;
    image->header_size *= variant != 3;
    image->payload_size |= variant == 4 ? UINT64_MAX : 0;
    image->compressed_size += variant == 5 ? 1000 : 0;
    image->compressed_size -= variant == 6;
    image->uncompressed_size += variant == 7;
    image->uncompressed_size -= variant == 8;
    image->uncompressed_size += variant == 9 ? UINT64_C(1) << 40 : 0;
    image->flags |= variant == 10 ? 1 << 12 : 0;
}

TEST_LOOP(an_inconsistent_fat_binary_is_rejected, 0, 22)
{
    CUmodule module;
    corrupt_image(add_image(PTX, 80, _i % 2 ? LZ4 : ZSTD), _i / 2);
    ASSERT_SUCCESS(cudaSetDevice(0));
    capture_stderr();
    ASSERT_RETURNS(CUDA_ERROR_INVALID_IMAGE, cuModuleLoadData(&module, &container));
    ASSERT_STDERR_CONTAINS("cannot load device code: the ");
}

TEST(every_truncation_is_rejected_in_a_file_and_before_an_inaccessible_page)
{
    const size_t page_size = (size_t)getpagesize(), full_size = 16 + sizeof(struct image);
    const int descriptor = memfd_create("image", 0);
    char path[64], *end = (char *)allocate_pageable(2 * page_size) + page_size;
    CUmodule module;
    add_image(PTX, 80, ZSTD);
    snprintf(path, sizeof path, "/proc/self/fd/%d", descriptor);
    ASSERT_SUCCESS(cudaSetDevice(0) || mprotect(end, page_size, PROT_NONE));
    capture_stderr();
    for (size_t size = 4; size <= full_size; size++) {
        const CUresult expected = size < full_size ? CUDA_ERROR_INVALID_IMAGE : CUDA_SUCCESS;
        ASSERT_TRUE(pwrite(descriptor, &container, size, 0) == (ssize_t)size);
        ASSERT_RETURNS(expected, cuModuleLoad(&module, path));
        ASSERT_RETURNS(expected, cuModuleLoadData(&module, memcpy(end - size, &container, size)));
    }
}

static void get_kernel_without_ptx(void)
{
    CUlibrary library;
    CUkernel kernel;
    add_image(CUBIN, 90, 0), add_image(PTX, 100, 0);
    ASSERT_SUCCESS(cuLibraryLoadData(&library, &container, NULL, NULL, 0, NULL, NULL, 0));
    ASSERT_SUCCESS(cuCtxSynchronize());
    ASSERT_RETURNS(CUDA_ERROR_NO_BINARY_FOR_GPU, cuLibraryGetKernel(&kernel, library, "idle"));
}

static void load_cubin(void)
{
    ASSERT_RETURNS(CUDA_ERROR_NO_BINARY_FOR_GPU, cuModuleLoadData(&(CUmodule){0}, "\177ELF\2\1\1"));
}

static void launch_unsupported_instruction(void)
{
    CUmodule module =
        load_module(PTX_HEADER ".entry idle() { ret; }\n"
                               ".entry future() { tcgen05.fence::after_thread_sync; }");
    ASSERT_SUCCESS(launch_1d(get_function(module, "idle"), 1, 1, 0, NULL) || cuCtxSynchronize());
    launch_1d(get_function(module, "future"), 1, 1, 0, NULL);
}

static void call_unsupported_function(void)
{
    ASSERT_RETURNS(CUDA_ERROR_NOT_SUPPORTED, cuCheckpointProcessUnlock(getpid(), NULL));
}

static const struct unsupported_case {
    void (*run)(void);
    CUresult sticky_error;
    const char *message;
} unsupported_cases[] = {
    {get_kernel_without_ptx, CUDA_ERROR_NO_BINARY_FOR_GPU,
     "cannot load idle: the emulator runs PTX, and the device code has none for compute capability "
     "9.0 (it has sm_90, compute_100); compile with -gencode arch=compute_90,code=compute_90"},
    {load_cubin, CUDA_ERROR_NO_BINARY_FOR_GPU, "the image is a cubin"},
    {launch_unsupported_instruction, CUDA_ERROR_NOT_SUPPORTED, "tcgen05.fence"},
    {call_unsupported_function, CUDA_ERROR_NOT_SUPPORTED, "not support cuCheckpointProcessUnlock"},
};

static const struct unsupported_case *current_case;
static int requested_status;

static void run_case_and_exit(void)
{
    const bool is_usable =
        getenv("OPENCUDART_EMULATE_STRICT") && current_case->run == call_unsupported_function;
    ASSERT_SUCCESS(cudaSetDevice(0));
    current_case->run();
    for (int i = 0; i < 2; i++)
        ASSERT_RETURNS(is_usable ? CUDA_SUCCESS : current_case->sticky_error, cuCtxSynchronize());
    ASSERT_SUCCESS(cudaDeviceReset() || cudaSetDevice(0) || cuCtxSynchronize());
    exit(requested_status);
}

static int get_exit_status(int status)
{
    requested_status = status;
    const int wait_status = run_in_child(run_case_and_exit);
    ASSERT_TRUE(WIFEXITED(wait_status));
    return WEXITSTATUS(wait_status);
}

TEST_LOOP(unsupported_work_fails_the_context_and_the_process, 0, COUNT_OF(unsupported_cases))
{
    current_case = &unsupported_cases[_i];
    capture_stderr();
    ck_assert_int_eq(get_exit_status(0), 24);
    ASSERT_STDERR_CONTAINS(current_case->message);
    ck_assert_int_eq(get_exit_status(3), 3);
    setenv("OPENCUDART_EMULATE_STRICT", "0", 1);
    ck_assert_int_eq(get_exit_status(0), 0);
}
