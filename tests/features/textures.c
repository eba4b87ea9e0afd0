/* The texture and surface instructions, against the formulas of the programming guide. */
#include "driver_arrays.h"

#include <stdio.h>

#define WRAP CU_TR_ADDRESS_MODE_WRAP
#define CLAMP CU_TR_ADDRESS_MODE_CLAMP
#define MIRROR CU_TR_ADDRESS_MODE_MIRROR
#define BORDER CU_TR_ADDRESS_MODE_BORDER
#define NORMALIZED .flags = CU_TRSF_NORMALIZED_COORDINATES
#define FILTERED .filterMode = CU_TR_FILTER_MODE_LINEAR
#define MIPMAPPED NORMALIZED, .maxMipmapLevelClamp = 9
#define FETCH(modifiers, operands) "tex." modifiers ".v4.f32.f32 {a, b, c, d}, " operands

static union {
    float values[4];
    uint32_t bits[4];
} results;

/* instruction reads the handle from h, and leaves its results in a, b, c and d. */
static CUresult run_instruction(CUtexObject handle, const char *instruction)
{
    CUdeviceptr output = allocate_device_memory(sizeof results);
    char text[1024];
    snprintf(text, sizeof text,
             PTX_HEADER ".entry run(.param .u64 handle, .param .u64 output) {\n"
                        "    .reg .u64 h, p; .reg .b32 a, b, c, d;\n"
                        "    mov.b32 a, 0; mov.b32 b, 0; mov.b32 c, 0; mov.b32 d, 0;\n"
                        "    ld.param.u64 h, [handle];\n"
                        "    ld.param.u64 p, [output];\n"
                        "    %s;\n"
                        "    st.v4.b32 [p], {a, b, c, d};\n"
                        "}\n",
             instruction);
    ASSERT_SUCCESS(
        launch_1d(get_function(load_module(text), "run"), 1, 40, 0, (void *[]){&handle, &output}));
    return cuMemcpyDtoH(&results, output, sizeof results);
}

static CUtexObject create_texture(CUDA_RESOURCE_DESC resource, CUDA_TEXTURE_DESC settings)
{
    CUtexObject texture;
    ASSERT_SUCCESS(cuTexObjectCreate(&texture, &resource, &settings, NULL));
    return texture;
}

/* Texel i of level n, counted along rows and then slices, is 100 * n + i. */
static CUDA_RESOURCE_DESC create_ramp(CUDA_ARRAY3D_DESCRIPTOR shape, unsigned level_count)
{
    CUDA_RESOURCE_DESC resource = {CU_RESOURCE_TYPE_MIPMAPPED_ARRAY};
    float texels[64];
    CUarray level;
    activate_primary_context(0);
    shape.Format = CU_AD_FORMAT_FLOAT;
    shape.NumChannels = 1;
    ASSERT_SUCCESS(
        cuMipmappedArrayCreate(&resource.res.mipmap.hMipmappedArray, &shape, level_count));
    for (unsigned n = 0; n < level_count; n++) {
        for (unsigned i = 0; i < COUNT_OF(texels); i++)
            texels[i] = (float)(100 * n + i);
        ASSERT_SUCCESS(cuMipmappedArrayGetLevel(&level, resource.res.mipmap.hMipmappedArray, n));
        ASSERT_SUCCESS(cuArray3DGetDescriptor(&shape, level));
        upload_to_array(level, texels, shape.Width * sizeof *texels, shape.Height + !shape.Height,
                        shape.Depth + !shape.Depth);
    }
    return level_count > 1 ? resource : (CUDA_RESOURCE_DESC){.res.array.hArray = level};
}

#define CUBE                                   \
    {                                          \
        2, 2, 6, .Flags = CUDA_ARRAY3D_CUBEMAP \
    }

