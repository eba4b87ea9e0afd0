#include "util/unknown_variables.h"

#include "util/log.h"
#include "util/macros.h"

#include <ctype.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

#define PREFIX "OPENCUDART_"
#define MAX_NAME_BYTES 64
#define MAX_SUGGESTION_DISTANCE 3

static const char *const option_variables[] = {
#define OPTION(member, variable, ...) variable,
#include "util/options.def"
#undef OPTION
};

/* Build systems and environment modules define these for every package. */
static const char *const package_variables[] = {PREFIX "DIR", PREFIX "HOME", PREFIX "PREFIX",
                                                PREFIX "ROOT", PREFIX "VERSION"};

/* The Levenshtein distance, with name in upper case. */
static size_t get_edit_distance(const char *name, size_t length, const char *variable)
{
    size_t row[MAX_NAME_BYTES + 1];
    length = MIN(length, MAX_NAME_BYTES);
    for (size_t column = 0; column <= length; column++)
        row[column] = column;
    for (; *variable; variable++) {
        size_t diagonal = row[0]++;
        for (size_t column = 1; column <= length; column++) {
            const size_t replaced =
                diagonal + (toupper((unsigned char)name[column - 1]) != *variable);
            diagonal = row[column];
            row[column] = MIN(replaced, MIN(row[column - 1], row[column]) + 1);
        }
    }
    return row[length];
}

static const char *find_nearest_variable(const char *name, size_t length)
{
    const char *nearest = NULL;
    size_t min_distance = MAX_SUGGESTION_DISTANCE + 1;
    for (size_t index = 0; index < COUNT_OF(option_variables); index++) {
        const size_t distance = get_edit_distance(name, length, option_variables[index]);
        if (distance < min_distance) {
            min_distance = distance;
            nearest = option_variables[index];
        }
    }
    return nearest;
}

static bool is_listed(const char *name, size_t length, const char *const *list, size_t count)
{
    for (size_t index = 0; index < count; index++)
        if (strlen(list[index]) == length && memcmp(list[index], name, length) == 0)
            return true;
    return false;
}

void unknown_variables_warn(void)
{
    for (char **entry = environ; entry && *entry; entry++) {
        const size_t length = strcspn(*entry, "=");
        if (strncasecmp(*entry, PREFIX, strlen(PREFIX)) != 0 ||
            is_listed(*entry, length, option_variables, COUNT_OF(option_variables)) ||
            is_listed(*entry, length, package_variables, COUNT_OF(package_variables)))
            continue;
        const char *nearest = find_nearest_variable(*entry, length);
        log_message("%.*s is not an option, and is ignored; %s%s", (int)length, *entry,
                    nearest ? "the nearest is " : "see opencudart --help", nearest ? nearest : "");
    }
}
