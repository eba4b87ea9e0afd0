/* A libFuzzer harness for the code that reads programs' files and judges their names. */
#include "binary.h"
#include "common/names.h"
#include "common/redirect_plan.h"

#include <assert.h>
#include <stdint.h>
#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    const struct image image = {(const char *)bytes, size};
    struct binary binary;
    binary_read(&binary, image);
    for (size_t i = 0; i < binary.import_count; i++) {
        const struct import *import = &binary.imports[i];
        assert(import->major >= 0 && (!import->name || image_contains_string(image, import->name)));
    }
    struct redirect_plan plan;
    const bool is_complete = redirect_plan_create(&plan, image, false, getenv("LIBRARY_DIRECTORY"));
    assert(is_complete == !*plan.obstacle && (plan.major == 0 || major_is_supported(plan.major)));
    redirect_plan_free(&plan);
    binary_free(&binary);
    return 0;
}
