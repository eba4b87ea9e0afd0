/* The names and descriptions of errors. */
#include "core.h"

#define ERROR(name, text)                            \
    {                                                \
        CUDA_ERROR_##name, "CUDA_ERROR_" #name, text \
    }

static const struct error {
    CUresult code;
    const char *name;
    const char *text;
} errors[] = {
    {CUDA_SUCCESS, "CUDA_SUCCESS", "no error"},
    ERROR(INVALID_VALUE, "invalid argument"),
    ERROR(OUT_OF_MEMORY, "out of memory"),
    ERROR(NOT_INITIALIZED, "initialization error"),
    ERROR(DEINITIALIZED, "driver shutting down"),
    ERROR(PROFILER_DISABLED, "profiler disabled"),
    ERROR(PROFILER_NOT_INITIALIZED, "profiler not initialized"),
    ERROR(PROFILER_ALREADY_STARTED, "profiler already started"),
    ERROR(PROFILER_ALREADY_STOPPED, "profiler already stopped"),
    ERROR(STUB_LIBRARY, "stub library"),
    ERROR(CALL_REQUIRES_NEWER_DRIVER, "call requires newer driver"),
    ERROR(DEVICE_UNAVAILABLE, "device unavailable"),
    ERROR(NO_DEVICE, "no CUDA-capable device is detected"),
    ERROR(INVALID_DEVICE, "invalid device ordinal"),
    ERROR(DEVICE_NOT_LICENSED, "device not licensed"),
    ERROR(INVALID_IMAGE, "invalid image"),
    ERROR(INVALID_CONTEXT, "invalid device context"),
    ERROR(CONTEXT_ALREADY_CURRENT, "context already current"),
    ERROR(MAP_FAILED, "map failed"),
    ERROR(UNMAP_FAILED, "unmap failed"),
    ERROR(ARRAY_IS_MAPPED, "array is mapped"),
    ERROR(ALREADY_MAPPED, "already mapped"),
    ERROR(NO_BINARY_FOR_GPU, "no binary for GPU"),
    ERROR(ALREADY_ACQUIRED, "already acquired"),
    ERROR(NOT_MAPPED, "not mapped"),
    ERROR(NOT_MAPPED_AS_ARRAY, "not mapped as array"),
    ERROR(NOT_MAPPED_AS_POINTER, "not mapped as pointer"),
    ERROR(ECC_UNCORRECTABLE, "ECC uncorrectable"),
    ERROR(UNSUPPORTED_LIMIT, "unsupported limit"),
    ERROR(CONTEXT_ALREADY_IN_USE, "context already in use"),
    ERROR(PEER_ACCESS_UNSUPPORTED, "peer access unsupported"),
    ERROR(INVALID_PTX, "invalid PTX"),
    ERROR(INVALID_GRAPHICS_CONTEXT, "invalid graphics context"),
    ERROR(NVLINK_UNCORRECTABLE, "nvlink uncorrectable"),
    ERROR(JIT_COMPILER_NOT_FOUND, "JIT compiler not found"),
    ERROR(UNSUPPORTED_PTX_VERSION, "unsupported PTX version"),
    ERROR(JIT_COMPILATION_DISABLED, "JIT compilation disabled"),
    ERROR(UNSUPPORTED_EXEC_AFFINITY, "unsupported exec affinity"),
    ERROR(UNSUPPORTED_DEVSIDE_SYNC, "unsupported devside sync"),
    ERROR(CONTAINED, "contained"),
    ERROR(INVALID_SOURCE, "invalid source"),
    ERROR(FILE_NOT_FOUND, "file not found"),
    ERROR(SHARED_OBJECT_SYMBOL_NOT_FOUND, "shared object symbol not found"),
    ERROR(SHARED_OBJECT_INIT_FAILED, "shared object init failed"),
    ERROR(OPERATING_SYSTEM, "operating system"),
    ERROR(INVALID_HANDLE, "invalid resource handle"),
    ERROR(ILLEGAL_STATE, "illegal state"),
    ERROR(LOSSY_QUERY, "lossy query"),
    ERROR(NOT_FOUND, "named symbol not found"),
    ERROR(NOT_READY, "device not ready"),
    ERROR(ILLEGAL_ADDRESS, "an illegal memory access was encountered"),
    ERROR(LAUNCH_OUT_OF_RESOURCES, "launch out of resources"),
    ERROR(LAUNCH_TIMEOUT, "launch timeout"),
    ERROR(LAUNCH_INCOMPATIBLE_TEXTURING, "launch incompatible texturing"),
    ERROR(PEER_ACCESS_ALREADY_ENABLED, "peer access already enabled"),
    ERROR(PEER_ACCESS_NOT_ENABLED, "peer access not enabled"),
    ERROR(PRIMARY_CONTEXT_ACTIVE, "primary context active"),
    ERROR(CONTEXT_IS_DESTROYED, "context is destroyed"),
    ERROR(ASSERT, "device-side assert triggered"),
    ERROR(TOO_MANY_PEERS, "too many peers"),
    ERROR(HOST_MEMORY_ALREADY_REGISTERED, "host memory already registered"),
    ERROR(HOST_MEMORY_NOT_REGISTERED, "host memory not registered"),
    ERROR(HARDWARE_STACK_ERROR, "hardware stack error"),
    ERROR(ILLEGAL_INSTRUCTION, "illegal instruction"),
    ERROR(MISALIGNED_ADDRESS, "misaligned address"),
    ERROR(INVALID_ADDRESS_SPACE, "invalid address space"),
    ERROR(INVALID_PC, "invalid PC"),
    ERROR(LAUNCH_FAILED, "unspecified launch failure"),
    ERROR(COOPERATIVE_LAUNCH_TOO_LARGE, "cooperative launch too large"),
    ERROR(TENSOR_MEMORY_LEAK, "tensor memory leak"),
    ERROR(NOT_PERMITTED, "operation not permitted"),
    ERROR(NOT_SUPPORTED, "operation not supported"),
    ERROR(SYSTEM_NOT_READY, "system not ready"),
    ERROR(SYSTEM_DRIVER_MISMATCH, "system driver mismatch"),
    ERROR(COMPAT_NOT_SUPPORTED_ON_DEVICE, "compat not supported on device"),
    ERROR(MPS_CONNECTION_FAILED, "MPS connection failed"),
    ERROR(MPS_RPC_FAILURE, "MPS rpc failure"),
    ERROR(MPS_SERVER_NOT_READY, "MPS server not ready"),
    ERROR(MPS_MAX_CLIENTS_REACHED, "MPS max clients reached"),
    ERROR(MPS_MAX_CONNECTIONS_REACHED, "MPS max connections reached"),
    ERROR(MPS_CLIENT_TERMINATED, "MPS client terminated"),
    ERROR(CDP_NOT_SUPPORTED, "CDP not supported"),
    ERROR(CDP_VERSION_MISMATCH, "CDP version mismatch"),
    ERROR(STREAM_CAPTURE_UNSUPPORTED, "stream capture unsupported"),
    ERROR(STREAM_CAPTURE_INVALIDATED, "stream capture invalidated"),
    ERROR(STREAM_CAPTURE_MERGE, "stream capture merge"),
    ERROR(STREAM_CAPTURE_UNMATCHED, "stream capture unmatched"),
    ERROR(STREAM_CAPTURE_UNJOINED, "stream capture unjoined"),
    ERROR(STREAM_CAPTURE_ISOLATION, "stream capture isolation"),
    ERROR(STREAM_CAPTURE_IMPLICIT, "stream capture implicit"),
    ERROR(CAPTURED_EVENT, "captured event"),
    ERROR(STREAM_CAPTURE_WRONG_THREAD, "stream capture wrong thread"),
    ERROR(TIMEOUT, "timeout"),
    ERROR(GRAPH_EXEC_UPDATE_FAILURE, "graph exec update failure"),
    ERROR(EXTERNAL_DEVICE, "external device"),
    ERROR(INVALID_CLUSTER_SIZE, "invalid cluster size"),
    ERROR(FUNCTION_NOT_LOADED, "function not loaded"),
    ERROR(INVALID_RESOURCE_TYPE, "invalid resource type"),
    ERROR(INVALID_RESOURCE_CONFIGURATION, "invalid resource configuration"),
    ERROR(KEY_ROTATION, "key rotation"),
    ERROR(UNKNOWN, "unknown error"),
};

static struct error find(CUresult code)
{
    for (size_t i = 0; i < COUNT_OF(errors); i++)
        if (errors[i].code == code)
            return errors[i];
    return (struct error){code, NULL, NULL};
}

CUresult error_get_name(CUresult error, const char **out)
{
    TRY(PUT(out, find(error).name));
    return UNLESS(*out, CUDA_ERROR_INVALID_VALUE);
}

CUresult error_get_description(CUresult error, const char **out)
{
    TRY(PUT(out, find(error).text));
    return UNLESS(*out, CUDA_ERROR_INVALID_VALUE);
}
