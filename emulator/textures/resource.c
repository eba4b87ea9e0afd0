/* The memory and the format of a texture or a surface, and the views of an array. */
#include "textures.h"

#define ATTRIBUTE(name) ((unsigned)device_get_fixed_attribute(CU_DEVICE_ATTRIBUTE_##name))

static CUresult set_format(struct simt_texture *descriptor, struct array_format format)
{
    REQUIRE_SUPPORTED(format.channel_bytes,
                      "textures and surfaces with a block-compressed or 10-bit format");
    descriptor->channel_kind = format.channel_kind;
    descriptor->channel_bytes = format.channel_bytes;
    descriptor->channel_count = format.channel_count;
    return CUDA_SUCCESS;
}

static CUresult describe_rows(struct simt_texture *descriptor, CUdeviceptr address, size_t width,
                              size_t height, size_t pitch)
{
    VALID(address % ATTRIBUTE(TEXTURE_ALIGNMENT) == 0 && block_find_overlapping(address, 1));
    descriptor->layer_count = descriptor->level_count = 1;
    descriptor->levels[0] =
        (struct simt_texture_level){address, pitch, 0, {(uint32_t)width, (uint32_t)height, 1}};
    return CUDA_SUCCESS;
}

static CUresult describe_linear(struct simt_texture *descriptor, const CUDA_RESOURCE_DESC *resource)
{
    struct array_format format;
    TRY(array_find_format(&format, resource->res.linear.format, resource->res.linear.numChannels));
    const size_t width = resource->res.linear.sizeInBytes / format.element_bytes;
    VALID(format.element_width == 1 && width && width <= ATTRIBUTE(MAXIMUM_TEXTURE1D_LINEAR_WIDTH));
    TRY(set_format(descriptor, format));
    return describe_rows(descriptor, resource->res.linear.devPtr, width, 1, 0);
}

static CUresult describe_pitched(struct simt_texture *descriptor,
                                 const CUDA_RESOURCE_DESC *resource)
{
    const size_t width = resource->res.pitch2D.width, height = resource->res.pitch2D.height;
    const size_t pitch = resource->res.pitch2D.pitchInBytes;
    struct array_format format;
    TRY(array_find_format(&format, resource->res.pitch2D.format,
                          resource->res.pitch2D.numChannels));
    VALID(width && width <= ATTRIBUTE(MAXIMUM_TEXTURE2D_LINEAR_WIDTH));
    VALID(height && height <= ATTRIBUTE(MAXIMUM_TEXTURE2D_LINEAR_HEIGHT));
    VALID(format.element_width == 1 && pitch % ATTRIBUTE(TEXTURE_PITCH_ALIGNMENT) == 0);
    VALID(pitch >= width * format.element_bytes &&
          pitch <= ATTRIBUTE(MAXIMUM_TEXTURE2D_LINEAR_PITCH));
    TRY(set_format(descriptor, format));
    return describe_rows(descriptor, resource->res.pitch2D.devPtr, width, height, pitch);
}

static struct simt_texture_level describe_level(CUarray array, size_t first_layer)
{
    const struct extent extent = array->extent;
    const size_t slice_pitch = extent.width * extent.height;
    return (struct simt_texture_level){
        array->block->address + first_layer * slice_pitch,
        extent.width,
        slice_pitch,
        {(uint32_t)array->descriptor.Width, (uint32_t)extent.height,
         array_has_layers(&array->descriptor) ? 1 : (uint32_t)extent.depth}};
}

