#include "util/options.h"

#include "util/debugger_detection.h"
#include "util/log.h"
#include "util/parse.h"

#include <errno.h>
#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct options options = {
#define OPTION(member, variable, kind, initial, ...) .member = initial,
#include "util/options.def"
#undef OPTION
};

static bool all_valid = true;

/* Each parse_KIND returns null on success, or else a description of the valid values. */

static const char *parse_CHECKS(const char *text, option_CHECKS *value)
{
    static const char *const names[] = {"race", "uninit", "stream", NULL};
    static const char expected[] = "a list of race, uninit and stream, separated by commas";
    char list[128], *rest = list;
    option_CHECKS checks = 0;
    bool enabled;
    if (parse_boolean(text, &enabled)) {
        *value = enabled ? SANITIZE_RACE | SANITIZE_UNINIT | SANITIZE_STREAM : 0;
        return NULL;
    }
    if (snprintf(list, sizeof list, "%s", text) >= (int)sizeof list)
        return expected;
    for (char *name; (name = strsep(&rest, ","));) {
        const int index = parse_find_keyword(parse_trim_whitespace(name), names);
        if (index < 0)
            return expected;
        checks |= 1U << index;
    }
    *value = checks;
    return NULL;
}

static const char *parse_DEVICE_COUNT(const char *text, option_DEVICE_COUNT *value)
{
    bool enabled;
    if (parse_integer(text, OPTION_MAX_DEVICE_COUNT, value))
        return NULL;
    if (!parse_boolean(text, &enabled))
        return "a number of devices up to 63";
    *value = enabled ? OPTION_DEFAULT_DEVICE_COUNT : 0;
    return NULL;
}

static const char *parse_NUMBER(const char *text, option_NUMBER *value)
{
    return parse_integer(text, INT_MAX, value) ? NULL : "a non-negative integer";
}

static const char *parse_RUNTIME(const char *text, option_RUNTIME *value)
{
    static const char *const names[] = {[RUNTIME_OPENCUDART] = "opencudart", "nvidia", NULL};
    const int index = parse_find_keyword(text, names);
    if (index < 0)
        return "opencudart or nvidia";
    *value = (option_RUNTIME)index;
    return NULL;
}

static const char *parse_SIZE(const char *text, option_SIZE *value)
{
    return parse_size(text, value) ? NULL : "a size such as 512M, 1.5G or 4GiB";
}

static const char *parse_SUPPRESSIONS(const char *text, option_SUPPRESSIONS *value)
{
    static char expected[256];
    const char *problem = suppressions_read_file(text, value);
    if (!problem)
        return NULL;
    snprintf(expected, sizeof expected, "a suppression file: %s", problem);
    return expected;
}

static const char *parse_SWITCH(const char *text, option_SWITCH *value)
{
    return parse_boolean(text, value) ? NULL : "0 or 1, off or on, false or true, no or yes";
}

/* Keeps a copy, because a program that sets its process title overwrites the environment. */
static const char *parse_TEXT(const char *text, option_TEXT *value)
{
    *value = strdup(text);
    return *value ? NULL : "shorter: memory ran out";
}

static const char *parse_VERSION(const char *text, option_VERSION *value)
{
    return parse_version(text, value) ? NULL : "MAJOR.MINOR, such as 12.0";
}

/* Returns the variable's trimmed value in *buffer, which the caller frees, or null if unset. */
static const char *get_variable(const char *variable, char **buffer)
{
    const char *raw = secure_getenv(variable);
    *buffer = raw ? strdup(raw) : NULL;
    const char *text = *buffer ? parse_trim_whitespace(*buffer) : raw;
    return text && *text ? text : NULL;
}

static bool check_parse_result(const char *variable, const char *text, const char *expected)
{
    if (expected) {
        log_message("%s is \"%s\", but must be %s", variable, text, expected);
        all_valid = false;
    }
    return !expected;
}

static void read_variables(void)
{
    const int saved_errno = errno;
    /* compute-sanitizer would report staging memory as the program's leak. */
    if (is_under_compute_sanitizer())
        options.threads = 0;

    char *buffer;
    const char *text;
#define OPTION(member, variable, kind, ...)                                              \
    text = get_variable(variable, &buffer);                                              \
    options.is_set.member =                                                              \
        text && check_parse_result(variable, text, parse_##kind(text, &options.member)); \
    free(buffer);
#include "util/options.def"
#undef OPTION
    errno = saved_errno;
}

bool options_read(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, read_variables);
    return all_valid;
}

void options_free(void)
{
#define OPTION(member, ...)    \
    if (options.is_set.member) \
        free((void *)_Generic(options.member, option_TEXT : options.member, default : NULL));
#include "util/options.def"
#undef OPTION
}
