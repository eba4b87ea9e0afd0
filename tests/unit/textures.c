/* The driver calls that texture and surface objects make, and the translation of their results. */
#include "call_recorder.h"

enum { OBJECT = 9 };

/* The mock driver's only object. */
static CUDA_RESOURCE_DESC resource;
static CUDA_TEXTURE_DESC settings;
static CUDA_RESOURCE_VIEW_DESC view;

MOCK(cuSurfObjectCreate)(CUsurfObject *object, const CUDA_RESOURCE_DESC *new_resource)
{
    *object = OBJECT;
    resource = *new_resource;
    return RECORD_STRUCT(&resource);
}

MOCK(cuTexObjectCreate)
(CUtexObject *object, const CUDA_RESOURCE_DESC *new_resource, const CUDA_TEXTURE_DESC *new_settings,
 const CUDA_RESOURCE_VIEW_DESC *new_view)
{
    mock_cuSurfObjectCreate(object, new_resource);
    settings = *new_settings;
    if (new_view) {
        view = *new_view;
        RECORD_STRUCT(&view);
    }
    return RECORD_STRUCT(&settings);
}

#define MOCK_GETTER(name, field)                                          \
    MOCK(name)(__typeof__(field) *actual, CUtexObject object)             \
    {                                                                     \
        *actual = field;                                                  \
        return object == OBJECT ? mock_result : CUDA_ERROR_INVALID_VALUE; \
    }
MOCK_GETTER(cuTexObjectGetResourceDesc, resource)
MOCK_GETTER(cuTexObjectGetTextureDesc, settings)
MOCK_GETTER(cuTexObjectGetResourceViewDesc, view)
MOCK_GETTER(cuSurfObjectGetResourceDesc, resource)

MOCK_DESTRUCTOR(cuTexObjectDestroy)
MOCK_DESTRUCTOR(cuSurfObjectDestroy)

/* The handle of an array or mipmapped array encodes its format. */
MOCK(cuArray3DGetDescriptor)(CUDA_ARRAY3D_DESCRIPTOR *descriptor, CUarray array)
{
    *descriptor = (CUDA_ARRAY3D_DESCRIPTOR){.Format = HANDLE_ID(array), .NumChannels = 1};
    return CUDA_SUCCESS;
}

MOCK(cuMipmappedArrayGetLevel)(CUarray *array, CUmipmappedArray mipmap, unsigned level)
{
    *array = (CUarray)mipmap;
    return level ? CUDA_ERROR_INVALID_VALUE : CUDA_SUCCESS;
}

MOCK(cuDeviceGetTexture1DLinearMaxWidth)
(size_t *width, CUarray_format format, unsigned channels, CUdevice device)
{
    *width = 77;
    return record_call("%#x*%u on %d", format, channels, device);
}

