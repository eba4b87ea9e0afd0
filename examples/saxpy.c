/* Loads a kernel from PTX text, so that it needs no nvcc, launches it, and checks the results. */
#include <cuda_runtime_api.h>

#include <err.h>
#include <stdio.h>
#include <stdlib.h>

enum { ELEMENT_COUNT = 1 << 20, BLOCK_SIZE = 256 };

#define CHECK(call) check_result(call, #call)

static void check_result(cudaError_t error, const char *call)
{
    if (error != cudaSuccess)
        errx(EXIT_FAILURE, "%s: %s", call, cudaGetErrorString(error));
}

/* y[i] = a * x[i] + y[i], with one thread for each i. */
static const char ptx[] = ".version 7.0\n"
                          ".target sm_70\n"
                          ".address_size 64\n"
                          ".visible .entry saxpy(.param .f32 a, .param .u64 x, .param .u64 y) {\n"
                          "    .reg .u32 block, size, thread, i;\n"
                          "    .reg .u64 x_i, y_i;\n"
                          "    .reg .f32 factor, product, sum;\n"
                          "    mov.u32 block, %ctaid.x;\n"
                          "    mov.u32 size, %ntid.x;\n"
                          "    mov.u32 thread, %tid.x;\n"
                          "    mad.lo.u32 i, block, size, thread;\n"
                          "    ld.param.f32 factor, [a];\n"
                          "    ld.param.u64 x_i, [x];\n"
                          "    ld.param.u64 y_i, [y];\n"
                          "    mad.wide.u32 x_i, i, 4, x_i;\n"
                          "    mad.wide.u32 y_i, i, 4, y_i;\n"
                          "    ld.f32 product, [x_i];\n"
                          "    ld.f32 sum, [y_i];\n"
                          "    fma.rn.f32 sum, factor, product, sum;\n"
                          "    st.f32 [y_i], sum;\n"
                          "    ret;\n"
                          "}\n";

static void run_saxpy(float a, float *x, float *y)
{
    cudaLibrary_t library;
    cudaKernel_t kernel;
    const dim3 grid = {ELEMENT_COUNT / BLOCK_SIZE, 1, 1}, block = {BLOCK_SIZE, 1, 1};
    CHECK(cudaLibraryLoadData(&library, ptx, NULL, NULL, 0, NULL, NULL, 0));
    CHECK(cudaLibraryGetKernel(&kernel, library, "saxpy"));
    CHECK(cudaLaunchKernel(kernel, grid, block, (void *[]){&a, &x, &y}, 0, NULL));
    CHECK(cudaDeviceSynchronize());
    CHECK(cudaLibraryUnload(library));
}

int main(void)
{
    float *x, *y;
    CHECK(cudaMallocManaged((void **)&x, ELEMENT_COUNT * sizeof *x, cudaMemAttachGlobal));
    CHECK(cudaMallocManaged((void **)&y, ELEMENT_COUNT * sizeof *y, cudaMemAttachGlobal));
    for (int i = 0; i < ELEMENT_COUNT; i++) {
        x[i] = (float)i;
        y[i] = 1;
    }
    run_saxpy(2, x, y);

    int correct_count = 0;
    for (int i = 0; i < ELEMENT_COUNT; i++)
        correct_count += y[i] == (float)(2 * i + 1);
    printf("kernel saxpy: %d of %d results are correct\n", correct_count, ELEMENT_COUNT);
    CHECK(cudaFree(x));
    CHECK(cudaFree(y));
    return correct_count == ELEMENT_COUNT ? EXIT_SUCCESS : EXIT_FAILURE;
}
