/* The driver calls that array functions and array copies make. */
#include "call_recorder.h"

#include <stdatomic.h>
#include <stdbool.h>
#include <unistd.h>

enum { ARRAY = 1, OTHER = 2, MEMORY = 1000 };

/* The mocks report the most recently created descriptor for every array. */
static CUDA_ARRAY3D_DESCRIPTOR last_descriptor;

MOCK(cuArray3DCreate)(CUarray *array, const CUDA_ARRAY3D_DESCRIPTOR *descriptor)
{
    *array = HANDLE(ARRAY);
    last_descriptor = *descriptor;
    return record_call("%zux%zux%zu format %#x*%u flags %u", last_descriptor.Width,
                       last_descriptor.Height, last_descriptor.Depth, last_descriptor.Format,
                       last_descriptor.NumChannels, last_descriptor.Flags);
}

MOCK(cuMipmappedArrayCreate)
(CUarray *array, const CUDA_ARRAY3D_DESCRIPTOR *descriptor, unsigned levels)
{
    record_call("%u levels of ", levels);
    return mock_cuArray3DCreate(array, descriptor);
}

MOCK(cuArray3DGetDescriptor)(CUDA_ARRAY3D_DESCRIPTOR *descriptor, CUarray array)
{
    if (!array)
        return CUDA_ERROR_INVALID_HANDLE;
    *descriptor = last_descriptor;
    return CUDA_SUCCESS;
}

MOCK_DESTRUCTOR(cuArrayDestroy)
MOCK_DESTRUCTOR(cuMipmappedArrayDestroy)

