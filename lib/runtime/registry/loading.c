#include "runtime/registry/loading.h"

#include "runtime/core/runtime_state.h"
#include "runtime/registry/linking.h"
#include "runtime/registry/registry_lock.h"
#include "util/exit_detection.h"

static bool set_managed_address(struct symbol *symbol, void *address)
{
    *symbol->managed_pointer = address;
    return symbol_set_host_address(symbol, address);
}

static cudaError_t locate_managed(struct symbol *symbol, CUlibrary library)
{
    CUdeviceptr address;
    size_t size;
    TRY_DRIVER(cuLibraryGetManaged(&address, &size, library, symbol->name));
    return set_managed_address(symbol, to_pointer(address)) ? cudaSuccess
                                                            : cudaErrorMemoryAllocation;
}

static void undo_load(struct module *module, CUlibrary library)
{
    for (struct symbol *symbol = module->symbols; symbol; symbol = symbol->next)
        if (symbol->kind == SYMBOL_MANAGED)
            set_managed_address(symbol, NULL);
    driver.cuLibraryUnload(library);
}

static cudaError_t load_locked(struct module *module)
{
    CUlibrary library;
    TRY(module_link(module, &library));

    cudaError_t error = cudaSuccess;
    for (struct symbol *symbol = module->symbols; symbol && !error; symbol = symbol->next)
        if (symbol->kind == SYMBOL_MANAGED)
            error = locate_managed(symbol, library);
    if (error) {
        undo_load(module, library);
        return error;
    }
    /* nvcc's code unregisters both at exit and in dlclose. Only at exit does this run first. */
    registry_detect_exit(&module->is_exiting);
    module->library = library;
    return cudaSuccess;
}

cudaError_t module_load(struct module *module)
{
    if (module->library)
        return cudaSuccess;
    pthread_mutex_lock(&module->lock);
    const cudaError_t error = module->library ? cudaSuccess : load_locked(module);
    pthread_mutex_unlock(&module->lock);
    return error;
}

void module_unload(struct module *module)
{
    if (!module->library)
        return;
    exit_detection_stop(&module->is_exiting);
    if (runtime_running)
        driver.cuLibraryUnload(module->library);
}