static const struct sample {
    CUDA_ARRAY3D_DESCRIPTOR shape;
    CUDA_TEXTURE_DESC settings;
    const char *instruction;
    float expected;
} samples[] = {
    {{4}, {{CLAMP}}, FETCH("1d", "[h, {2.9}]"), 2},
    {{4}, {{WRAP}}, FETCH("1d", "[h, {5.0}]"), 3},
    {{4}, {{WRAP}, NORMALIZED}, FETCH("1d", "[h, {-0.3}]"), 2},
    {{4}, {{MIRROR}, NORMALIZED}, FETCH("1d", "[h, {-0.3}]"), 1},
    {{4}, {{MIRROR}, NORMALIZED}, FETCH("1d", "[h, {1.1}]"), 3},
    {{4}, {{CLAMP}, NORMALIZED}, FETCH("1d", "[h, {1e30}]"), 3},
    {{4}, {{BORDER}, .borderColor = {9}}, FETCH("1d", "[h, {4.0}]"), 9},
    {{4}, {{CLAMP}, FILTERED}, FETCH("1d", "[h, {1.75}]"), 1.25F},
    {{4}, {{CLAMP}, FILTERED}, FETCH("1d", "[h, {1.6}]"), 1 + 26 / 256.F},
    {{4}, {{WRAP}, FILTERED, NORMALIZED}, FETCH("1d", "[h, {0.0}]"), 1.5F},
    {{4}, {{BORDER}, FILTERED}, FETCH("1d", "[h, {4.0}]"), 1.5F},
    {{4, 4}, {{CLAMP}, FILTERED}, FETCH("2d", "[h, {1.0, 1.75}]"), 5.5F},
    {{4, 4}, {{CLAMP}}, FETCH("2d", "[h, {1.0, 1.0}], {1, -1}"), 2},
    {{4, 4}, {{CLAMP}}, "tex.2d.v4.f32.s32 {a, b, c, d}, [h, {3, 2}]", 11},
    {{4, 4, 4}, {{CLAMP}, FILTERED}, FETCH("3d", "[h, {0.5, 1.5, 2.0, 0.0}]"), 28},
    {{4, 0, 3, .Flags = CUDA_ARRAY3D_LAYERED}, {{CLAMP}}, FETCH("a1d", "[h, {7, 1.0}]"), 9},
    {{4, 4, 3, .Flags = CUDA_ARRAY3D_LAYERED},
     {{CLAMP}},
     FETCH("a2d", "[h, {1, 1.0, 2.0, 0.0}]"),
     25},
    {CUBE, {{CLAMP}}, FETCH("cube", "[h, {1.0, 0.5, -0.5, 0.0}]"), 1},
    {CUBE, {{CLAMP}}, FETCH("cube", "[h, {0.5, -1.0, -0.5, 0.0}]"), 15},
    {CUBE, {{CLAMP}}, FETCH("cube", "[h, {0.5, -0.5, -1.0, 0.0}]"), 22},
    {{2, 2, 12, .Flags = CUDA_ARRAY3D_CUBEMAP | CUDA_ARRAY3D_LAYERED},
     {{CLAMP}},
     FETCH("acube", "[h, {1, 1.0, 0.5, -0.5}]"),
     25},
    {{4, 4}, {MIPMAPPED}, FETCH("level.2d", "[h, {0.9, 0.0}], 0.75"), 101},
    {{4, 4}, {MIPMAPPED}, FETCH("level.2d", "[h, {0.9, 0.0}], 7.0"), 200},
    {{4, 4}, {MIPMAPPED, .mipmapLevelBias = 1}, FETCH("level.2d", "[h, {0.0, 0.0}], 0.0"), 100},
    {{4, 4},
     {MIPMAPPED, .mipmapFilterMode = CU_TR_FILTER_MODE_LINEAR},
     FETCH("level.2d", "[h, {0.0, 0.0}], 1.25"),
     125},
    {{4, 4}, {MIPMAPPED}, FETCH("grad.2d", "[h, {0.0, 0.0}], {0.5, 0.0}, {0.0, 0.1}"), 100},
};

TEST_LOOP(tex_addresses_and_filters, 0, COUNT_OF(samples))
{
    const struct sample *sample = &samples[_i];
    const unsigned level_count = sample->settings.maxMipmapLevelClamp > 0 ? 3 : 1;
    ASSERT_SUCCESS(
        run_instruction(create_texture(create_ramp(sample->shape, level_count), sample->settings),
                        sample->instruction));
    ck_assert_float_eq(results.values[0], sample->expected);
}

TEST(tld4_gathers_counterclockwise_from_the_lower_left)
{
    const CUDA_RESOURCE_DESC ramp =
        create_ramp((CUDA_ARRAY3D_DESCRIPTOR){4, 4, .Flags = CUDA_ARRAY3D_TEXTURE_GATHER}, 1);
    ASSERT_SUCCESS(run_instruction(create_texture(ramp, (CUDA_TEXTURE_DESC){0}),
                                   "tld4.r.2d.v4.f32.f32 {a, b, c, d}, [h, {2.0, 1.0}]"));
    ASSERT_MEMORY_EQUAL(&results, ((float[]){5, 6, 2, 1}), sizeof results);
}

TEST(txq_returns_sizes)
{
    const CUDA_RESOURCE_DESC ramp = create_ramp((CUDA_ARRAY3D_DESCRIPTOR){8, 3, 2}, 2);
    ASSERT_SUCCESS(run_instruction(create_texture(ramp, (CUDA_TEXTURE_DESC){0}),
                                   "txq.level.width.b32 a, [h], 1; txq.height.b32 b, [h];"
                                   "txq.depth.b32 c, [h]; txq.num_mipmap_levels.b32 d, [h]"));
    ASSERT_MEMORY_EQUAL(&results, ((uint32_t[]){4, 3, 2, 2}), sizeof results);
}

