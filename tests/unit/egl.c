/* The driver calls that EGL interop makes, and the translation of their results. */
#include "call_recorder.h"
#include "interop.h"

enum { SEMIPLANAR_420 = 1, PLANAR_422 = 2, RGB = 4, SEMIPLANAR_444_OF_10_BITS = 22 };

static struct driver_frame {
    void *planes[3];
    unsigned width, height, depth, pitch, plane_count, channels, is_pitched, color;
    CUarray_format format;
} frame = {{HANDLE(11), HANDLE(12), HANDLE(13)},
           101,
           51,
           7,
           1001,
           2,
           1,
           1,
           SEMIPLANAR_420,
           CU_AD_FORMAT_UNSIGNED_INT8};

MOCK(cuGraphicsEGLRegisterImage)(void **resource, void *image, unsigned flags)
{
    return RECORD_CREATION(resource, "image %u %u", HANDLE_ID(image), flags);
}

MOCK(cuEventCreateFromEGLSync)(void **event, void *sync, unsigned flags)
{
    return RECORD_CREATION(event, "event %u %u", HANDLE_ID(sync), flags);
}

MOCK(cuEGLStreamConsumerConnect)(void **connection, void *stream)
{
    return RECORD_CREATION(connection, "consume %u", HANDLE_ID(stream));
}

MOCK(cuEGLStreamConsumerConnectWithFlags)(void **connection, void *stream, unsigned flags)
{
    return RECORD_CREATION(connection, "consume %u %u", HANDLE_ID(stream), flags);
}

MOCK(cuEGLStreamConsumerAcquireFrame)
(void *connection, void **resource, void *stream, unsigned timeout)
{
    return RECORD_CREATION(resource, "acquire %u %u %u", HANDLE_ID(connection), HANDLE_ID(stream),
                           timeout);
}

MOCK(cuEGLStreamConsumerReleaseFrame)(void *connection, void *resource, void *stream)
{
    return record_call("release %u %u %u", HANDLE_ID(connection), HANDLE_ID(resource),
                       HANDLE_ID(stream));
}

MOCK(cuEGLStreamConsumerDisconnect)(void *connection)
{
    return record_call("stop consuming %u", HANDLE_ID(connection));
}

MOCK(cuEGLStreamProducerConnect)(void **connection, void *stream, int width, int height)
{
    return RECORD_CREATION(connection, "produce %u %dx%d", HANDLE_ID(stream), width, height);
}

MOCK(cuEGLStreamProducerDisconnect)(void *connection)
{
    return record_call("stop producing %u", HANDLE_ID(connection));
}

MOCK(cuEGLStreamProducerPresentFrame)(void *connection, struct driver_frame input, void *stream)
{
    record_call("present %u %u:", HANDLE_ID(connection), HANDLE_ID(stream));
    return record_words(&input, offsetof(struct driver_frame, format) + sizeof input.format);
}

MOCK(cuEGLStreamProducerReturnFrame)
(void *connection, struct driver_frame *output_frame, void *stream)
{
    *output_frame = frame;
    return record_call("return %u %u", HANDLE_ID(connection), HANDLE_ID(stream));
}

MOCK(cuGraphicsResourceGetMappedEglFrame)
(struct driver_frame *output_frame, void *resource, unsigned index, unsigned level)
{
    *output_frame = frame;
    return record_call("frame %u %u of %u", index, level, HANDLE_ID(resource));
}

TEST(images_and_streams_are_connected)
{
    ASSERT_CREATES("image 5 2", cudaGraphicsEGLRegisterImage(OUTPUT, HANDLE(5), 2));
    ASSERT_CREATES("event 5 1", cudaEventCreateFromEGLSync(OUTPUT, HANDLE(5), 1));
    ASSERT_CREATES("consume 5", cudaEGLStreamConsumerConnect(OUTPUT, HANDLE(5)));
    ASSERT_CREATES("consume 5 1", cudaEGLStreamConsumerConnectWithFlags(OUTPUT, HANDLE(5), 1));
    ASSERT_CREATES("acquire 5 6 8",
                   cudaEGLStreamConsumerAcquireFrame(HANDLE(5), OUTPUT, HANDLE(6), 8));
    ASSERT_FORWARDS("release 5 6 8",
                    cudaEGLStreamConsumerReleaseFrame(HANDLE(5), HANDLE(6), HANDLE(8)));
    ASSERT_FORWARDS("stop consuming 5", cudaEGLStreamConsumerDisconnect(HANDLE(5)));
    ASSERT_CREATES("produce 5 6x8", cudaEGLStreamProducerConnect(OUTPUT, HANDLE(5), 6, 8));
    ASSERT_FORWARDS("stop producing 5", cudaEGLStreamProducerDisconnect(HANDLE(5)));
}

