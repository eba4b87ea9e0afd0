/* A PTX module for the scenarios that use the driver API and need no compiler. */
#pragma once

#include "scenario.h"

#include <cuda.h>

#define PTX_HEADER ".version 8.0\n.target sm_75\n.address_size 64\n"

static const char module_text[] =
    PTX_HEADER ".visible .global .u32 total;\n"
               ".visible .const .u32 factors[2] = {3, 5};\n"
               ".visible .global .attribute(.managed) .u64 managed_value = 11;\n"
               ".visible .global .u64 total_address = generic(total);\n"
               ".visible .entry idle() { ret; }\n"
               ".visible .entry add(.param .u8 first, .param .u32 second) {\n"
               "    .reg .u32 a, b;\n"
               "    ld.param.u8 a, [first];\n"
               "    ld.param.u32 b, [second];\n"
               "    add.u32 a, a, b;\n"
               "    red.global.add.u32 [total], a;\n"
               "    ret;\n"
               "}\n"
               ".visible .entry bounded() .maxntid 64, 1, 1 {\n"
               "    .shared .align 4 .b8 tile[1000];\n"
               "    .reg .u32 a;\n"
               "    st.volatile.shared.u32 [tile + 8], 1;\n"
               "    ld.volatile.shared.u32 a, [tile + 8];\n"
               "    red.global.add.u32 [total], a;\n"
               "    ret;\n"
               "}\n"
               ".visible .entry exact() .reqntid 8, 2, 1 { ret; }\n";

static inline CUmodule load_module(const char *text)
{
    CUmodule module;
    ASSERT_SUCCESS(cudaSetDevice(0));
    ASSERT_SUCCESS(cuModuleLoadData(&module, text));
    return module;
}

static inline CUfunction get_function(CUmodule module, const char *name)
{
    CUfunction function;
    ASSERT_SUCCESS(cuModuleGetFunction(&function, module, name));
    return function;
}

/* Returns the module's total, and resets it to 0. */
static inline unsigned take_total(CUmodule module)
{
    CUdeviceptr address;
    unsigned total;
    ASSERT_SUCCESS(cuCtxSynchronize());
    ASSERT_SUCCESS(cuModuleGetGlobal(&address, NULL, module, "total"));
    ASSERT_SUCCESS(cuMemcpyDtoH(&total, address, sizeof total));
    ASSERT_SUCCESS(cuMemsetD32(address, 0, 1));
    return total;
}

static inline CUresult launch_1d(CUfunction function, unsigned block_count, unsigned thread_count,
                                 unsigned shared_bytes, void **arguments)
{
    return cuLaunchKernel(function, block_count, 1, 1, thread_count, 1, 1, shared_bytes, NULL,
                          arguments, NULL);
}

static inline CUcontext create_context(void)
{
    CUcontext context;
#if CUDA_VERSION >= 13000
    ASSERT_SUCCESS(cuCtxCreate(&context, NULL, 0, 0));
#else
    ASSERT_SUCCESS(cuCtxCreate(&context, 0, 0));
#endif
    return context;
}
