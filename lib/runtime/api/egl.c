/* The driver describes a frame by its first plane, and the runtime describes each plane. */
#include "runtime/api/egl.h"

#include "runtime/api/formats.h"
#include "runtime/context/context.h"

#include <string.h>
#include <sys/param.h>

/* The planes after the first, in the formats that have any. */
static const struct chroma {
    unsigned char horizontal_factor,
        vertical_factor;       /* The first plane's samples for each of theirs. */
    unsigned char paired_bits; /* Of the second plane's second channel, if it holds both U and V. */
} chromas[cudaEglColorFormatUYVY2020 + 1] = {
    [cudaEglColorFormatYUV420Planar] = {2, 2, 0},
    [cudaEglColorFormatYUV420Planar_ER] = {2, 2, 0},
    [cudaEglColorFormatYVU420Planar_ER] = {2, 2, 0},
    [cudaEglColorFormatYVU420Planar] = {2, 2, 0},
    [cudaEglColorFormatYUV420Planar_2020] = {2, 2, 0},
    [cudaEglColorFormatYVU420Planar_2020] = {2, 2, 0},
    [cudaEglColorFormatYUV420Planar_709] = {2, 2, 0},
    [cudaEglColorFormatYVU420Planar_709] = {2, 2, 0},
    [cudaEglColorFormatYUV422Planar] = {2, 1, 0},
    [cudaEglColorFormatYUV422Planar_ER] = {2, 1, 0},
    [cudaEglColorFormatYVU422Planar_ER] = {2, 1, 0},
    [cudaEglColorFormatYVU422Planar] = {2, 1, 0},
    [cudaEglColorFormatYUV444Planar] = {1, 1, 0},
    [cudaEglColorFormatYUV444Planar_ER] = {1, 1, 0},
    [cudaEglColorFormatYVU444Planar_ER] = {1, 1, 0},
    [cudaEglColorFormatYVU444Planar] = {1, 1, 0},
    [cudaEglColorFormatYUV420SemiPlanar] = {2, 2, 8},
    [cudaEglColorFormatYVU420SemiPlanar] = {2, 2, 8},
    [cudaEglColorFormatYUV420SemiPlanar_ER] = {2, 2, 8},
    [cudaEglColorFormatYVU420SemiPlanar_ER] = {2, 2, 8},
    [cudaEglColorFormatYUV420SemiPlanar_2020] = {2, 2, 8},
    [cudaEglColorFormatYVU420SemiPlanar_2020] = {2, 2, 8},
    [cudaEglColorFormatYUV420SemiPlanar_709] = {2, 2, 8},
    [cudaEglColorFormatYVU420SemiPlanar_709] = {2, 2, 8},
    [cudaEglColorFormatYUV422SemiPlanar] = {2, 1, 8},
    [cudaEglColorFormatYVU422SemiPlanar] = {2, 1, 8},
    [cudaEglColorFormatYUV422SemiPlanar_ER] = {2, 1, 8},
    [cudaEglColorFormatYVU422SemiPlanar_ER] = {2, 1, 8},
    [cudaEglColorFormatYUV444SemiPlanar] = {1, 1, 8},
    [cudaEglColorFormatYVU444SemiPlanar] = {1, 1, 8},
    [cudaEglColorFormatYUV444SemiPlanar_ER] = {1, 1, 8},
    [cudaEglColorFormatYVU444SemiPlanar_ER] = {1, 1, 8},
    [cudaEglColorFormatY10V10U10_420SemiPlanar] = {2, 2, 16},
    [cudaEglColorFormatY12V12U12_420SemiPlanar] = {2, 2, 16},
    [cudaEglColorFormatY10V10U10_420SemiPlanar_709] = {2, 2, 16},
    [cudaEglColorFormatY10V10U10_420SemiPlanar_2020] = {2, 2, 16},
    [cudaEglColorFormatY10V10U10_420SemiPlanar_ER] = {2, 2, 16},
    [cudaEglColorFormatY10V10U10_420SemiPlanar_709_ER] = {2, 2, 16},
    [cudaEglColorFormatY12V12U12_420SemiPlanar_ER] = {2, 2, 16},
    [cudaEglColorFormatY12V12U12_420SemiPlanar_709_ER] = {2, 2, 16},
    [cudaEglColorFormatY10V10U10_422SemiPlanar_2020] = {2, 1, 16},
    [cudaEglColorFormatY10V10U10_422SemiPlanar] = {2, 1, 16},
    [cudaEglColorFormatY10V10U10_422SemiPlanar_709] = {2, 1, 16},
    [cudaEglColorFormatY10V10U10_444SemiPlanar] = {1, 1, 16},
    [cudaEglColorFormatY12V12U12_444SemiPlanar] = {1, 1, 16},
    [cudaEglColorFormatY10V10U10_444SemiPlanar_ER] = {1, 1, 16},
    [cudaEglColorFormatY10V10U10_444SemiPlanar_709_ER] = {1, 1, 16},
    [cudaEglColorFormatY12V12U12_444SemiPlanar_ER] = {1, 1, 16},
    [cudaEglColorFormatY12V12U12_444SemiPlanar_709_ER] = {1, 1, 16},
};

