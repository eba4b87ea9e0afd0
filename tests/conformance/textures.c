/* Creating, describing and destroying texture and surface objects. */
#include "array_fixtures.h"

#define ARRAY(handle) ((struct cudaResourceDesc){cudaResourceTypeArray, .res.array = {handle}})
#define MIPMAP(handle) \
    ((struct cudaResourceDesc){cudaResourceTypeMipmappedArray, .res.mipmap = {handle}})
#define LINEAR(...) ((struct cudaResourceDesc){cudaResourceTypeLinear, .res.linear = {__VA_ARGS__}})
#define PITCHED(...) \
    ((struct cudaResourceDesc){cudaResourceTypePitch2D, .res.pitch2D = {__VA_ARGS__}})

static const struct cudaTextureDesc default_desc;
static char *memory;

static void print_read_mode(cudaTextureObject_t texture)
{
    struct cudaTextureDesc desc;
    if (PRINT_RESULT(cudaGetTextureObjectTextureDesc(&desc, texture)))
        printf("r%d", desc.readMode);
    ASSERT_SUCCESS(cudaDestroyTextureObject(texture));
}

/* For each filter mode and read mode, prints the result and the read mode that a query returns. */
static void try_modes(struct cudaResourceDesc resource, const struct cudaResourceViewDesc *view)
{
    for (int i = 0; i < 9; i++) {
        struct cudaTextureDesc desc = {.readMode = i % 3,
                                       .filterMode = i / 3,
                                       .mipmapFilterMode = cudaFilterModeLinear,
                                       .normalizedCoords = 1};
        cudaTextureObject_t texture;
        if (PRINT_RESULT(cudaCreateTextureObject(&texture, &resource, &desc, view)))
            print_read_mode(texture);
    }
}

static void try_driver_texture(cudaArray_t array, unsigned flags)
{
    const CUDA_RESOURCE_DESC resource = {CU_RESOURCE_TYPE_ARRAY, .res.array = {(CUarray)array}};
    const CUDA_TEXTURE_DESC settings = {.flags = flags};
    CUtexObject texture;
    if (DRIVER_FUNCTION(cuTexObjectCreate)(&texture, &resource, &settings, NULL) == CUDA_SUCCESS)
        print_read_mode(texture);
}

static void try_format(struct cudaChannelFormatDesc format)
{
    cudaArray_t array;
    const unsigned flags = format.f == cudaChannelFormatKindNV12 ? VIDEO_ARRAY_FLAGS : 0;
    if (cudaMallocArray(&array, &format, 16, 8, flags) != cudaSuccess)
        return;
    printf("\n ");
    print_format(format);
    try_modes(ARRAY(array), NULL);
    try_driver_texture(array, 0);
    try_driver_texture(array, CU_TRSF_READ_AS_INTEGER);
    try_driver_texture(array, CU_TRSF_SRGB);
    printf(" |");
    try_modes(LINEAR(memory, format, 512), NULL);
    printf(" |");
    try_modes(PITCHED(memory, format, 16, 8, 512), NULL);
    ASSERT_SUCCESS(cudaFreeArray(array));
}

static void try_views(struct cudaChannelFormatDesc format)
{
    cudaArray_t array = create_array(format, EXTENT(16, 8, 0), 0);
    for (int i = 0; i <= cudaResViewFormatUnsignedBlockCompressed7 + 1; i++) {
        const size_t scale = i >= cudaResViewFormatUnsignedBlockCompressed1 ? 4 : 1;
        printf("view %d:", i);
        try_modes(ARRAY(array), &(struct cudaResourceViewDesc){
                                    .format = i, .width = 16 * scale, .height = 8 * scale});
        putchar('\n');
    }
}

GPU_SCENARIO(formats)
{
    ASSERT_SUCCESS(cudaMalloc((void **)&memory, 4096));
    for_each_format(try_format);
    try_views(FORMAT(32, 32, 0, 0, Unsigned));
    try_views(FORMAT_FLOAT);
    try_modes(MIPMAP(create_mipmap(FORMAT_UINT8, EXTENT(16, 8, 0), 0)), NULL);
    try_modes(MIPMAP(create_mipmap(FORMAT(32, 0, 0, 0, Signed), EXTENT(16, 8, 0), 0)), NULL);
    try_modes(MIPMAP(create_mipmap(FORMAT_FLOAT, EXTENT(16, 8, 0), 0)), NULL);
    putchar('\n');
}

