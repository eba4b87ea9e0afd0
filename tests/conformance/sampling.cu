/* What kernels read through texture and surface objects. */
#include "scenario.h"

#include <initializer_list>

enum { EDGE_TEXELS = 8, SAMPLE_COUNT = 8 };

static unsigned char texels[EDGE_TEXELS * EDGE_TEXELS * sizeof(float)];
static __device__ unsigned samples[SAMPLE_COUNT];

/* Returns this thread's coordinate on a line that starts and ends outside the texture. */
static __device__ float get_coordinate(float scale)
{
    return (0.23F * (float)threadIdx.x - 0.3F) * scale;
}

static __global__ void sample(cudaTextureObject_t texture, float scale, float level)
{
    samples[threadIdx.x] = tex2DLod<unsigned>(texture, get_coordinate(scale), 0.4F * scale, level);
}

static __global__ void fetch(cudaTextureObject_t texture)
{
    samples[threadIdx.x] = tex1Dfetch<unsigned>(texture, (int)threadIdx.x * 5);
}

static __global__ void increment(cudaSurfaceObject_t surface)
{
    const int x = (int)threadIdx.x;
    surf2Dwrite<unsigned char>(surf2Dread<unsigned char>(surface, x, 1) + 1, surface, x, 2);
}

static void print_samples(const char *title, cudaResourceDesc resource, cudaTextureDesc desc)
{
    cudaTextureObject_t texture;
    unsigned results[SAMPLE_COUNT];
    ASSERT_SUCCESS(cudaCreateTextureObject(&texture, &resource, &desc, nullptr));
    if (resource.resType == cudaResourceTypeLinear)
        fetch<<<1, SAMPLE_COUNT>>>(texture);
    else
        sample<<<1, SAMPLE_COUNT>>>(texture, desc.normalizedCoords ? 1 : EDGE_TEXELS, 0.6F);
    ASSERT_SUCCESS(cudaMemcpyFromSymbol(results, samples, sizeof results));
    ASSERT_SUCCESS(cudaDestroyTextureObject(texture));
    printf("%s:", title);
    for (const unsigned value : results)
        printf(" %x", value);
    putchar('\n');
}

static void fill_array(cudaArray_t array, size_t edge_texels, unsigned seed)
{
    pattern_fill(texels, sizeof texels, seed);
    ASSERT_SUCCESS(cudaMemcpy2DToArray(array, 0, 0, texels, edge_texels, edge_texels, edge_texels,
                                       cudaMemcpyHostToDevice));
}

static cudaResourceDesc create_array(cudaChannelFormatKind kind)
{
    const cudaChannelFormatDesc format = cudaCreateChannelDesc(8, 0, 0, 0, kind);
    cudaResourceDesc resource = {};
    ASSERT_SUCCESS(cudaMallocArray(&resource.res.array.array, &format, EDGE_TEXELS, EDGE_TEXELS,
                                   cudaArraySurfaceLoadStore));
    fill_array(resource.res.array.array, EDGE_TEXELS, 1);
    return resource;
}

static cudaResourceDesc create_mipmap()
{
    const cudaChannelFormatDesc format = cudaCreateChannelDesc<unsigned char>();
    cudaResourceDesc resource = {};
    resource.resType = cudaResourceTypeMipmappedArray;
    ASSERT_SUCCESS(cudaMallocMipmappedArray(&resource.res.mipmap.mipmap, &format,
                                            {EDGE_TEXELS, EDGE_TEXELS, 0}, 2));
    for (const unsigned i : {0, 1}) {
        cudaArray_t level;
        ASSERT_SUCCESS(cudaGetMipmappedArrayLevel(&level, resource.res.mipmap.mipmap, i));
        fill_array(level, EDGE_TEXELS >> i, i);
    }
    return resource;
}

static void test_modes(cudaResourceDesc resource)
{
    cudaTextureDesc desc = {};
    print_samples("elements", resource, desc);
    desc.readMode = cudaReadModeNormalizedFloat;
    print_samples("normalized", resource, desc);
    desc.filterMode = cudaFilterModeLinear;
    print_samples("filtered", resource, desc);
    desc.normalizedCoords = 1;
    desc.borderColor[0] = 0.25F;
    for (const auto mode : {cudaAddressModeWrap, cudaAddressModeClamp, cudaAddressModeMirror,
                            cudaAddressModeBorder}) {
        desc.addressMode[0] = mode;
        print_samples("addressed", resource, desc);
    }
    desc.mipmapFilterMode = cudaFilterModeLinear;
    desc.maxMipmapLevelClamp = 1;
    print_samples("between levels", resource, desc);
    desc.sRGB = 1;
    print_samples("sRGB", resource, desc);
}

static void test_linear_memory()
{
    const cudaChannelFormatDesc format = cudaCreateChannelDesc<unsigned char>();
    cudaResourceDesc resource = {};
    void *memory;
    ASSERT_SUCCESS(cudaMalloc(&memory, sizeof texels));
    ASSERT_SUCCESS(cudaMemcpy(memory, texels, sizeof texels, cudaMemcpyHostToDevice));
    resource.resType = cudaResourceTypeLinear;
    resource.res.linear = {memory, format, sizeof texels};
    print_samples("fetched", resource, {});
    resource.resType = cudaResourceTypePitch2D;
    resource.res.pitch2D = {memory, format, EDGE_TEXELS, EDGE_TEXELS, sizeof texels / EDGE_TEXELS};
    test_modes(resource);
}

static void test_surfaces()
{
    const cudaResourceDesc resource = create_array(cudaChannelFormatKindUnsigned);
    cudaSurfaceObject_t surface;
    unsigned char row[EDGE_TEXELS];
    PRINT_CALL(cudaCreateSurfaceObject(&surface, &resource));
    increment<<<1, EDGE_TEXELS>>>(surface);
    PRINT_CALL(cudaMemcpyFromArray(row, resource.res.array.array, 0, 2, EDGE_TEXELS,
                                   cudaMemcpyDeviceToHost));
    for (int x = 0; x < EDGE_TEXELS; x++)
        PRINT_VALUE((unsigned char)(row[x] - texels[EDGE_TEXELS + x]));
    PRINT_CALL(cudaDestroySurfaceObject(surface));
}

GPU_SCENARIO(kernels)
{
    test_modes(create_array(cudaChannelFormatKindUnsigned));
    test_modes(create_mipmap());
    print_samples("signed", create_array(cudaChannelFormatKindSigned), {});
    test_linear_memory();
    test_surfaces();
}