#define ARRAY_OF(format)                                                      \
    {                                                                         \
        cudaResourceTypeArray, .res.array = { HANDLE(CU_AD_FORMAT_##format) } \
    }

static const struct {
    struct cudaResourceDesc runtime_desc;
    const char *expected_driver_desc;
} resources[] = {
    {ARRAY_OF(FLOAT), " 0 0 32;"},
    {{cudaResourceTypeMipmappedArray, .res.mipmap = {HANDLE(CU_AD_FORMAT_HALF)}}, " 1 0 16;"},
    {{cudaResourceTypeLinear,
      .res.linear = {HANDLE(5), {16, 16, 0, 0, cudaChannelFormatKindFloat}, 512}},
     " 2 0 5 0 16 2 512;"},
    {{cudaResourceTypePitch2D,
      .res.pitch2D = {HANDLE(5), {8, 8, 8, 8, cudaChannelFormatKindSigned}, 16, 4, 512}},
     " 3 0 5 0 8 4 16 0 4 0 512;"},
};

TEST_LOOP(resource_descriptors_round_trip, 0, COUNT_OF(resources))
{
    struct cudaResourceDesc actual[2];
    cudaSurfaceObject_t object;
    memset(actual, 0xff, sizeof actual);
    ASSERT_FORWARDS(resources[_i].expected_driver_desc,
                    cudaCreateSurfaceObject(&object, &resources[_i].runtime_desc));
    ASSERT_FORWARDS("", cudaGetSurfaceObjectResourceDesc(actual, object));
    ASSERT_OBJECT_EQUAL(actual[0], resources[_i].runtime_desc);
    ASSERT_FORWARDS("", cudaGetTextureObjectResourceDesc(actual, object));
    ASSERT_OBJECT_EQUAL(actual[0], resources[_i].runtime_desc);
    ck_assert_uint_eq(actual[1].resType, UINT32_MAX);
    ASSERT_FORWARDS("cuSurfObjectDestroy 9", cudaDestroySurfaceObject(object));
}

TEST(texture_and_view_descriptors_round_trip)
{
    static const struct cudaResourceDesc bytes = ARRAY_OF(UNSIGNED_INT8);
    static const struct cudaTextureDesc desc = {
        .addressMode = {cudaAddressModeMirror, cudaAddressModeBorder, cudaAddressModeClamp},
        .sRGB = 1,
        .borderColor = {2},
        .normalizedCoords = 1,
        .maxAnisotropy = 5,
        .mipmapFilterMode = cudaFilterModeLinear,
        .mipmapLevelBias = 0.5F,
        .minMipmapLevelClamp = 1,
        .maxMipmapLevelClamp = 4,
        .disableTrilinearOptimization = 1,
        .seamlessCubemap = 1};
    static const struct cudaResourceViewDesc levels = {
        cudaResViewFormatSignedChar1, 16, 8, 4, 1, 2, 3, .lastLayer = 6};
    struct cudaTextureDesc actual_desc;
    struct cudaResourceViewDesc actual_view;
    cudaTextureObject_t texture;
    ASSERT_FORWARDS(" 0 0 1; 4 0 16 0 8 0 4 0 1 2 3 6;"
                    " 2 3 1 0 115 5 1 1056964608 1065353216 1082130432 1073741824;",
                    cudaCreateTextureObject(&texture, &bytes, &desc, &levels));
    ASSERT_FORWARDS("", cudaGetTextureObjectTextureDesc(&actual_desc, texture));
    ASSERT_OBJECT_EQUAL(actual_desc, desc);
    ASSERT_FORWARDS("", cudaGetTextureObjectResourceViewDesc(&actual_view, texture));
    ASSERT_OBJECT_EQUAL(actual_view, levels);
    ASSERT_FORWARDS("cuTexObjectDestroy 9", cudaDestroyTextureObject(texture));
}

enum {
    SUCCESS = cudaSuccess,
    BAD_FILTER = cudaErrorInvalidFilterSetting,
    BAD_NORM = cudaErrorInvalidNormSetting
};

static const struct {
    struct cudaResourceDesc resource;
    int results[2][2]; /* Indexed by filter mode and read mode. */
} read_mode_cases[] = {
    {ARRAY_OF(SIGNED_INT16), {{SUCCESS, SUCCESS}, {BAD_FILTER, SUCCESS}}},
    {ARRAY_OF(UNSIGNED_INT32), {{SUCCESS, BAD_NORM}, {BAD_FILTER, BAD_FILTER}}},
    {ARRAY_OF(HALF), {{SUCCESS, BAD_NORM}, {SUCCESS, BAD_NORM}}},
    {ARRAY_OF(BC6H_UF16), {{SUCCESS, BAD_NORM}, {SUCCESS, BAD_NORM}}},
    {ARRAY_OF(UNORM_INT8X1), {{BAD_NORM, SUCCESS}, {BAD_NORM, SUCCESS}}},
    {ARRAY_OF(BC4_SNORM), {{BAD_NORM, SUCCESS}, {BAD_NORM, SUCCESS}}},
};

TEST_LOOP(formats_restrict_filter_and_read_modes, 0, COUNT_OF(read_mode_cases))
{
    for (unsigned i = 0; i < 4; i++) {
        struct cudaTextureDesc desc = {.filterMode = i / 2, .readMode = i % 2};
        const int expected = read_mode_cases[_i].results[i / 2][i % 2];
        cudaTextureObject_t texture;
        ASSERT_RETURNS(expected, cudaCreateTextureObject(&texture, &read_mode_cases[_i].resource,
                                                         &desc, NULL));
        if (expected == SUCCESS)
            ASSERT_SUCCESS(cudaGetTextureObjectTextureDesc(&desc, texture));
        ck_assert_uint_eq(desc.readMode, i % 2);
    }
}

TEST(the_maximum_linear_width_depends_on_the_format)
{
    size_t width;
    ASSERT_FORWARDS("0x20*1 on 0", cudaDeviceGetTexture1DLinearMaxWidth(&width, &FORMAT_FLOAT, 0));
    ck_assert_uint_eq(width, 77);
    ASSERT_NOT_FORWARDED(cudaErrorInvalidChannelDescriptor,
                         cudaDeviceGetTexture1DLinearMaxWidth(&width, &FORMAT_INVALID, 0));
}