/* Both APIs number their colour formats alike, but the runtime has no name for these. */
enum { RGB = 4, BGR = 5, YUV_EXTENDED = 30, YUV = 103 };

static cudaError_t check_frame(unsigned type, unsigned color)
{
    REQUIRE(color < COUNT_OF(chromas) && color != RGB && color != BGR && color != YUV_EXTENDED &&
                color != YUV,
            cudaErrorInvalidValue);
    return type <= cudaEglFrameTypePitch ? cudaSuccess : cudaErrorInvalidValue;
}

static cudaError_t frame_to_driver(const cudaEglFrame *runtime_value,
                                   struct egl_frame *driver_value)
{
    const cudaEglPlaneDesc *first = runtime_value->planeDesc;
    *driver_value = (struct egl_frame){.width = first->width,
                                       .height = first->height,
                                       .depth = first->depth,
                                       .pitch = first->pitch,
                                       .plane_count = runtime_value->planeCount,
                                       .type = runtime_value->frameType,
                                       .color = runtime_value->eglColorFormat};
    for (unsigned i = 0; i < MIN(runtime_value->planeCount, CUDA_EGL_MAX_PLANES); i++)
        driver_value->planes[i] = runtime_value->frameType == cudaEglFrameTypeArray
                                      ? runtime_value->frame.pArray[i]
                                      : runtime_value->frame.pPitch[i].ptr;
    TRY(format_to_driver(&first->channelDesc, &driver_value->format, &driver_value->channels));
    return check_frame(driver_value->type, driver_value->color);
}

static unsigned subsample(unsigned size, unsigned factor)
{
    return factor ? size / factor : 0;
}

/* As in NVIDIA's library, a plane that holds both U and V shows the second only in its channel
 * descriptor: its pitch and its count of channels are those of a plane that holds one. */
static cudaError_t plane_from_driver(const struct egl_frame *frame, unsigned index,
                                     cudaEglPlaneDesc *plane)
{
    const struct chroma chroma = index ? chromas[frame->color] : (struct chroma){1, 1, 0};
    plane->width = subsample(frame->width, chroma.horizontal_factor);
    plane->height = subsample(frame->height, chroma.vertical_factor);
    plane->depth = frame->depth;
    plane->pitch = subsample(frame->pitch, chroma.horizontal_factor);
    plane->numChannels = frame->channels;
    TRY(format_from_driver(frame->format, frame->channels, &plane->channelDesc));
    if (index == 1 && chroma.paired_bits)
        plane->channelDesc.y = chroma.paired_bits;
    return cudaSuccess;
}

static cudaError_t frame_from_driver(const struct egl_frame *driver_value,
                                     cudaEglFrame *runtime_value)
{
    memset(runtime_value, 0, sizeof *runtime_value);
    TRY(check_frame(driver_value->type, driver_value->color));
    runtime_value->planeCount = driver_value->plane_count;
    runtime_value->frameType = driver_value->type;
    runtime_value->eglColorFormat = driver_value->color;
    for (unsigned i = 0; i < MIN(runtime_value->planeCount, CUDA_EGL_MAX_PLANES); i++) {
        cudaEglPlaneDesc *plane = &runtime_value->planeDesc[i];
        TRY(plane_from_driver(driver_value, i, plane));
        if (runtime_value->frameType == cudaEglFrameTypeArray)
            runtime_value->frame.pArray[i] = driver_value->planes[i];
        else
            runtime_value->frame.pPitch[i] = (struct cudaPitchedPtr){
                driver_value->planes[i], plane->pitch, plane->width, plane->height};
    }
    return cudaSuccess;
}

cudaError_t egl_present_frame(cudaEglStreamConnection *connection, cudaEglFrame frame,
                              cudaStream_t *stream)
{
    struct egl_frame described;
    TRY(context_ensure());
    TRY(frame_to_driver(&frame, &described));
    return from_driver(driver.cuEGLStreamProducerPresentFrame(connection, described, stream));
}

cudaError_t egl_return_frame(cudaEglStreamConnection *connection, cudaEglFrame *frame,
                             cudaStream_t *stream)
{
    struct egl_frame found;
    REQUIRE(frame, cudaErrorInvalidResourceHandle);
    TRY(context_ensure());
    TRY_DRIVER(cuEGLStreamProducerReturnFrame(connection, &found, stream));
    return frame_from_driver(&found, frame);
}

cudaError_t egl_get_frame(cudaEglFrame *frame, cudaGraphicsResource_t resource, unsigned index,
                          unsigned level)
{
    struct egl_frame found;
    TRY(context_ensure());
    TRY_DRIVER(
        cuGraphicsResourceGetMappedEglFrame(&found, (CUgraphicsResource)resource, index, level));
    REQUIRE(frame, cudaErrorInvalidValue);
    return frame_from_driver(&found, frame);
}

/* Desktop drivers lack the function, however new they are. */
cudaError_t egl_create_event(cudaEvent_t *event, EGLSyncKHR sync, unsigned flags)
{
    TRY(context_ensure());
    const cudaError_t error = from_driver(driver.cuEventCreateFromEGLSync(event, sync, flags));
    return error == cudaErrorCallRequiresNewerDriver ? cudaErrorNotSupported : error;
}
