/* A context's flags, limits and preferences. */
#include "calls.h"

static const struct limit {
    size_t initial, least, greatest, unit;
} limits[LIMIT_COUNT] = {
    [CU_LIMIT_STACK_SIZE] = {1024, 0, 512 << 10, 16},
    [CU_LIMIT_PRINTF_FIFO_SIZE] = {8448 << 10, 4096, SIZE_MAX / 2, 256},
    [CU_LIMIT_MALLOC_HEAP_SIZE] = {8 << 20, 4 << 20, SIZE_MAX / 2, 64 << 10},
    [CU_LIMIT_DEV_RUNTIME_PENDING_LAUNCH_COUNT] = {2048, 32, INT32_MAX, 1},
    [CU_LIMIT_MAX_L2_FETCH_GRANULARITY] = {64, 0, 128, 32},
    [CU_LIMIT_PERSISTING_L2_CACHE_SIZE] = {0, 0, 30 << 20, 1},
};

void context_reset_settings(CUcontext context)
{
    for (size_t i = 0; i < COUNT_OF(limits); i++)
        context->limits[i] = limits[i].initial;
    context->cache_config = CU_FUNC_CACHE_PREFER_NONE;
}

CUresult context_check_flags(unsigned flags)
{
    VALID(flags <= CU_CTX_FLAGS_MASK && __builtin_popcount(flags & CU_CTX_SCHED_MASK) <= 1);
    return CUDA_SUCCESS;
}

CUresult context_get_flags(unsigned *out)
{
    const unsigned dumps = CU_CTX_COREDUMP_ENABLE | CU_CTX_USER_COREDUMP_ENABLE;
    REQUIRE(context_get_current(), CUDA_ERROR_INVALID_CONTEXT);
    const unsigned implied = is_primary(context_get_current()) ? CU_CTX_MAP_HOST : 0;
    return PUT(
        out, context_get_current()->active ? (context_get_current()->flags & ~dumps) | implied : 0);
}

CUresult context_set_flags(CUcontext context, unsigned flags)
{
    TRY(context_check_flags(flags));
    context->flags = flags;
    return CUDA_SUCCESS;
}

static CUresult check_limit(CUlimit limit)
{
    VALID((unsigned)limit < CU_LIMIT_MAX);
    return UNLESS((unsigned)limit < COUNT_OF(limits) && limits[limit].unit,
                  CUDA_ERROR_UNSUPPORTED_LIMIT);
}

CUresult context_get_limit(size_t *out, CUlimit limit)
{
    TRY(check_limit(limit));
    return PUT(out, context_get_current()->limits[limit]);
}

CUresult context_set_limit(CUlimit limit, size_t value)
{
    TRY(capture_reject_unsafe_call());
    VALID(limit != CU_LIMIT_MALLOC_HEAP_SIZE || !context_get_current()->heap);
    TRY(check_limit(limit));
    const struct limit *rule = &limits[limit];
    VALID(value <= rule->greatest);
    context_get_current()->limits[limit] =
        value < rule->least ? rule->least : round_up(value, rule->unit);
    return CUDA_SUCCESS;
}

CUresult context_set_cache_config(CUfunc_cache config)
{
    VALID((unsigned)config <= CU_FUNC_CACHE_PREFER_EQUAL);
    context_get_current()->cache_config = config;
    return CUDA_SUCCESS;
}

CUresult context_get_priority_range(int *least, int *greatest)
{
    PUT_OPTIONAL(least, LEAST_PRIORITY);
    PUT_OPTIONAL(greatest, GREATEST_PRIORITY);
    return CUDA_SUCCESS;
}
