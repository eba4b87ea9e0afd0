#include "runtime/api/copy_arrays.h"

#include "runtime/api/copy.h"
#include "runtime/api/copy_3d.h"
#include "runtime/api/formats.h"
#include "runtime/api/memory.h"
#include "runtime/context/context.h"

#include <sys/param.h>

/* A copy between a position in an array and linear memory. */
struct array_copy {
    bool is_to_array;
    struct copy_endpoint array;
    const char *memory;
    size_t pitch;
    CUmemorytype memory_type;
};

static struct copy_endpoint describe_array(cudaArray_const_t array, size_t x, size_t y)
{
    return endpoint_from_array((CUarray)array, (struct copy_position){x, y, 0});
}

static cudaError_t set_memory_type(struct array_copy *copy, enum cudaMemcpyKind kind)
{
    struct direction direction;
    TRY(copy_get_direction(kind, &direction));
    REQUIRE((copy->is_to_array ? direction.dst : direction.src) != CU_MEMORYTYPE_HOST,
            cudaErrorInvalidMemcpyDirection);
    copy->memory_type = copy->is_to_array ? direction.src : direction.dst;
    return cudaSuccess;
}

/* As a 3D copy, of the first layer: a 2D one may reject a pitch that cuMemAllocPitch did not
 * return, and has no unaligned asynchronous variant. */
static cudaError_t submit_rectangle(struct copy_endpoint dst, struct copy_endpoint src,
                                    size_t width, size_t height, struct stream_mode mode)
{
    return copy_3d_submit(
        &(union copy_descriptor){.src = src, .dst = dst, .extent = {width, height, 1}}, mode);
}

static cudaError_t submit_array_copy(const struct array_copy *copy, size_t width, size_t height,
                                     struct stream_mode mode)
{
    const struct copy_endpoint memory =
        endpoint_from_memory(copy->memory_type, copy->memory, copy->pitch, 0);
    return copy->is_to_array ? submit_rectangle(copy->array, memory, width, height, mode)
                             : submit_rectangle(memory, copy->array, width, height, mode);
}

/* Rejects the video formats that only the driver has. */
static cudaError_t check_format(CUarray array)
{
    struct element element;
    return array_get_element(array, &element);
}

static cudaError_t copy_rectangle(struct array_copy copy, size_t width, size_t height,
                                  enum cudaMemcpyKind kind, struct stream_mode mode)
{
    TRY(context_ensure());
    if (!width || !height)
        return cudaSuccess;
    /* As under NVIDIA's library, the driver checks a single row's pitch, with another error. */
    REQUIRE(height == 1 || width <= copy.pitch, cudaErrorInvalidPitchValue);
    TRY(set_memory_type(&copy, kind));
    TRY(check_format(copy.array.array));
    return submit_array_copy(&copy, width, height, mode);
}

cudaError_t copy_2d_to_array(cudaArray_t dst, size_t x, size_t y, const void *src, size_t pitch,
                             size_t width, size_t height, enum cudaMemcpyKind kind,
                             struct stream_mode mode)
{
    return copy_rectangle((struct array_copy){true, describe_array(dst, x, y), src, pitch, 0},
                          width, height, kind, mode);
}

cudaError_t copy_2d_from_array(void *dst, size_t pitch, cudaArray_const_t src, size_t x, size_t y,
                               size_t width, size_t height, enum cudaMemcpyKind kind,
                               struct stream_mode mode)
{
    return copy_rectangle((struct array_copy){false, describe_array(src, x, y), dst, pitch, 0},
                          width, height, kind, mode);
}

static cudaError_t check_device_to_device(enum cudaMemcpyKind kind)
{
    REQUIRE(kind == cudaMemcpyDeviceToDevice || kind == cudaMemcpyDefault,
            cudaErrorInvalidMemcpyDirection);
    return cudaSuccess;
}

cudaError_t copy_2d_between_arrays(cudaArray_t dst, size_t dst_x, size_t dst_y,
                                   cudaArray_const_t src, size_t src_x, size_t src_y, size_t width,
                                   size_t height, enum cudaMemcpyKind kind, struct stream_mode mode)
{
    TRY(context_ensure());
    if (!width || !height)
        return cudaSuccess;
    TRY(check_device_to_device(kind));
    TRY(check_format((CUarray)src));
    return submit_rectangle(describe_array(dst, dst_x, dst_y), describe_array(src, src_x, src_y),
                            width, height, mode);
}

/* In up to three copies: the rest of the first row, whole rows, and the start of the last. */
static cudaError_t submit_bytes(struct array_copy copy, size_t size, struct stream_mode mode)
{
    struct copy_position *position = &copy.array.position;
    TRY(array_get_row_bytes(copy.array.array, &copy.pitch));
    REQUIRE(position->x <= copy.pitch, cudaErrorInvalidValue);
    while (size) {
        const size_t width = MIN(size, copy.pitch - position->x);
        const size_t height = position->x ? 1 : size / width;
        TRY(submit_array_copy(&copy, width, height, mode));
        *position = (struct copy_position){0, position->y + height, 0};
        copy.memory = to_pointer(to_address(copy.memory) + width * height);
        size -= width * height;
    }
    return cudaSuccess;
}

static cudaError_t copy_bytes(struct array_copy copy, size_t size, enum cudaMemcpyKind kind,
                              struct stream_mode mode)
{
    TRY(context_ensure());
    /* NVIDIA's library copies nothing for an invalid kind here, and succeeds. */
    if (!size || (unsigned)kind > cudaMemcpyDefault)
        return cudaSuccess;
    TRY(set_memory_type(&copy, kind));
    return submit_bytes(copy, size, mode);
}

cudaError_t copy_to_array(cudaArray_t dst, size_t x, size_t y, const void *src, size_t size,
                          enum cudaMemcpyKind kind, struct stream_mode mode)
{
    return copy_bytes((struct array_copy){true, describe_array(dst, x, y), src, 0, 0}, size, kind,
                      mode);
}

cudaError_t copy_from_array(void *dst, cudaArray_const_t src, size_t x, size_t y, size_t size,
                            enum cudaMemcpyKind kind, struct stream_mode mode)
{
    return copy_bytes((struct array_copy){false, describe_array(src, x, y), dst, 0, 0}, size, kind,
                      mode);
}

/* Through a buffer, since the ranges may overlap and their rows may end at different offsets.
 * Freeing the buffer waits for the copies, after an error too. */
cudaError_t copy_between_arrays(cudaArray_t dst, size_t dst_x, size_t dst_y, cudaArray_const_t src,
                                size_t src_x, size_t src_y, size_t size, enum cudaMemcpyKind kind,
                                struct stream_mode mode)
{
    void *buffer;
    TRY(context_ensure());
    if (!size)
        return cudaSuccess;
    TRY(check_device_to_device(kind));
    TRY(memory_allocate(&buffer, size));
    cudaError_t error = copy_from_array(buffer, src, src_x, src_y, size, kind, mode);
    if (error == cudaSuccess)
        error = copy_to_array(dst, dst_x, dst_y, buffer, size, kind, mode);
    const cudaError_t free_error = from_driver(driver.cuMemFree(to_address(buffer)));
    return error == cudaSuccess ? free_error : error;
}
