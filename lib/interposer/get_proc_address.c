/* cuGetProcAddress, which returns wrappers in place of the driver's functions. */
#include "interposer/next_driver.h"
#include "interposer/wrappers.h"

#include <string.h>

enum { FIRST_FORM_VERSION = 11030, SECOND_FORM_VERSION = 12000 };

EXPORT CUresult get_proc_address_v1(const char *symbol, void **function, int version,
                                    cuuint64_t flags) __asm__("cuGetProcAddress");
EXPORT CUresult
get_proc_address_v2(const char *symbol, void **function, int version, cuuint64_t flags,
                    CUdriverProcAddressQueryResult *status) __asm__("cuGetProcAddress_v2");

static CUresult substitute_wrapper(CUresult result, const char *symbol, void **function)
{
    if (result != CUDA_SUCCESS || !*function)
        return result;
    if (strcmp(symbol, "cuGetProcAddress") != 0)
        *function = wrappers_find(symbol, *function);
    else if (*function == next_driver_find_function(symbol, SECOND_FORM_VERSION, 0))
        *function = __extension__(void *) get_proc_address_v2;
    else if (*function == next_driver_find_function(symbol, FIRST_FORM_VERSION, 0))
        *function = __extension__(void *) get_proc_address_v1;
    return result;
}

CUresult get_proc_address_v1(const char *symbol, void **function, int version, cuuint64_t flags)
{
    CUresult (*next)(const char *, void **, int, cuuint64_t) = __extension__(__typeof__(next))
        next_driver_find_function("cuGetProcAddress", FIRST_FORM_VERSION, 0);
    return next ? substitute_wrapper(next(symbol, function, version, flags), symbol, function)
                : get_proc_address_v2(symbol, function, version, flags, NULL);
}

CUresult get_proc_address_v2(const char *symbol, void **function, int version, cuuint64_t flags,
                             CUdriverProcAddressQueryResult *status)
{
    const CUresult result =
        next_driver_get().get_proc_address(symbol, function, version, flags, status);
    return substitute_wrapper(result, symbol, function);
}
