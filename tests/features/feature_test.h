/* For the tests of driver features. Their expected values come from CUDA's documentation. */
#pragma once

#include "../kernels/kernel_test.h"
#include "driver_fixtures.h"

enum { GRANULARITY_BYTES = 2 << 20 };

static inline uint32_t read_word(CUdeviceptr address)
{
    uint32_t value;
    ASSERT_SUCCESS(cuMemcpyDtoH(&value, address, sizeof value));
    return value;
}

/* Runs *destination = *source + 1 in the current context. */
static inline CUresult run_increment_kernel(CUdeviceptr destination, CUdeviceptr source)
{
    static const char text[] = PTX_HEADER ".entry increment(.param .u64 to, .param .u64 from) {\n"
                                          "    .reg .u64 p; .reg .u32 a;\n"
                                          "    ld.param.u64 p, [from];\n"
                                          "    ld.u32 a, [p];\n"
                                          "    add.u32 a, a, 1;\n"
                                          "    ld.param.u64 p, [to];\n"
                                          "    st.u32 [p], a;\n"
                                          "}\n";
    CUmodule module;
    ASSERT_SUCCESS(cuModuleLoadData(&module, text));
    ASSERT_SUCCESS(
        launch_1d(get_function(module, "increment"), 1, 1, 0, (void *[]){&destination, &source}));
    return cuCtxSynchronize();
}

static inline CUmemAccessDesc describe_access(CUdevice device, CUmemAccess_flags flags)
{
    return (CUmemAccessDesc){{.type = CU_MEM_LOCATION_TYPE_DEVICE, .id = device}, flags};
}

static inline CUgraph create_graph(void)
{
    CUgraph graph;
    ASSERT_SUCCESS(cuGraphCreate(&graph, 0));
    return graph;
}

static inline CUgraphExec instantiate_graph(CUgraph graph)
{
    CUgraphExec executable;
    ASSERT_SUCCESS(cuGraphInstantiate(&executable, graph, 0));
    return executable;
}

static inline CUresult run_executable(CUgraphExec executable)
{
    ASSERT_SUCCESS(cuGraphLaunch(executable, NULL));
    return cuCtxSynchronize();
}