/* Every resource type starts with a handle or an address, which is compared instead of printed. */
static void print_resource(struct cudaResourceDesc actual, const struct cudaResourceDesc *input)
{
    if (actual.res.linear.devPtr == input->res.linear.devPtr)
        actual.res.linear.devPtr = (void *)0x5a3e;
    PRINT_WORDS(actual);
}

/* NVIDIA's library returns uninitialized bytes for the border color, and for the view of a texture
 * created without one. */
static void print_texture(cudaTextureObject_t texture, const struct cudaResourceDesc *input,
                          bool has_view)
{
    struct cudaResourceDesc resource;
    struct cudaTextureDesc desc;
    struct cudaResourceViewDesc view;
    PRINT_RESULT(cudaGetTextureObjectResourceDesc(POISON(resource), texture));
    print_resource(resource, input);
    PRINT_RESULT(cudaGetTextureObjectTextureDesc(POISON(desc), texture));
    memset(desc.borderColor, 0, sizeof desc.borderColor);
    PRINT_WORDS(desc);
    if (PRINT_RESULT(cudaGetTextureObjectResourceViewDesc(POISON(view), texture)) && !has_view)
        POISON(view);
    PRINT_WORDS(view);
}

static void test_texture(struct cudaResourceDesc resource, struct cudaTextureDesc desc,
                         const struct cudaResourceViewDesc *view)
{
    cudaTextureObject_t texture;
    if (PRINT_CALL(cudaCreateTextureObject(POISON(texture), &resource, &desc, view)) !=
        cudaSuccess) {
        PRINT_WORDS(texture);
        return;
    }
    print_texture(texture, &resource, view && resource.resType != cudaResourceTypeLinear);
    PRINT_CALL(cudaDestroyTextureObject(texture));
}

static void test_surface(struct cudaResourceDesc resource)
{
    struct cudaResourceDesc actual;
    cudaSurfaceObject_t surface;
    if (PRINT_CALL(cudaCreateSurfaceObject(POISON(surface), &resource)) != cudaSuccess) {
        PRINT_WORDS(surface);
        return;
    }
    PRINT_RESULT(cudaGetSurfaceObjectResourceDesc(POISON(actual), surface));
    print_resource(actual, &resource);
    PRINT_CALL(cudaDestroySurfaceObject(surface));
}

static void test_resources(void)
{
    const struct cudaResourceDesc all[] = {
        ARRAY(create_array(FORMAT_FLOAT, EXTENT(16, 8, 0), cudaArraySurfaceLoadStore)),
        ARRAY(create_array(FORMAT_FLOAT, EXTENT(16, 8, 0), 0)),
        MIPMAP(create_mipmap(FORMAT_FLOAT, EXTENT(16, 8, 0), cudaArraySurfaceLoadStore)),
        LINEAR(memory, FORMAT(16, 16, 0, 0, Float), 512),
        PITCHED(memory, FORMAT(8, 8, 8, 8, Signed), 16, 4, 512),
        ARRAY(NULL),
        MIPMAP(NULL),
        LINEAR(NULL, FORMAT_FLOAT, 512),
        LINEAR(memory + 1, FORMAT_FLOAT, 512),
        LINEAR(memory, FORMAT_FLOAT, 0),
        LINEAR(memory, FORMAT_INVALID, 512),
        PITCHED(memory, FORMAT_INVALID, 16, 4, 512),
        PITCHED(memory, FORMAT_FLOAT, 16, 4, 65),
        PITCHED(memory, FORMAT_FLOAT, 0, 0, 512),
        {.resType = cudaResourceTypePitch2D + 1},
    };
    FOR_EACH(resource, all) {
        printf("resource %td\n", resource - all);
        test_texture(*resource, default_desc, NULL);
        test_surface(*resource);
    }
}

static void test_texture_descriptors(void)
{
    const struct cudaResourceDesc mipmap =
        MIPMAP(create_mipmap(FORMAT_UINT8, EXTENT(16, 8, 4), cudaArrayLayered));
    static const struct cudaResourceViewDesc view = {.format = cudaResViewFormatSignedChar1,
                                                     .width = 16,
                                                     .height = 8,
                                                     .depth = 4,
                                                     .firstMipmapLevel = 1,
                                                     .lastMipmapLevel = 2,
                                                     .firstLayer = 1,
                                                     .lastLayer = 3};
    const struct cudaTextureDesc all[] = {
        {{cudaAddressModeMirror, cudaAddressModeBorder, cudaAddressModeClamp},
         cudaFilterModeLinear,
         cudaReadModeNormalizedFloat,
         0,
         {1, 2, 3, 4},
         7,
         5,
         cudaFilterModeLinear,
         0.5F,
         1,
         2,
         0,
         0},
        {.sRGB = 2},
        {.sRGB = 1, .readMode = cudaReadModeNormalizedFloat},
        {.disableTrilinearOptimization = 2},
        {.seamlessCubemap = 2},
        {.maxAnisotropy = 99},
        {.addressMode = {0, 9, 0}},
        {.filterMode = 2},
        {.mipmapFilterMode = 2},
        {.readMode = 2},
    };
    FOR_EACH(desc, all) {
        printf("settings %td\n", desc - all);
        test_texture(mipmap, *desc, NULL);
    }
    test_texture(mipmap, default_desc, &view);
    test_texture(LINEAR(memory, FORMAT_UINT8, 512), default_desc, &view);
}

