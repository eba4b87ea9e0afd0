/* Checks each row of the interposer against the driver: cuGetProcAddress must return the row's
 * symbol for its name, version and flags, or the wrapper would call another function. */
#include "assertions.h"
#include "common.h"
#include "interposer/rows.h"

#include <dlfcn.h>
#include <stdio.h>

static const struct {
    const char *symbol, *name;
    int version;
    cuuint64_t flags;
} rows[] = {
#define CALL(symbol, name, version, flags, ...) {#symbol, name, version, flags},
#include "interposer/calls/all.def"
};

int main(void)
{
    int max_version, mismatch_count = 0;
    ASSERT_SUCCESS(cuDriverGetVersion(&max_version));
    FOR_EACH(row, rows) {
        void *function = NULL;
        if (row->version > max_version)
            continue;
        cuGetProcAddress(row->name, &function, row->version, row->flags, NULL);
        if (function != dlsym(RTLD_DEFAULT, row->symbol)) {
            printf("%s at version %d is not %s\n", row->name, row->version, row->symbol);
            mismatch_count++;
        }
    }
    return mismatch_count > 0;
}
