#include "environment.h"

#include <argz.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

bool environment_append(const char *variable, const char *item)
{
    const char *others = getenv(variable);
    char *list;
    if (!others || !*others)
        return setenv(variable, item, 1) == 0;
    if (asprintf(&list, "%s:%s", others, item) < 0)
        return false;
    const bool is_set = setenv(variable, list, 1) == 0;
    free(list);
    return is_set;
}

static bool has_suffix(const char *text, const char *suffix)
{
    return strlen(text) >= strlen(suffix) &&
           strcmp(strchr(text, '\0') - strlen(suffix), suffix) == 0;
}

bool environment_remove(const char *variable, const char *suffix)
{
    const char *list = getenv(variable);
    char *items = NULL;
    size_t size = 0;
    bool succeeded =
        argz_create_sep(list ? list : "", ':', &items, &size) == 0 && setenv(variable, "", 1) == 0;
    for (const char *item = NULL; succeeded && (item = argz_next(items, size, item));)
        succeeded = has_suffix(item, suffix) || environment_append(variable, item);
    free(items);
    return succeeded;
}
