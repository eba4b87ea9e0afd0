#include "runtime/api/fill.h"

#include "runtime/context/context.h"

cudaError_t fill_linear(void *pointer, int value, size_t size, struct stream_mode mode)
{
    TRY(context_ensure());
    if (!size)
        return cudaSuccess;
    return CALL_IN_MODE(mode, cuMemsetD8, cuMemsetD8Async, to_address(pointer),
                        (unsigned char)value, size);
}

cudaError_t fill_2d(void *pointer, size_t pitch, int value, size_t width, size_t height,
                    struct stream_mode mode)
{
    TRY(context_ensure());
    if (!width || !height)
        return cudaSuccess;
    return CALL_IN_MODE(mode, cuMemsetD2D8, cuMemsetD2D8Async, to_address(pointer), pitch,
                        (unsigned char)value, width, height);
}

cudaError_t fill_3d(struct cudaPitchedPtr pointer, int value, struct cudaExtent extent,
                    struct stream_mode mode)
{
    size_t rows, slice;
    TRY(context_ensure());
    if (!extent.width || !extent.height || !extent.depth)
        return cudaSuccess;
    REQUIRE(!__builtin_mul_overflow(extent.height, extent.depth, &rows) &&
                !__builtin_mul_overflow(pointer.pitch, pointer.ysize, &slice) &&
                (rows == 1 || (extent.width <= pointer.pitch && extent.height <= pointer.ysize)),
            cudaErrorInvalidValue);

    if (extent.depth == 1 || extent.height == pointer.ysize)
        return fill_2d(pointer.ptr, pointer.pitch, value, extent.width, rows, mode);
    for (size_t z = 0; z < extent.depth; z++)
        TRY(fill_2d(to_pointer(to_address(pointer.ptr) + z * slice), pointer.pitch, value,
                    extent.width, extent.height, mode));
    return cudaSuccess;
}
