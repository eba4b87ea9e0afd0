#include "runtime_identity.h"

#include "util/launcher_sections.h"
#include "util/macros.h"

#include <string.h>

/* A string that each release was the first to contain: a function or error name from its public
 * headers or, since 12.9 added neither, a message that it logs. */
static const struct {
    int release;
    const char *marker;
} release_markers[] = {
    {12010, "cudaErrorUnsupportedDevSideSync"},
    {12020, "cudaMemAdvise_v2"},
    {12030, "cudaGraphAddNode_v2"},
    {12040, "cudaDeviceRegisterAsyncNotification"},
    {12050, "cudaGetDriverEntryPointByVersion"},
    {12060, "cudaErrorFunctionNotLoaded"},
    {12080, "cudaErrorTensorMemoryLeak"},
    {12090, "Insufficient driver: %d < %d"},
    {13010, "cudaGreenCtxCreate"},
    {13020, "cudaMemcpyWithAttributesAsync"},
};

/* Searching only .rodata skips the device code, which can be a gigabyte. */
static struct image get_constants(struct image image)
{
    const elf_section *section = image_find_section(image, ".rodata");
    return section ? image_get_section_bytes(image, section) : image;
}

/* A '|' in pattern stands for a null byte, so that the launcher does not match its own file. */
static bool contains_pattern(struct image image, const char *pattern)
{
    char bytes[64];
    size_t length = 0;
    for (; pattern[length]; length++)
        bytes[length] = (char)(pattern[length] == '|' ? '\0' : pattern[length]);
    const struct image constants = get_constants(image);
    return constants.size && memmem(constants.bytes, constants.size, bytes, length);
}

bool image_has_nvidia_runtime(struct image image)
{
    return contains_pattern(image, "/cudart.shm.%x.%x.%llx|");
}

bool image_has_our_runtime(struct image image)
{
    return image_find_section(image, RELEASE_SECTION);
}

/* Each major version names a function that no other has. */
int image_get_runtime_major(struct image image)
{
    if (contains_pattern(image, "|cudaGetDeviceProperties_v2|"))
        return 12;
    return contains_pattern(image, "|cudaMemGetDefaultMemPool|") ? 13 : 0;
}

/* Stops at the first missing marker: a program's own strings may name a later function. */
int image_get_runtime_release(struct image image, int major)
{
    const struct image constants = get_constants(image);
    int release = major * 1000;
    for (size_t index = 0; index < COUNT_OF(release_markers); index++) {
        if (release_markers[index].release / 1000 != major)
            continue;
        if (!image_contains_string(constants, release_markers[index].marker))
            break;
        release = release_markers[index].release;
    }
    return release;
}