static const struct conversion {
    CUarray_format format;
    unsigned flags;
    uint32_t texel, expected[2];
} conversions[] = {
    {CU_AD_FORMAT_UNSIGNED_INT8, CU_TRSF_READ_AS_INTEGER, 0x80ff, {0xff, 0x80}},
    {CU_AD_FORMAT_SIGNED_INT16, CU_TRSF_READ_AS_INTEGER, 0x8000ffff, {~0U, 0xffff8000}},
    {CU_AD_FORMAT_UNSIGNED_INT8, 0, 0x33ff, {0x3f800000, 0x3e4ccccd}},
    {CU_AD_FORMAT_SIGNED_INT8, 0, 0x807f, {0x3f800000, 0xbf800000}},
    {CU_AD_FORMAT_HALF, 0, 0xc0003c00, {0x3f800000, 0xc0000000}},
};

TEST_LOOP(linear_memory_is_converted_and_reads_zero_out_of_range, 0, COUNT_OF(conversions))
{
    const struct conversion *test = &conversions[_i];
    activate_primary_context(0);
    const CUdeviceptr memory = allocate_device_memory(8);
    ASSERT_SUCCESS(cuMemsetD32(memory, test->texel, 2));
    const CUtexObject texture = create_texture(
        (CUDA_RESOURCE_DESC){CU_RESOURCE_TYPE_LINEAR, .res.linear = {memory, test->format, 2, 4}},
        (CUDA_TEXTURE_DESC){.flags = test->flags});
    ASSERT_SUCCESS(run_instruction(texture, "tex.1d.v4.u32.s32 {a, b, c, d}, [h, {a}]"));
    ASSERT_MEMORY_EQUAL(&results, test->expected, sizeof test->expected);
    ASSERT_SUCCESS(run_instruction(texture, "tex.1d.v4.u32.s32 {a, b, c, d}, [h, {2}]"));
    ck_assert_uint_eq(results.bits[0], 0);
}

static CUsurfObject create_surface(void)
{
    const CUDA_RESOURCE_DESC ramp =
        create_ramp((CUDA_ARRAY3D_DESCRIPTOR){4, 3, .Flags = CUDA_ARRAY3D_SURFACE_LDST}, 1);
    CUsurfObject surface;
    ASSERT_SUCCESS(cuSurfObjectCreate(&surface, &ramp));
    return surface;
}

TEST(surfaces_count_bytes_and_apply_boundary_modes)
{
    const CUsurfObject surface = create_surface();
    ASSERT_SUCCESS(run_instruction(surface, "mov.f32 a, 0.5; sust.b.2d.b32.trap [h, {4, 1}], {a};"
                                            "sust.b.2d.b32.zero [h, {16, 0}], {a};"
                                            "suq.height.b32 b, [h]"));
    ck_assert_uint_eq(results.bits[1], 3);
    ASSERT_SUCCESS(run_instruction(surface, "suld.b.2d.v2.b32.trap {a, b}, [h, {0, 1}];"
                                            "suld.b.2d.b32.clamp {c}, [h, {64, 9}];"
                                            "suld.b.2d.b32.zero {d}, [h, {4, -1}]"));
    ASSERT_MEMORY_EQUAL(&results, ((float[]){4, 0.5F, 11, 0}), sizeof results);
}

static const struct fault {
    const char *instruction, *message;
    CUresult error;
} faults[] = {
    {"suld.b.2d.b32.trap {a}, [h, {0, 3}]", "out of range at y = 3", CUDA_ERROR_ILLEGAL_ADDRESS},
    {"suld.b.2d.b32.zero {a}, [h, {2, 0}]", "at x = 2 bytes", CUDA_ERROR_MISALIGNED_ADDRESS},
    {FETCH("2d", "[h, {0.0, 0.0}]"), "not a live texture object", CUDA_ERROR_ILLEGAL_ADDRESS},
};

TEST_LOOP(an_invalid_access_faults, 0, COUNT_OF(faults))
{
    capture_stderr();
    ASSERT_RETURNS(faults[_i].error, run_instruction(create_surface(), faults[_i].instruction));
    ASSERT_STDERR_CONTAINS(faults[_i].message);
}

TEST_LOOP(a_destroyed_texture_or_array_faults, 0, 2)
{
    const CUDA_RESOURCE_DESC ramp = create_ramp((CUDA_ARRAY3D_DESCRIPTOR){4}, 2);
    const CUtexObject texture = create_texture(ramp, (CUDA_TEXTURE_DESC){0});
    capture_stderr();
    ASSERT_SUCCESS(_i ? cuMipmappedArrayDestroy(ramp.res.mipmap.hMipmappedArray)
                      : cuTexObjectDestroy(texture));
    ASSERT_RETURNS(CUDA_ERROR_ILLEGAL_ADDRESS, run_instruction(texture, FETCH("1d", "[h, {0.0}]")));
    ASSERT_STDERR_CONTAINS(_i ? "inside the freed" : "not a live texture object");
}
