/* An execution context on a device that is not current. The mocks present it as a green context
 * after cuGreenCtxCreate. */
#include "call_recorder.h"

enum { GREEN = 5 };
static cudaExecutionContext_t context;
static CUgreenCtx green;

static void get_second_device_context(void)
{
    ASSERT_SUCCESS(cudaSetDevice(0) || cudaDeviceGetExecutionCtx(&context, 1));
}

static const char *get_context_name(void *handle)
{
    return handle == context ? "ours" : "another";
}

MOCK(cuStreamGetGreenCtx)(CUstream stream, CUgreenCtx *result)
{
    CUcontext current;
    ASSERT_SUCCESS(cuCtxGetCurrent(&current));
    *result = !stream && (void *)current == context ? green : NULL;
    return CUDA_SUCCESS;
}

MOCK(cuGreenCtxCreate)(CUgreenCtx *created, void *description, CUdevice device, unsigned flags)
{
    *created = green = HANDLE(GREEN);
    return record_call("%u %d %u", HANDLE_ID(description), device, flags);
}

MOCK(cuCtxFromGreenCtx)(void **handle, CUgreenCtx green_context)
{
    *handle = green_context == green ? context : NULL;
    return CUDA_SUCCESS;
}

MOCK(cuGreenCtxStreamCreate)(void **stream, CUgreenCtx owner, unsigned flags, int priority)
{
    return RECORD_CREATION(stream, "%u %u %d", HANDLE_ID(owner), flags, priority);
}

MOCK(cuDevResourceGenerateDesc)(void **description, void *resources, unsigned count)
{
    return RECORD_CREATION(description, "%u %u", HANDLE_ID(resources), count);
}

MOCK(cuCtxGetDevResource)(void *handle, void *resource, int type)
{
    return record_call("%s %u %d", get_context_name(handle), HANDLE_ID(resource), type);
}

#define MOCK_EVENT_FUNCTION(name)                                                       \
    MOCK(name)(void *handle, CUevent event)                                             \
    {                                                                                   \
        return record_call(#name " %s %u", get_context_name(handle), HANDLE_ID(event)); \
    }
MOCK_EVENT_FUNCTION(cuCtxRecordEvent)
MOCK_EVENT_FUNCTION(cuCtxWaitEvent)
MOCK_DESTRUCTOR(cuGreenCtxDestroy)

TEST(a_primary_context_is_used_without_becoming_current)
{
    cudaStream_t stream;
    unsigned long long id, expected;
    int device;
    get_second_device_context();
    ASSERT_SUCCESS(cudaExecutionCtxGetId(context, &id) ||
                   cuCtxGetId((CUcontext)context, &expected));
    ck_assert_uint_eq(id, expected);
    ASSERT_SUCCESS(cudaExecutionCtxStreamCreate(&stream, context, 0, 0) ||
                   cudaStreamGetDevice(stream, &device));
    ck_assert_int_eq(device, 1);
    ASSERT_SUCCESS(cudaExecutionCtxGetDevice(&device, context) ||
                   cudaExecutionCtxSynchronize(context));
    ck_assert_int_eq(device, 1);
    ASSERT_FORWARDS("ours 3 1", cudaStreamGetDevResource(stream, HANDLE(3), cudaDevResourceTypeSm));
    ASSERT_FORWARDS("ours 3 1",
                    cudaExecutionCtxGetDevResource(context, HANDLE(3), cudaDevResourceTypeSm));
    ASSERT_FORWARDS("cuCtxRecordEvent ours 4", cudaExecutionCtxRecordEvent(context, HANDLE(4)));
    ASSERT_FORWARDS("cuCtxWaitEvent ours 4", cudaExecutionCtxWaitEvent(context, HANDLE(4)));
    ASSERT_NOT_FORWARDED(cudaErrorInvalidValue, cudaExecutionCtxDestroy(context));
    ASSERT_SUCCESS(cudaGetDevice(&device) || device);
}

TEST(a_green_context_is_created_used_and_destroyed)
{
    cudaExecutionContext_t created;
    get_second_device_context();
    ASSERT_CREATES("3 2", cudaDevResourceGenerateDesc(OUTPUT, HANDLE(3), 2));
    ASSERT_FORWARDS("7 1 1", cudaGreenCtxCreate(&created, HANDLE(CREATED_HANDLE), 1, 0));
    ck_assert_ptr_eq(created, context);
    ASSERT_CREATES("5 1 -2", cudaExecutionCtxStreamCreate(OUTPUT, created, 0, -2));
    ASSERT_FORWARDS("cuGreenCtxDestroy 5", cudaExecutionCtxDestroy(created));
}
