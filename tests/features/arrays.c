/* Arrays, mipmapped arrays and their copies. */
#include "driver_arrays.h"

#define BYTES CU_AD_FORMAT_UNSIGNED_INT8

static const char letters[] = "abcdefghijklmnopqrstuvwx";

/* 2 x 3 x 2 elements of 2 bytes. */
static CUarray create_letter_array(void)
{
    activate_primary_context(0);
    CUarray array = create_driver_array((CUDA_ARRAY3D_DESCRIPTOR){2, 3, 2, BYTES, 2, 0});
    upload_to_array(array, letters, 4, 3, 2);
    return array;
}

TEST(a_copy_addresses_bytes_rows_and_slices)
{
    char result[9] = "";
    const CUDA_MEMCPY3D copy = {.srcXInBytes = 2,
                                .srcY = 1,
                                .srcMemoryType = CU_MEMORYTYPE_ARRAY,
                                .srcArray = create_letter_array(),
                                .dstMemoryType = CU_MEMORYTYPE_HOST,
                                .dstHost = result,
                                .dstPitch = 2,
                                .dstHeight = 2,
                                .WidthInBytes = 2,
                                .Height = 2,
                                .Depth = 2};
    ASSERT_SUCCESS(cuMemcpy3D(&copy));
    ck_assert_str_eq(result, "ghklstwx");
}

TEST(a_pitch_and_a_height_of_zero_mean_packed)
{
    char result[sizeof letters] = "";
    const CUDA_MEMCPY3D copy = {.srcMemoryType = CU_MEMORYTYPE_ARRAY,
                                .srcArray = create_letter_array(),
                                .dstMemoryType = CU_MEMORYTYPE_HOST,
                                .dstHost = result,
                                .WidthInBytes = 4,
                                .Height = 3,
                                .Depth = 2};
    ASSERT_SUCCESS(cuMemcpy3D(&copy));
    ck_assert_str_eq(result, letters);
}

TEST(an_ordinary_array_has_no_planes_or_sparse_properties)
{
    CUarray array = create_letter_array();
    ASSERT_RETURNS(CUDA_ERROR_INVALID_VALUE, cuArrayGetPlane(&(CUarray){0}, array, 0));
    ASSERT_RETURNS(CUDA_ERROR_INVALID_VALUE,
                   cuArrayGetSparseProperties(&(CUDA_ARRAY_SPARSE_PROPERTIES){0}, array));
}

TEST(a_batched_copy_counts_elements)
{
    char result[5] = "";
    CUDA_MEMCPY3D_BATCH_OP copy = {
        .src = {CU_MEMCPY_OPERAND_TYPE_ARRAY, .op.array = {create_letter_array(), {1, 1, 1}}},
        .dst = {CU_MEMCPY_OPERAND_TYPE_POINTER, .op.ptr.ptr = (uintptr_t)result},
        .extent = {1, 2, 1},
        .srcAccessOrder = CU_MEMCPY_SRC_ACCESS_ORDER_STREAM};
    ASSERT_SUCCESS(cuMemcpy3DBatchAsync(1, &copy, 0, create_driver_stream(0)));
    ASSERT_SUCCESS(cuCtxSynchronize());
    ck_assert_str_eq(result, "stwx");
}

TEST_LOOP(a_copy_past_any_edge_is_rejected, 0, 3)
{
    CUDA_MEMCPY3D copy = describe_upload(create_letter_array(), letters, 4, 3, 2);
    *(size_t *[]){&copy.dstXInBytes, &copy.dstY, &copy.dstZ}[_i] = 1;
    ASSERT_RETURNS(CUDA_ERROR_INVALID_VALUE, cuMemcpy3D(&copy));
}