/* The fields that CUDA 13 added need not be zero. */
static void test_nonzero_trailing_fields(cudaArray_t array)
{
    struct cudaResourceDesc resource;
    struct cudaResourceViewDesc view;
    POISON(resource)->resType = cudaResourceTypeArray;
    resource.res.array.array = array;
    test_texture(resource, default_desc, NULL);
    test_surface(resource);
    memset(POISON(view), 0,
           offsetof(struct cudaResourceViewDesc, lastLayer) + sizeof view.lastLayer);
    view.format = cudaResViewFormatFloat1;
    view.width = 16;
    view.height = 8;
    test_texture(ARRAY(array), default_desc, &view);
}

static void test_invalid_handles(struct cudaResourceDesc resource)
{
    cudaTextureObject_t texture;
    cudaSurfaceObject_t surface;
    PRINT_UNBOUND_CALL(cudaCreateTextureObject(NULL, &resource, &default_desc, NULL));
    PRINT_UNBOUND_CALL(
        cudaCreateTextureObject(NULL, &LINEAR(memory, FORMAT_INVALID, 512), &default_desc, NULL));
    PRINT_UNBOUND_CALL(cudaCreateTextureObject(&texture, NULL, &default_desc, NULL));
    PRINT_UNBOUND_CALL(cudaCreateTextureObject(&texture, &resource, NULL, NULL));
    PRINT_UNBOUND_CALL(
        cudaCreateTextureObject(&texture, &LINEAR(memory, FORMAT_INVALID, 512), NULL, NULL));
    PRINT_UNBOUND_CALL(cudaCreateSurfaceObject(NULL, &resource));
    PRINT_UNBOUND_CALL(cudaCreateSurfaceObject(NULL, &LINEAR(memory, FORMAT_INVALID, 512)));
    PRINT_UNBOUND_CALL(cudaCreateSurfaceObject(&surface, NULL));
    PRINT_UNBOUND_CALL(cudaCreateTextureObject(&texture, &resource, &default_desc, NULL));
    PRINT_UNBOUND_CALL(cudaCreateSurfaceObject(&surface, &resource));
    PRINT_UNBOUND_CALL(cudaGetTextureObjectResourceDesc(NULL, texture));
    PRINT_UNBOUND_CALL(cudaGetTextureObjectTextureDesc(NULL, texture));
    PRINT_UNBOUND_CALL(cudaGetTextureObjectResourceViewDesc(NULL, texture));
    PRINT_UNBOUND_CALL(cudaGetSurfaceObjectResourceDesc(NULL, surface));
    PRINT_UNBOUND_CALL(cudaDestroyTextureObject(0));
    PRINT_UNBOUND_CALL(cudaDestroySurfaceObject(0));
    PRINT_UNBOUND_CALL(cudaDestroyTextureObject(texture));
    PRINT_UNBOUND_CALL(cudaDestroySurfaceObject(surface));
    print_texture(0, &resource, false);
    print_texture(texture, &resource, false);
    PRINT_UNBOUND_CALL(cudaGetSurfaceObjectResourceDesc(POISON(resource), 0));
    PRINT_WORDS(resource);
    PRINT_UNBOUND_CALL(cudaGetSurfaceObjectResourceDesc(&resource, surface));
    PRINT_UNBOUND_CALL(cudaDestroyTextureObject(texture));
    PRINT_UNBOUND_CALL(cudaDestroySurfaceObject(surface));
}

GPU_SCENARIO(objects)
{
    ASSERT_SUCCESS(cudaMalloc((void **)&memory, 4096));
    cudaArray_t array = create_array(FORMAT_FLOAT, EXTENT(16, 8, 0), cudaArraySurfaceLoadStore);
    test_resources();
    test_texture_descriptors();
    test_nonzero_trailing_fields(array);
    test_invalid_handles(ARRAY(array));
}
