#include "runtime/api/textures.h"

#include "runtime/api/formats.h"
#include "runtime/api/resources.h"
#include "runtime/context/context.h"

#include <string.h>

ASSERT_SAME_VALUE(cudaAddressModeBorder, CU_TR_ADDRESS_MODE_BORDER);
ASSERT_SAME_VALUE(cudaFilterModeLinear, CU_TR_FILTER_MODE_LINEAR);
ASSERT_SAME_VALUE(cudaResViewFormatUnsignedBlockCompressed7, CU_RES_VIEW_FORMAT_UNSIGNED_BC7);

/* A view has the driver's layout up to the reserved fields, which CUDA 12's lacks. */
enum { VIEW_BYTES = offsetof(CUDA_RESOURCE_VIEW_DESC, reserved) };
static_assert(offsetof(struct cudaResourceViewDesc, lastLayer) + sizeof(unsigned) == VIEW_BYTES,
              "the layouts agree");

/* The driver accepts any read mode, and ignores those that make no sense for the format. */
static cudaError_t check_read_mode(const struct cudaTextureDesc *desc, enum texel texel)
{
    const bool raw = desc->readMode == cudaReadModeElementType;
    const bool normalized = desc->readMode == cudaReadModeNormalizedFloat;
    if (texel == TEXEL_WIDE_INTEGER || (texel == TEXEL_NARROW_INTEGER && raw))
        REQUIRE(desc->filterMode != cudaFilterModeLinear, cudaErrorInvalidFilterSetting);
    if (texel != TEXEL_NARROW_INTEGER && texel != TEXEL_VIDEO)
        REQUIRE(normalized == (texel == TEXEL_NORMALIZED), cudaErrorInvalidNormSetting);
    return cudaSuccess;
}

static unsigned get_flags(const struct cudaTextureDesc *desc, enum texel texel)
{
    const bool integer = texel == TEXEL_NARROW_INTEGER && desc->readMode == cudaReadModeElementType;
    return (integer ? CU_TRSF_READ_AS_INTEGER : 0U) |
           (desc->normalizedCoords ? CU_TRSF_NORMALIZED_COORDINATES : 0U) |
           (desc->sRGB ? CU_TRSF_SRGB : 0U) |
           (desc->disableTrilinearOptimization ? CU_TRSF_DISABLE_TRILINEAR_OPTIMIZATION : 0U) |
           (desc->seamlessCubemap ? CU_TRSF_SEAMLESS_CUBEMAP : 0U);
}

static enum cudaTextureReadMode get_read_mode(unsigned flags, enum texel texel)
{
    const bool normalized = texel == TEXEL_NORMALIZED ||
                            (texel == TEXEL_NARROW_INTEGER && !(flags & CU_TRSF_READ_AS_INTEGER));
    return normalized ? cudaReadModeNormalizedFloat : cudaReadModeElementType;
}

/* The fields that the two descriptions share, at different offsets. */
#define COPY_SETTINGS(to, from)                                                  \
    do {                                                                         \
        memcpy((to)->addressMode, (from)->addressMode, sizeof(to)->addressMode); \
        memcpy((to)->borderColor, (from)->borderColor, sizeof(to)->borderColor); \
        (to)->filterMode = (unsigned)(from)->filterMode;                         \
        (to)->mipmapFilterMode = (unsigned)(from)->mipmapFilterMode;             \
        (to)->maxAnisotropy = (from)->maxAnisotropy;                             \
        (to)->mipmapLevelBias = (from)->mipmapLevelBias;                         \
        (to)->minMipmapLevelClamp = (from)->minMipmapLevelClamp;                 \
        (to)->maxMipmapLevelClamp = (from)->maxMipmapLevelClamp;                 \
    } while (0)

static cudaError_t describe_resource(const struct cudaResourceDesc *resource,
                                     CUDA_RESOURCE_DESC *described, enum texel *texel)
{
    TRY(context_ensure());
    TRY(resource_to_driver(resource, described));
    return resource_get_texel(described, texel);
}

