#include "names.h"

#include "util/macros.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MIN_HASH_DIGIT_COUNT 8

/* Returns the rest of text after prefix, or null if text does not start with prefix. */
static const char *skip_prefix(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0 ? text + strlen(prefix) : NULL;
}

static const char *skip_hashes(const char *text)
{
    while (*text == '-' || *text == '.') {
        const size_t digit_count = strspn(text + 1, "0123456789abcdef");
        if (digit_count < MIN_HASH_DIGIT_COUNT)
            break;
        text += 1 + digit_count;
    }
    return text;
}

static bool has_library_stem(const char *path, const char *stem)
{
    const char *rest = skip_prefix(basename(path), stem);
    const char *version = rest ? skip_prefix(skip_hashes(rest), ".so") : NULL;
    return version && version[strspn(version, ".0123456789")] == '\0';
}

bool name_is_runtime(const char *path)
{
    return has_library_stem(path, "libcudart");
}

bool name_is_driver(const char *path)
{
    return has_library_stem(path, "libcuda");
}

bool name_is_nvidia_library(const char *path)
{
    static const char *const stems[] = {
        "libcublas", "libcudnn",  "libcudss",    "libcufft",    "libcufile",
        "libcupti",  "libcurand", "libcusolver", "libcusparse", "libcutensor",
        "libnccl",   "libnpp",    "libnv",
    };
    for (size_t index = 0; index < COUNT_OF(stems); index++)
        if (skip_prefix(basename(path), stems[index]))
            return true;
    return name_is_driver(path);
}

bool name_is_valgrind(const char *path)
{
    return strcmp(basename(path), "valgrind") == 0 || strcmp(basename(path), "valgrind.bin") == 0;
}

/* Parses the number that follows prefix at *text, and advances *text. Returns -1 if there is none.
 */
static int parse_version_field(const char **text, const char *prefix)
{
    const char *digits = *text ? skip_prefix(*text, prefix) : NULL;
    char *end = NULL;
    const unsigned long number = digits ? strtoul(digits, &end, 10) : 0;
    *text = end;
    return end != digits && number < 100 ? (int)number : -1;
}

int name_get_major(const char *path)
{
    const char *suffix = strstr(basename(path), ".so.");
    const int major = parse_version_field(&suffix, ".so.");
    return major < 0 ? 0 : major;
}

int name_get_release(const char *path)
{
    const char *suffix = strstr(basename(path), ".so.");
    const int major = parse_version_field(&suffix, ".so.");
    const int minor = parse_version_field(&suffix, ".");
    return major < 0 || minor < 0 ? 0 : 1000 * major + 10 * minor;
}

bool major_is_supported(int major)
{
    return major >= OLDEST_MAJOR && major <= NEWEST_MAJOR;
}

void name_format_runtime_path(char *path, const char *directory, int major)
{
    snprintf(path, PATH_MAX, "%s/%d/libcudart.so.%d", directory, major, major);
}