TEST(a_pitched_frame_is_returned_and_presented)
{
    const struct egl_frame expected = {
        .pointers = {{HANDLE(11), 1001, 101, 51}, {HANDLE(12), 500, 50, 25}},
        .planes = {{101, 51, 7, 1001, 1, .format = FORMAT(8, 0, 0, 0, Unsigned)},
                   {50, 25, 7, 500, 1, .format = FORMAT(8, 8, 0, 0, Unsigned)}},
        .plane_count = 2,
        .is_pitched = 1,
        .color_format = SEMIPLANAR_420,
    };
    struct egl_frame output_frame;
    ASSERT_FORWARDS("return 5 6",
                    cudaEGLStreamProducerReturnFrame(HANDLE(5), &output_frame, HANDLE(6)));
    ck_assert_mem_eq(&output_frame, &expected,
                     offsetof(struct egl_frame, color_format) + sizeof output_frame.color_format);
    ASSERT_FORWARDS("present 5 6: 11 0 12 0 0 0 101 51 7 1001 2 1 1 1 1;",
                    cudaEGLStreamProducerPresentFrame(HANDLE(5), output_frame, HANDLE(6)));
}

static const struct {
    unsigned color;
    struct egl_plane second_plane;
} colors[] = {
    {PLANAR_422, {50, 51, 7, 500, 1, .format = {16, 0, 0, 0, cudaChannelFormatKindUnsigned}}},
    {SEMIPLANAR_444_OF_10_BITS,
     {101, 51, 7, 1001, 1, .format = {16, 16, 0, 0, cudaChannelFormatKindUnsigned}}},
};

TEST_LOOP(the_color_format_determines_chroma_planes, 0, COUNT_OF(colors))
{
    struct egl_frame output_frame;
    frame.is_pitched = 0;
    frame.plane_count = 3;
    frame.format = CU_AD_FORMAT_UNSIGNED_INT16;
    frame.color = colors[_i].color;
    ASSERT_FORWARDS("frame 1 2 of 5",
                    cudaGraphicsResourceGetMappedEglFrame(&output_frame, HANDLE(5), 1, 2));
    ASSERT_OBJECT_EQUAL(output_frame.planes[1], colors[_i].second_plane);
    ASSERT_OBJECT_EQUAL(output_frame.arrays, frame.planes);
    recorded_calls[0] = '\0';
    ASSERT_SUCCESS(cudaEGLStreamProducerPresentFrame(HANDLE(5), output_frame, NULL));
    ck_assert_ptr_nonnull(strstr(recorded_calls, ": 11 0 12 0 13 0 101 51 7 1001 3 1 0 "));
}

TEST(invalid_frames_are_rejected)
{
    struct egl_frame invalid_frame = {.planes[0].format = FORMAT_INVALID, .color_format = RGB};
    ASSERT_NOT_FORWARDED(cudaErrorInvalidChannelDescriptor,
                         cudaEGLStreamProducerPresentFrame(HANDLE(5), invalid_frame, NULL));
    invalid_frame.planes[0].format = FORMAT_FLOAT;
    ASSERT_NOT_FORWARDED(cudaErrorInvalidValue,
                         cudaEGLStreamProducerPresentFrame(HANDLE(5), invalid_frame, NULL));
    frame.color = 1000;
    ASSERT_RETURNS(cudaErrorInvalidValue,
                   cudaGraphicsResourceGetMappedEglFrame(&invalid_frame, HANDLE(5), 0, 0));
}
