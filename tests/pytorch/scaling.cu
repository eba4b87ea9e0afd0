/* A PyTorch extension with a kernel and a variable of its own. */
#include <ATen/core/Tensor.h>
#include <c10/cuda/CUDAException.h>
#include <c10/cuda/CUDAStream.h>
#include <torch/library.h>

static __constant__ float factor;

static __global__ void scale(float *values)
{
    values[blockIdx.x] *= factor;
}

static void triple(const at::Tensor &values)
{
    const float three = 3;
    C10_CUDA_CHECK(cudaMemcpyToSymbol(factor, &three, sizeof three));
    scale<<<values.numel(), 1, 0, c10::cuda::getCurrentCUDAStream()>>>(values.data_ptr<float>());
    C10_CUDA_KERNEL_LAUNCH_CHECK();
}

TORCH_LIBRARY(scaling, library)
{
    library.def("triple", triple);
}
