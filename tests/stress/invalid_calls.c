/* Calls that must be rejected without modifying memory. */
#include "model.h"

void pass_invalid_argument(void)
{
    struct block *block = block_pick_on_current_device();
    char *host = block_get_large(PAGEABLE)->start;
    switch (random_below(8)) {
    case 0:
        ASSERT_RUNTIME_RETURNS(cudaErrorInvalidDevice, cudaSetDevice(random_below(2) ? -1 : 1000));
        break;
    case 1:
        ASSERT_RUNTIME_RETURNS(cudaErrorInvalidValue, cudaMalloc(NULL, random_size(MIB)));
        break;
    case 2:
        ASSERT_RUNTIME_RETURNS(cudaErrorMemoryAllocation,
                               cudaMalloc(&(void *){0}, (size_t)1 << 46));
        break;
    case 3:
        ASSERT_RUNTIME_RETURNS(cudaErrorInvalidValue,
                               random_below(2) ? cudaFree(host) : cudaFreeHost(block->start));
        break;
    case 4:
        ASSERT_RUNTIME_RETURNS(cudaErrorInvalidMemcpyDirection,
                               cudaMemcpy(block->start, host, 1, 7));
        break;
    case 5:
        ASSERT_RUNTIME_RETURNS(
            cudaErrorInvalidPitchValue,
            cudaMemcpy2D(block->start, 1000, host, MIB, MIB, 3, cudaMemcpyHostToDevice));
        break;
    case 6:
        ASSERT_RUNTIME_RETURNS(cudaErrorInvalidResourceHandle,
                               cudaEventRecord(NULL, stream_pick_any()->handle));
        break;
    default:
        ASSERT_RUNTIME_RETURNS(cudaErrorInvalidValue,
                               cudaMemcpy(NULL, block->start, 1, cudaMemcpyDeviceToHost));
    }
}

static void expect_no_access(char *device, size_t size)
{
    char *host = self->blocks[0].start;
    ASSERT_RUNTIME_RETURNS(cudaErrorInvalidValue,
                           cudaMemcpy(device, host, size, cudaMemcpyHostToDevice));
    ASSERT_RUNTIME_RETURNS(cudaErrorInvalidValue,
                           cudaMemcpy(host, device, size, cudaMemcpyDeviceToHost));
    ASSERT_RUNTIME_RETURNS(cudaErrorInvalidValue, cudaMemset(device, 1, size));
}

void overrun_block(void)
{
    const struct block *block = block_pick_on_current_device();
    const size_t inside = random_size(block->size < 3 * MIB ? block->size : 3 * MIB);
    block_get_large(PAGEABLE);
    expect_no_access(block->start + block->size - inside, inside + 1);
}

/* Runs exclusively, since another thread could allocate the same address. */
void use_after_free(void)
{
    struct block *block = block_pick_on_current_device();
    char *freed = block->start;
    const size_t size = random_size(block->size);
    block_get_large(PAGEABLE);
    block_release(block);
    block_expect_unknown(freed);
    expect_no_access(freed, size);
    ASSERT_RUNTIME_RETURNS(cudaErrorInvalidValue, cudaFree(freed));
}