#define MOCK_SUBRESOURCE_GETTER(name)                                 \
    MOCK(name)(CUarray * subresource, void *parent, unsigned index)   \
    {                                                                 \
        *subresource = HANDLE(OTHER);                                 \
        return record_call(#name " %u %u", HANDLE_ID(parent), index); \
    }
MOCK_SUBRESOURCE_GETTER(cuArrayGetPlane)
MOCK_SUBRESOURCE_GETTER(cuMipmappedArrayGetLevel)

#define MOCK_SPARSE_PROPERTIES(name)                                    \
    MOCK(name)(CUDA_ARRAY_SPARSE_PROPERTIES * properties, void *handle) \
    {                                                                   \
        properties->miptailSize = 7;                                    \
        return record_call(#name " %u", HANDLE_ID(handle));             \
    }
MOCK_SPARSE_PROPERTIES(cuArrayGetSparseProperties)
MOCK_SPARSE_PROPERTIES(cuMipmappedArrayGetSparseProperties)

#define MOCK_MEMORY_REQUIREMENTS(name)                                                       \
    MOCK(name)(CUDA_ARRAY_MEMORY_REQUIREMENTS * requirements, void *handle, CUdevice device) \
    {                                                                                        \
        requirements->alignment = 7;                                                         \
        return record_call(#name " %u %d", HANDLE_ID(handle), device);                       \
    }
MOCK_MEMORY_REQUIREMENTS(cuArrayGetMemoryRequirements)
MOCK_MEMORY_REQUIREMENTS(cuMipmappedArrayGetMemoryRequirements)

static void record_endpoint(CUmemorytype type, CUarray array, CUdeviceptr address, size_t pitch,
                            size_t x, size_t y)
{
    if (type == CU_MEMORYTYPE_ARRAY)
        record_call("array%u", HANDLE_ID(array));
    else if (address < 2 * MEMORY)
        record_call("%s%llu/%zu", type == CU_MEMORYTYPE_HOST ? "host" : "memory", address, pitch);
    else
        record_call("buffer");
    if (x || y)
        record_call("@%zu,%zu", x, y);
}

#define RECORD_ENDPOINT(copy, endpoint)                                    \
    record_endpoint((copy)->endpoint##MemoryType, (copy)->endpoint##Array, \
                    (copy)->endpoint##MemoryType == CU_MEMORYTYPE_HOST     \
                        ? HANDLE_ID((copy)->endpoint##Host)                \
                        : (copy)->endpoint##Device,                        \
                    (copy)->endpoint##Pitch, (copy)->endpoint##XInBytes, (copy)->endpoint##Y)

MOCK(cuMemcpy3D)(const CUDA_MEMCPY3D *copy)
{
    record_call("%zux%zux%zu ", copy->WidthInBytes, copy->Height, copy->Depth);
    RECORD_ENDPOINT(copy, src);
    record_call(" to ");
    RECORD_ENDPOINT(copy, dst);
    return record_call(";");
}

MOCK(cuMemcpy3DAsync)(const CUDA_MEMCPY3D *copy, CUstream stream)
{
    record_call("stream %u: ", HANDLE_ID(stream));
    return mock_cuMemcpy3D(copy);
}

static cudaArray_t create_array(struct cudaChannelFormatDesc format, size_t width, size_t height)
{
    cudaArray_t array;
    ASSERT_SUCCESS(cudaMallocArray(&array, &format, width, height, 0));
    return array;
}

static const struct {
    struct cudaChannelFormatDesc desc;
    CUarray_format format;
    unsigned channels;
    const char *row_copy_prefix; /* Recorded for a copy of 10 texels. */
} formats[] = {
    {{8, 0, 0, 0, cudaChannelFormatKindUnsigned}, CU_AD_FORMAT_UNSIGNED_INT8, 1, "10x"},
    {{32, 32, 32, 32, cudaChannelFormatKindSigned}, CU_AD_FORMAT_SIGNED_INT32, 4, "160x"},
    {{16, 16, 0, 0, cudaChannelFormatKindFloat}, CU_AD_FORMAT_HALF, 2, "40x"},
    {{16, 16, 0, 0, cudaChannelFormatKindSignedNormalized16X2},
     CU_AD_FORMAT_SNORM_INT16X2,
     2,
     "40x"},
    {{10, 10, 10, 2, cudaChannelFormatKindUnsignedNormalized1010102},
     CU_AD_FORMAT_UNORM_INT_101010_2,
     4,
     "40x"},
    {{8, 0, 0, 0, cudaChannelFormatKindSignedBlockCompressed4}, CU_AD_FORMAT_BC4_SNORM, 1, "24x"},
    {{16, 16, 16, 0, cudaChannelFormatKindSignedBlockCompressed6H},
     CU_AD_FORMAT_BC6H_SF16,
     3,
     "48x"},
};

TEST_LOOP(formats_round_trip, 0, COUNT_OF(formats))
{
    struct cudaChannelFormatDesc actual;
    cudaArray_t array = create_array(formats[_i].desc, 16, 16);
    ck_assert_int_eq(last_descriptor.Format, formats[_i].format);
    ck_assert_uint_eq(last_descriptor.NumChannels, formats[_i].channels);
    ASSERT_SUCCESS(cudaGetChannelDesc(&actual, array));
    ASSERT_OBJECT_EQUAL(actual, formats[_i].desc);

    recorded_calls[0] = '\0';
    ASSERT_SUCCESS(cudaMemcpy3D(&(struct cudaMemcpy3DParms){
        .srcArray = array, .dstArray = array, .extent = {10, 1, 1}, .kind = cudaMemcpyDefault}));
    ck_assert_ptr_eq(strstr(recorded_calls, formats[_i].row_copy_prefix), recorded_calls);
}

TEST(invalid_formats_and_extents_are_rejected)
{
    const struct cudaChannelFormatDesc invalid_formats[] = {
        FORMAT_INVALID,
        FORMAT(8, 0, 0, 0, Float),
        FORMAT(8, 16, 0, 0, Signed),
        FORMAT(8, 0, 0, 8, Signed),
        FORMAT(8, 0, 0, 0, UnsignedNormalized8X2),
        cudaCreateChannelDesc(0, 0, 0, 0, cudaChannelFormatKindNone)};
    cudaArray_t array = HANDLE(OTHER);
    for (size_t i = 0; i < COUNT_OF(invalid_formats); i++)
        ASSERT_NOT_FORWARDED(cudaErrorInvalidChannelDescriptor,
                             cudaMallocArray(&array, &invalid_formats[i], 8, 8, 0));
    ck_assert_ptr_null(array);
    ASSERT_NOT_FORWARDED(cudaErrorInvalidValue, cudaMallocArray(&array, &FORMAT_INVALID, 0, 8, 0));
    ASSERT_NOT_FORWARDED(cudaErrorInvalidValue,
                         cudaMallocArray(&array, &FORMAT_FLOAT, 8, 8, cudaArrayLayered));
    ASSERT_NOT_FORWARDED(cudaErrorInvalidValue,
                         cudaMalloc3DArray(&array, &FORMAT_FLOAT, EXTENT(8, 0, 6), 0));
    ASSERT_NOT_FORWARDED(
        cudaErrorInvalidValue,
        cudaMalloc3DArray(&array, &FORMAT_FLOAT, EXTENT(8, 8, 12), cudaArrayCubemap));
}

TEST(arrays_are_created_described_and_freed)
{
    struct cudaArraySparseProperties sparse;
    struct cudaArrayMemoryRequirements requirements;
    struct cudaExtent extent;
    cudaArray_t array, plane;
    unsigned flags;
    ASSERT_FORWARDS("8x8x12 format 0x20*1 flags 5",
                    cudaMalloc3DArray(&array, &FORMAT_FLOAT, EXTENT(8, 8, 12),
                                      cudaArrayCubemap | cudaArrayLayered));
    ASSERT_SUCCESS(cudaArrayGetInfo(NULL, &extent, &flags, array));
    ck_assert(extent.width == 8 && extent.height == 8 && extent.depth == 12);
    ck_assert_uint_eq(flags, cudaArrayCubemap | cudaArrayLayered);
    ASSERT_FORWARDS("cuArrayGetPlane 1 3", cudaArrayGetPlane(&plane, array, 3));
    ASSERT_HANDLE_EQUAL(plane, OTHER);
    ASSERT_FORWARDS("cuArrayGetSparseProperties 1", cudaArrayGetSparseProperties(&sparse, array));
    ASSERT_FORWARDS("cuArrayGetMemoryRequirements 1 0",
                    cudaArrayGetMemoryRequirements(&requirements, array, 0));
    ck_assert(sparse.miptailSize == 7 && requirements.alignment == 7);
    ASSERT_FORWARDS("cuArrayDestroy 1", cudaFreeArray(array));
    ASSERT_NOT_FORWARDED(cudaSuccess, cudaFreeArray(NULL));
}

TEST(mipmaps_are_created_described_and_freed)
{
    struct cudaArraySparseProperties sparse;
    struct cudaArrayMemoryRequirements requirements;
    cudaMipmappedArray_t mipmap;
    cudaArray_t level;
    ASSERT_FORWARDS("3 levels of 8x4x0 format 0x20*1 flags 2",
                    cudaMallocMipmappedArray(&mipmap, &FORMAT_FLOAT, EXTENT(8, 4, 0), 3, 2));
    ASSERT_FORWARDS("cuMipmappedArrayGetLevel 1 2", cudaGetMipmappedArrayLevel(&level, mipmap, 2));
    ASSERT_HANDLE_EQUAL(level, OTHER);
    ASSERT_FORWARDS("cuMipmappedArrayGetSparseProperties 1",
                    cudaMipmappedArrayGetSparseProperties(&sparse, mipmap));
    ASSERT_FORWARDS("cuMipmappedArrayGetMemoryRequirements 1 0",
                    cudaMipmappedArrayGetMemoryRequirements(&requirements, mipmap, 0));
    ck_assert(sparse.miptailSize == 7 && requirements.alignment == 7);
    ASSERT_FORWARDS("cuMipmappedArrayDestroy 1", cudaFreeMipmappedArray(mipmap));
}

TEST(a_2d_copy_is_one_driver_call)
{
    cudaArray_t array = create_array(FORMAT_FLOAT, 8, 4);
    void *memory = HANDLE(MEMORY);
    ASSERT_FORWARDS("16x2x1 host1000/40 to array1@8,1;",
                    cudaMemcpy2DToArray(array, 8, 1, memory, 40, 16, 2, cudaMemcpyHostToDevice));
    ASSERT_FORWARDS("stream 2: 16x2x1 array1@8,1 to memory1000/40;",
                    cudaMemcpy2DFromArrayAsync(memory, 40, array, 8, 1, 16, 2, cudaMemcpyDefault,
                                               cudaStreamPerThread));
    ASSERT_FORWARDS(
        "16x2x1 array2@4,2 to array1@8,1;",
        cudaMemcpy2DArrayToArray(array, 8, 1, HANDLE(OTHER), 4, 2, 16, 2, cudaMemcpyDefault));
    ASSERT_NOT_FORWARDED(cudaErrorInvalidPitchValue,
                         cudaMemcpy2DToArray(array, 0, 0, memory, 8, 16, 2, cudaMemcpyDefault));
    ASSERT_NOT_FORWARDED(
        cudaErrorInvalidMemcpyDirection,
        cudaMemcpy2DFromArray(memory, 40, array, 0, 0, 16, 2, cudaMemcpyHostToDevice));
}

TEST_LOOP(linear_copies_wrap_across_rows, 0, 2)
{
    cudaArray_t array = _i ? create_array(FORMAT_BC1, 14, 14) : create_array(FORMAT_FLOAT, 8, 4);
    void *memory = HANDLE(MEMORY);
    ASSERT_FORWARDS("24x1x1 host1000/32 to array1@8,0;32x2x1 host1024/32 to array1@0,1;"
                    "16x1x1 host1088/32 to array1@0,3;",
                    cudaMemcpyToArray(array, 8, 0, memory, 104, cudaMemcpyHostToDevice));
    ASSERT_FORWARDS("32x4x1 array1 to host1000/32;",
                    cudaMemcpyFromArray(memory, array, 0, 0, 128, cudaMemcpyDeviceToHost));
    ASSERT_FORWARDS(
        "24x1x1 array2@8,0 to buffer;8x1x1 array2@0,1 to buffer;32x1x1 buffer to array1@0,2;",
        cudaMemcpyArrayToArray(array, 0, 2, HANDLE(OTHER), 8, 0, 32, cudaMemcpyDefault));
    ASSERT_NOT_FORWARDED(cudaErrorInvalidValue,
                         cudaMemcpyToArray(array, 40, 0, memory, 8, cudaMemcpyDefault));
}

static void sleep_then_set_flag(void *done)
{
    usleep(2000);
    *(atomic_bool *)done = true;
}

/* Six rounds, so that the buffer comes from the cache. Odd rounds fail after the copy into the
 * buffer. */
TEST(the_temporary_buffer_outlives_pending_stream_work)
{
    cudaArray_t array = create_array(FORMAT_FLOAT, 8, 4);
    for (size_t round = 0; round < 6; round++) {
        atomic_bool done = false;
        ASSERT_SUCCESS(cudaLaunchHostFunc(NULL, sleep_then_set_flag, &done));
        ASSERT_RETURNS(round % 2 ? cudaErrorInvalidValue : cudaSuccess,
                       cudaMemcpyArrayToArray(array, round % 2 * 40, 0, array, 0, 0, 2 << 20,
                                              cudaMemcpyDefault));
        ck_assert(done);
    }
}

TEST(a_3d_copy_counts_texels_in_arrays_and_elements_in_memory)
{
    struct cudaMemcpy3DParms copy = {.srcArray = create_array(FORMAT_BC1, 16, 16),
                                     .srcPos = {4, 4, 0},
                                     .dstPtr = {HANDLE(MEMORY), 40, 0, 5},
                                     .dstPos = {2, 1, 0},
                                     .extent = {8, 6, 1},
                                     .kind = cudaMemcpyDeviceToHost};
    ASSERT_FORWARDS("16x2x1 array1@8,1 to host1000/40@16,1;", cudaMemcpy3D(&copy));
    copy.kind = cudaMemcpyHostToDevice;
    ASSERT_NOT_FORWARDED(cudaErrorInvalidValue, cudaMemcpy3D(&copy));
}
