/* cuGetProcAddress: the newest form of a function that the caller's version knows. */
#include "entry.h"

#include <string.h>

/* A symbol is its function's name, and then suffixes such as _v2 and _ptsz. */
static bool is_variant_of(const struct symbol *symbol, const char *name)
{
    const char *text = symbol->name;
    while (*text && *text != '_' && *text == *name)
        text++, name++;
    return !*name && (!*text || *text == '_');
}

static int get_rank(const struct symbol *symbol)
{
    return symbol ? 2 * symbol->version + symbol->per_thread : -1;
}

CUresult symbol_find(const char *name, void **out, int version, cuuint64_t flags,
                     CUdriverProcAddressQueryResult *status)
{
    const int newest = options_get()->emulate_driver;
    const bool per_thread = flags & CU_GET_PROC_ADDRESS_PER_THREAD_DEFAULT_STREAM;
    const struct symbol *best = NULL;
    VALID(name && out &&
          flags <=
              (CU_GET_PROC_ADDRESS_LEGACY_STREAM | CU_GET_PROC_ADDRESS_PER_THREAD_DEFAULT_STREAM));
    VALID(version <= newest);
    PUT_OPTIONAL(status, CU_GET_PROC_ADDRESS_SYMBOL_NOT_FOUND);
    for (const struct symbol *symbol = symbols; symbol->name; symbol++) {
        if (!is_variant_of(symbol, name) || symbol->version > newest)
            continue;
        PUT_OPTIONAL(status, CU_GET_PROC_ADDRESS_VERSION_NOT_SUFFICIENT);
        if ((unsigned)symbol->version <= (unsigned)version && symbol->per_thread <= per_thread &&
            get_rank(symbol) > get_rank(best))
            best = symbol;
    }
    *out = NULL;
    if (best) {
        memcpy(out, &best->function, sizeof *out);
        PUT_OPTIONAL(status, CU_GET_PROC_ADDRESS_SUCCESS);
    }
    return CUDA_SUCCESS;
}

CUresult symbol_require(const char *name, void **out, int version, cuuint64_t flags)
{
    TRY(symbol_find(name, out, version, flags, NULL));
    return UNLESS(*out, CUDA_ERROR_NOT_FOUND);
}
