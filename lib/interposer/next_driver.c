#include "interposer/next_driver.h"

#include "util/launcher_sections.h"

#include <dlfcn.h>

/* Set by the audit module. A preloaded hook on dlsym would return its own cuGetProcAddress, which
 * calls ours. */
__attribute__((used,
               section(DRIVER_SECTION))) static volatile struct driver_entry_points entry_points;

struct next_driver next_driver_get(void)
{
    const bool is_hidden = entry_points.get_proc_address;
    void *get_version =
        is_hidden ? entry_points.get_version : dlsym(RTLD_NEXT, "cuDriverGetVersion");
    void *get_proc_address =
        is_hidden ? entry_points.get_proc_address : dlsym(RTLD_NEXT, "cuGetProcAddress_v2");
    return (struct next_driver){__extension__(PFN_cuDriverGetVersion_v2020) get_version,
                                __extension__(PFN_cuGetProcAddress_v12000) get_proc_address,
                                is_hidden};
}

/* Asks for no version beyond the driver's: a tool would report that error as the program's. */
void *next_driver_find_function(const char *name, int version, cuuint64_t flags)
{
    const struct next_driver next = next_driver_get();
    int max_version = 0;
    void *function = NULL;
    if (next.get_version(&max_version) || version > max_version ||
        next.get_proc_address(name, &function, version, flags, NULL))
        return NULL;
    return function;
}
