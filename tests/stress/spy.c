/* A driver that passes everything on to libcuda, and counts the events that each thread records.
 * A staged copy records one for each batch, which is how the model test sees it. */
#include <cudaTypedefs.h>
#include <dlfcn.h>
#include <string.h>

static PFN_cuEventRecord_v2000 record;
static _Thread_local unsigned long recorded;

static void *real(const char *symbol)
{
    return dlsym(dlopen("libcuda.so.1", RTLD_NOW), symbol);
}

static CUresult record_and_count(CUevent event, CUstream stream)
{
    recorded++;
    return record(event, stream);
}

unsigned long spy_events_recorded(void)
{
    return recorded;
}

CUresult cuDriverGetVersion(int *version)
{
    return ((PFN_cuDriverGetVersion_v2020)real("cuDriverGetVersion"))(version);
}

CUresult cuGetProcAddress(const char *name, void **function, int version, cuuint64_t flags,
                          CUdriverProcAddressQueryResult *status)
{
    const PFN_cuGetProcAddress_v12000 look_up = real("cuGetProcAddress_v2");
    const CUresult result = look_up(name, function, version, flags, status);
    if (result == CUDA_SUCCESS && strcmp(name, "cuEventRecord") == 0) {
        record = *function;
        *function = record_and_count;
    }
    return result;
}
