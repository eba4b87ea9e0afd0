/* Turns flags into environment variables, and validates each value with the code that will use it,
 * so that a mistake stops the program from starting instead of failing its first call. */
#include "settings.h"

#include "installation.h"
#include "interposer/function_list.h"
#include "observe/inject/fail_rules.h"
#include "runtime/entry/function_list.h"
#include "util/log.h"
#include "util/options.h"
#include "util/parse.h"
#include "util/unknown_variables.h"

#include <cuda.h>
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static bool is_relative_path(enum flag_index index, const char *value)
{
    if (!*value || *value == '/')
        return false;
    /* A bare name of a driver is for the loader to search for. */
    if (index == FLAG_driver)
        return strchr(value, '/');
    return strcmp(flag_get(index)->argument, "FILE") == 0 && strcmp(value, "-") != 0;
}

static bool set_absolute_path(const char *variable, const char *path)
{
    char *directory = getcwd(NULL, 0), *absolute = NULL;
    const bool is_set = directory && asprintf(&absolute, "%s/%s", directory, path) >= 0 &&
                        setenv(variable, absolute, 1) == 0;
    if (!is_set)
        log_message("%s: %s: the current directory is unknown", variable, path);
    free(directory);
    free(absolute);
    return is_set;
}

/* The program may change directory before its first call. */
static bool make_paths_absolute(void)
{
    bool succeeded = true;
    for (enum flag_index index = 0; succeeded && index < FLAG_COUNT; index++) {
        const char *variable = flag_get(index)->variable, *value = getenv(variable);
        char *copy = value ? strdup(value) : NULL;
        const char *path = copy ? parse_trim_whitespace(copy) : "";
        succeeded = !is_relative_path(index, path) || set_absolute_path(variable, path);
        free(copy);
    }
    return succeeded;
}

static bool is_emulator_flag(const struct flag *flag)
{
    return strncmp(flag->name, "emulate-", strlen("emulate-")) == 0;
}

/* Ignoring one of these flags would send the program to a real GPU. */
static bool check_no_emulator_flags(const struct arguments *arguments)
{
    if (options.sanitize) {
        log_message("--sanitize needs --emulate; on a GPU, use NVIDIA's compute-sanitizer");
        return false;
    }
    for (enum flag_index index = 0; index < FLAG_COUNT; index++)
        if (arguments->values[index] && is_emulator_flag(flag_get(index))) {
            log_message("--%s needs --emulate", flag_get(index)->name);
            return false;
        }
    return true;
}

/* The emulator says what is wrong with its settings. */
static bool check_emulator(void)
{
    void *emulator = installation_open_emulator();
    if (!emulator)
        return false;
    __typeof__(cuInit) *start = __extension__(__typeof__(cuInit) *) dlsym(emulator, "cuInit");
    CUresult result = start(0);
    return result == CUDA_SUCCESS || result == CUDA_ERROR_NO_DEVICE ||
           result == CUDA_ERROR_INVALID_DEVICE;
}

static bool check_faults(void)
{
    char why[256];
    if (!options.fail ||
        (fail_rules_validate(options.fail, &runtime_function_list, why, sizeof why) &&
         fail_rules_validate(options.fail, &driver_function_list, why, sizeof why)))
        return true;
    log_message("--fail: %s", why);
    return false;
}

bool settings_apply(const struct arguments *arguments)
{
    for (enum flag_index index = 0; index < FLAG_COUNT; index++)
        if (arguments->values[index] &&
            setenv(flag_get(index)->variable, arguments->values[index], 1) != 0)
            return false;
    unknown_variables_warn();
    return make_paths_absolute() && options_read() && check_faults() &&
           (options.emulate ? check_emulator() : check_no_emulator_flags(arguments));
}