/* The uncompressed view formats are each of these with 1, 2 and 4 channels. */
static CUresult get_view_format(struct array_format *out, CUresourceViewFormat format)
{
    static const CUarray_format formats[] = {CU_AD_FORMAT_UNSIGNED_INT8,  CU_AD_FORMAT_SIGNED_INT8,
                                             CU_AD_FORMAT_UNSIGNED_INT16, CU_AD_FORMAT_SIGNED_INT16,
                                             CU_AD_FORMAT_UNSIGNED_INT32, CU_AD_FORMAT_SIGNED_INT32,
                                             CU_AD_FORMAT_HALF,           CU_AD_FORMAT_FLOAT};
    const unsigned index = (unsigned)format - CU_RES_VIEW_FORMAT_UINT_1X8;
    VALID((unsigned)format <= CU_RES_VIEW_FORMAT_UNSIGNED_BC7);
    REQUIRE_SUPPORTED(index / 3 < COUNT_OF(formats), "block-compressed resource views");
    return array_find_format(out, formats[index / 3], 1U << index % 3);
}

static CUresult check_view(struct array_format *format, const CUDA_RESOURCE_VIEW_DESC *view,
                           CUarray array)
{
    const CUDA_ARRAY3D_DESCRIPTOR *shape = &array->descriptor;
    if (view->format != CU_RES_VIEW_FORMAT_NONE)
        TRY(get_view_format(format, view->format));
    VALID(format->element_bytes == array->format.element_bytes);
    TRY(set_format(&(struct simt_texture){0}, array->format));
    VALID(view->width == shape->Width && view->height == shape->Height &&
          view->depth == shape->Depth);
    VALID(view->firstLayer <= view->lastLayer &&
          view->lastLayer < (shape->Flags & CUDA_ARRAY3D_LAYERED ? shape->Depth : 1));
    return CUDA_SUCCESS;
}

static CUresult describe_arrays(struct simt_texture *descriptor, const CUarray *levels,
                                unsigned level_count, const CUDA_RESOURCE_VIEW_DESC *view)
{
    const CUDA_ARRAY3D_DESCRIPTOR *shape = &levels[0]->descriptor;
    struct array_format format = levels[0]->format;
    descriptor->layer_count = array_has_layers(shape) ? (uint32_t)shape->Depth : 1;
    descriptor->level_count = level_count;
    if (view) {
        TRY(check_view(&format, view, levels[0]));
        VALID(view->firstMipmapLevel <= view->lastMipmapLevel &&
              view->lastMipmapLevel < level_count);
        levels += view->firstMipmapLevel;
        descriptor->level_count = view->lastMipmapLevel - view->firstMipmapLevel + 1;
        if (shape->Flags & CUDA_ARRAY3D_LAYERED)
            descriptor->layer_count = view->lastLayer - view->firstLayer + 1;
    }
    for (unsigned i = 0; i < descriptor->level_count; i++)
        descriptor->levels[i] = describe_level(levels[i], view ? view->firstLayer : 0);
    return set_format(descriptor, format);
}

CUresult resource_describe(struct simt_texture *descriptor, const CUDA_RESOURCE_DESC *resource,
                           const CUDA_RESOURCE_VIEW_DESC *view)
{
    VALID(resource && resource->flags == 0);
    CUmipmappedArray mipmap = resource->res.mipmap.hMipmappedArray;
    switch (resource->resType) {
    case CU_RESOURCE_TYPE_ARRAY:
        TRY(array_check(resource->res.array.hArray));
        return describe_arrays(descriptor, &resource->res.array.hArray, 1, view);
    case CU_RESOURCE_TYPE_MIPMAPPED_ARRAY:
        TRY(mipmap_check(mipmap));
        return describe_arrays(descriptor, mipmap->levels, mipmap->level_count, view);
    case CU_RESOURCE_TYPE_LINEAR:
        return describe_linear(descriptor, resource);
    case CU_RESOURCE_TYPE_PITCH2D:
        return describe_pitched(descriptor, resource);
    default:
        return CUDA_ERROR_INVALID_VALUE;
    }
}

CUresult resource_get_max_linear_width(size_t *out, CUarray_format format, unsigned channel_count)
{
    TRY(array_find_format(&(struct array_format){0}, format, channel_count));
    return PUT(out, ATTRIBUTE(MAXIMUM_TEXTURE1D_LINEAR_WIDTH));
}
