/* NVIDIA's libraries, each with a private runtime, and the driver API, used together with the
 * program's runtime. */
#include "library_harness.h"

#include <cublas_v2.h>
#include <cuda.h>
#include <cudnn.h>
#include <cufft.h>
#include <curand.h>
#include <cusparse.h>

#include <numeric>

static const float one = 1, zero = 0;

GPU_SCENARIO(curand)
{
    const cudaStream_t stream = create_stream();
    curandGenerator_t generator;
    ASSERT_SUCCESS(curandCreateGenerator(&generator, CURAND_RNG_PSEUDO_PHILOX4_32_10));
    ASSERT_SUCCESS(curandSetPseudoRandomGeneratorSeed(generator, 1234));
    ASSERT_SUCCESS(curandSetStream(generator, stream));
    run_in_stream_and_graph(stream, [&](float *, float *output) {
        ASSERT_SUCCESS(curandGenerateUniform(generator, output, COUNT / 2));
        ASSERT_SUCCESS(curandGenerateNormal(generator, output + COUNT / 2, COUNT / 2, 0, 1));
    });
    ASSERT_SUCCESS(curandDestroyGenerator(generator));
}

GPU_SCENARIO(cublas)
{
    const cudaStream_t stream = create_stream();
    cublasHandle_t handle;
    ASSERT_SUCCESS(cublasCreate(&handle));
    ASSERT_SUCCESS(cublasSetStream(handle, stream));
    run_in_stream_and_graph(stream, [&](float *input, float *output) {
        ASSERT_SUCCESS(cublasSgemm(handle, CUBLAS_OP_N, CUBLAS_OP_T, MATRIX_ORDER, MATRIX_ORDER,
                                   MATRIX_ORDER, &one, input, MATRIX_ORDER, input, MATRIX_ORDER,
                                   &zero, output, MATRIX_ORDER));
    });
    ASSERT_SUCCESS(cublasDestroy(handle));
}

GPU_SCENARIO(cufft)
{
    const cudaStream_t stream = create_stream();
    cufftHandle plan;
    ASSERT_SUCCESS(cufftPlan2d(&plan, MATRIX_ORDER, MATRIX_ORDER / 2, CUFFT_C2C));
    ASSERT_SUCCESS(cufftSetStream(plan, stream));
    run_in_stream_and_graph(stream, [&](float *input, float *output) {
        ASSERT_SUCCESS(cufftExecC2C(plan, reinterpret_cast<cufftComplex *>(input),
                                    reinterpret_cast<cufftComplex *>(output), CUFFT_FORWARD));
    });
    ASSERT_SUCCESS(cufftDestroy(plan));
}

static cusparseSpMatDescr_t create_diagonal_matrix()
{
    std::vector<int> indices(COUNT + 1);
    std::iota(indices.begin(), indices.end(), 0);
    cusparseSpMatDescr_t matrix;
    ASSERT_SUCCESS(cusparseCreateCsr(&matrix, COUNT, COUNT, COUNT, upload(indices), upload(indices),
                                     upload(std::vector<float>(COUNT, 3)), CUSPARSE_INDEX_32I,
                                     CUSPARSE_INDEX_32I, CUSPARSE_INDEX_BASE_ZERO, CUDA_R_32F));
    return matrix;
}

GPU_SCENARIO(cusparse)
{
    const cudaStream_t stream = create_stream();
    const cusparseSpMatDescr_t matrix = create_diagonal_matrix();
    void *const buffer = allocate_workspace(BYTES);
    cusparseHandle_t handle;
    ASSERT_SUCCESS(cusparseCreate(&handle));
    ASSERT_SUCCESS(cusparseSetStream(handle, stream));
    run_in_stream_and_graph(stream, [&](float *input, float *output) {
        cusparseDnVecDescr_t x, y;
        ASSERT_SUCCESS(cusparseCreateDnVec(&x, COUNT, input, CUDA_R_32F));
        ASSERT_SUCCESS(cusparseCreateDnVec(&y, COUNT, output, CUDA_R_32F));
        ASSERT_SUCCESS(cusparseSpMV(handle, CUSPARSE_OPERATION_NON_TRANSPOSE, &one, matrix, x,
                                    &zero, y, CUDA_R_32F, CUSPARSE_SPMV_CSR_ALG2, buffer));
    });
    ASSERT_SUCCESS(cusparseDestroy(handle));
}

GPU_SCENARIO(cudnn)
{
    const cudaStream_t stream = create_stream();
    cudnnHandle_t handle;
    cudnnTensorDescriptor_t shape;
    ASSERT_SUCCESS(cudnnCreate(&handle));
    ASSERT_SUCCESS(cudnnSetStream(handle, stream));
    ASSERT_SUCCESS(cudnnCreateTensorDescriptor(&shape));
    ASSERT_SUCCESS(cudnnSetTensor4dDescriptor(shape, CUDNN_TENSOR_NCHW, CUDNN_DATA_FLOAT,
                                              MATRIX_ORDER, MATRIX_ORDER, 1, 1));
    run_in_stream_and_graph(stream, [&](float *input, float *output) {
        ASSERT_SUCCESS(cudnnSoftmaxForward(handle, CUDNN_SOFTMAX_ACCURATE,
                                           CUDNN_SOFTMAX_MODE_INSTANCE, &one, shape, input, &zero,
                                           shape, output));
    });
    ASSERT_SUCCESS(cudnnDestroy(handle));
}

static const char negate_ptx[] = R"(
    .version 7.0
    .target sm_80
    .address_size 64
    .entry negate(.param .u64 input, .param .u64 output)
    {
        .reg .u32 index;
        .reg .u64 address;
        .reg .f32 value;
        mov.u32 index, %ctaid.x;
        ld.param.u64 address, [input];
        mad.wide.u32 address, index, 4, address;
        ld.f32 value, [address];
        neg.f32 value, value;
        ld.param.u64 address, [output];
        mad.wide.u32 address, index, 4, address;
        st.f32 [address], value;
    })";

GPU_SCENARIO(driver)
{
    const cudaStream_t stream = create_stream();
    CUmodule module;
    CUfunction negate;
    ASSERT_SUCCESS(cuModuleLoadData(&module, negate_ptx));
    ASSERT_SUCCESS(cuModuleGetFunction(&negate, module, "negate"));
    run_in_stream_and_graph(stream, [&](float *input, float *output) {
        void *arguments[] = {&input, &output};
        ASSERT_SUCCESS(cuLaunchKernel(negate, COUNT, 1, 1, 1, 1, 1, 0, stream, arguments, nullptr));
    });
    ASSERT_SUCCESS(cuModuleUnload(module));
}