TEST(one_dimensional_copies_take_byte_offsets)
{
    char result[5] = "";
    CUarray first, second;
    activate_primary_context(0);
    const CUdeviceptr memory = allocate_device_memory(4);
    ASSERT_SUCCESS(cuArrayCreate(&first, &(CUDA_ARRAY_DESCRIPTOR){8, 0, BYTES, 1}));
    ASSERT_SUCCESS(cuArrayCreate(&second, &(CUDA_ARRAY_DESCRIPTOR){8, 0, BYTES, 1}));
    ASSERT_SUCCESS(cuMemcpyHtoA(first, 1, letters, 7));
    ASSERT_SUCCESS(cuMemcpyAtoA(second, 4, first, 2, 4));
    ASSERT_SUCCESS(cuMemcpyAtoD(memory, second, 4, 4));
    ASSERT_SUCCESS(cuMemcpyDtoA(first, 0, memory, 4));
    ASSERT_SUCCESS(cuMemcpyAtoH(result, first, 1, 4));
    ck_assert_str_eq(result, "cded");
    ASSERT_RETURNS(CUDA_ERROR_INVALID_VALUE, cuMemcpyAtoH(result, first, 5, 4));
    ASSERT_SUCCESS(cuArrayDestroy(first));
    ASSERT_RETURNS(CUDA_ERROR_INVALID_HANDLE, cuMemcpyAtoH(result, first, 0, 4));
}

TEST(a_graph_copies_to_an_array)
{
    char result[3] = "";
    CUarray array = create_letter_array();
    const CUDA_MEMCPY3D copy = describe_upload(array, "yz", 2, 1, 1);
    CUgraph graph = create_graph();
    ASSERT_SUCCESS(cuGraphAddMemcpyNode(&(CUgraphNode){0}, graph, NULL, 0, &copy,
                                        activate_primary_context(0)));
    ASSERT_SUCCESS(run_executable(instantiate_graph(graph)));
    ASSERT_SUCCESS(cuMemcpyAtoH(result, array, 0, 2));
    ck_assert_str_eq(result, "yz");
}

TEST(levels_halve_every_size_but_the_layer_count)
{
    CUDA_ARRAY3D_DESCRIPTOR descriptor = {9, 2, 5, BYTES, 1, CUDA_ARRAY3D_LAYERED};
    CUmipmappedArray mipmap;
    CUarray level;
    activate_primary_context(0);
    const size_t free_bytes = get_free_memory();
    ASSERT_SUCCESS(cuMipmappedArrayCreate(&mipmap, &descriptor, 99));
    ASSERT_RETURNS(CUDA_ERROR_INVALID_VALUE, cuMipmappedArrayGetLevel(&level, mipmap, 4));
    ASSERT_SUCCESS(cuMipmappedArrayGetLevel(&level, mipmap, 2));
    ASSERT_SUCCESS(cuArray3DGetDescriptor(&descriptor, level));
    ASSERT_TRUE(descriptor.Width == 2 && descriptor.Height == 1 && descriptor.Depth == 5);
    ASSERT_TRUE(get_free_memory() < free_bytes);
    ASSERT_SUCCESS(cuMipmappedArrayDestroy(mipmap));
    ck_assert_uint_eq(get_free_memory(), free_bytes);
    ASSERT_RETURNS(CUDA_ERROR_INVALID_HANDLE, cuArray3DGetDescriptor(&descriptor, level));
}

TEST(a_reset_destroys_arrays)
{
    CUarray array = create_letter_array();
    ASSERT_SUCCESS(cuDevicePrimaryCtxReset(0));
    activate_primary_context(0);
    ASSERT_RETURNS(CUDA_ERROR_INVALID_HANDLE, cuArrayDestroy(array));
}

TEST(invalid_descriptors_are_rejected)
{
    static const CUDA_ARRAY3D_DESCRIPTOR descriptors[] = {
        {0, 0, 0, BYTES, 1, 0},
        {8, 0, 2, BYTES, 1, 0},
        {8, 8, 0, BYTES, 3, 0},
        {8, 8, 0, (CUarray_format)0, 1, 0},
        {131073, 0, 0, BYTES, 1, 0},
        {8, 8, 2049, BYTES, 1, CUDA_ARRAY3D_LAYERED},
        {8, 4, 6, BYTES, 1, CUDA_ARRAY3D_CUBEMAP},
        {8, 8, 2, BYTES, 1, CUDA_ARRAY3D_TEXTURE_GATHER},
    };
    activate_primary_context(0);
    FOR_EACH(descriptor, descriptors)
        ASSERT_RETURNS(CUDA_ERROR_INVALID_VALUE, cuArray3DCreate(&(CUarray){0}, descriptor));
}