cudaError_t texture_create(cudaTextureObject_t *texture, const struct cudaResourceDesc *resource,
                           const struct cudaTextureDesc *desc,
                           const struct cudaResourceViewDesc *view)
{
    CUDA_RESOURCE_DESC described;
    enum texel texel;
    REQUIRE(resource, cudaErrorInvalidValue);
    REQUIRE(desc, cudaErrorInvalidResourceHandle);
    TRY(describe_resource(resource, &described, &texel));
    TRY(check_read_mode(desc, texel));

    CUDA_TEXTURE_DESC settings = {.flags = get_flags(desc, texel)};
    COPY_SETTINGS(&settings, desc);
    const CUDA_RESOURCE_VIEW_DESC *driver_view =
        view ? memcpy(&(CUDA_RESOURCE_VIEW_DESC){0}, view, VIEW_BYTES) : NULL;
    return from_driver(driver.cuTexObjectCreate(texture, &described, &settings, driver_view));
}

cudaError_t texture_get_resource(struct cudaResourceDesc *resource, cudaTextureObject_t texture)
{
    CUDA_RESOURCE_DESC found;
    REQUIRE(resource, cudaErrorInvalidValue);
    TRY(context_ensure());
    TRY_DRIVER(cuTexObjectGetResourceDesc(&found, texture));
    return resource_from_driver(&found, resource);
}

cudaError_t texture_get_desc(struct cudaTextureDesc *desc, cudaTextureObject_t texture)
{
    CUDA_RESOURCE_DESC resource;
    CUDA_TEXTURE_DESC found = {0};
    enum texel texel;
    REQUIRE(desc, cudaErrorInvalidResourceHandle);
    TRY(context_ensure());
    TRY_DRIVER(cuTexObjectGetResourceDesc(&resource, texture));
    TRY_DRIVER(cuTexObjectGetTextureDesc(&found, texture));
    TRY(resource_get_texel(&resource, &texel));

    *desc = (struct cudaTextureDesc){
        .readMode = get_read_mode(found.flags, texel),
        .normalizedCoords = !!(found.flags & CU_TRSF_NORMALIZED_COORDINATES),
        .sRGB = !!(found.flags & CU_TRSF_SRGB),
        .disableTrilinearOptimization = !!(found.flags & CU_TRSF_DISABLE_TRILINEAR_OPTIMIZATION),
        .seamlessCubemap = !!(found.flags & CU_TRSF_SEAMLESS_CUBEMAP),
    };
    COPY_SETTINGS(desc, &found);
    return cudaSuccess;
}

cudaError_t texture_get_view(struct cudaResourceViewDesc *view, cudaTextureObject_t texture)
{
    CUDA_RESOURCE_VIEW_DESC found = {0};
    TRY(context_ensure());
    TRY_DRIVER(cuTexObjectGetResourceViewDesc(&found, texture));
    if (view)
        memcpy(view, &found, sizeof *view);
    return cudaSuccess;
}

cudaError_t texture_get_max_linear_width(size_t *width, const struct cudaChannelFormatDesc *desc,
                                         int device)
{
    CUarray_format format;
    unsigned channels;
    TRY(runtime_ensure());
    REQUIRE(desc, cudaErrorInvalidValue);
    TRY(format_to_driver(desc, &format, &channels));
    return from_driver(driver.cuDeviceGetTexture1DLinearMaxWidth(width, format, channels, device));
}

cudaError_t surface_create(cudaSurfaceObject_t *surface, const struct cudaResourceDesc *resource)
{
    CUDA_RESOURCE_DESC described;
    enum texel texel;
    REQUIRE(surface && resource, cudaErrorInvalidValue);
    TRY(describe_resource(resource, &described, &texel));
    return from_driver(driver.cuSurfObjectCreate(surface, &described));
}

cudaError_t surface_get_resource(struct cudaResourceDesc *resource, cudaSurfaceObject_t surface)
{
    CUDA_RESOURCE_DESC found;
    /* NVIDIA's library returns this code. */
    REQUIRE(resource, cudaErrorInvalidDevice);
    TRY(context_ensure());
    TRY_DRIVER(cuSurfObjectGetResourceDesc(&found, surface));
    return resource_from_driver(&found, resource);
}
