#include "observe/common/error_names.h"

#include <stdlib.h>
#include <string.h>

/* Consecutive strings "CODE NAME". An array of pointers would need relocations at every start. */
#define OPENCUDART_ERROR(name, value) #value " " #name "\0"

__extension__ static const char driver_errors[] =
#include "observe/driver_errors.def"
    ;

__extension__ static const char runtime_errors[] =
#undef OPENCUDART_MAJOR
#define OPENCUDART_MAJOR 13
#include <parts/errors.def>
#undef OPENCUDART_MAJOR
#define OPENCUDART_MAJOR 12
#include <parts/errors.def>
    ;

static int find_code(const char *table, const char *name)
{
    for (const char *row = table; *row; row += strlen(row) + 1)
        if (strcmp(strchr(row, ' ') + 1, name) == 0)
            return (int)strtol(row, NULL, 10);
    return 0;
}

int error_names_find_code(const char *name)
{
    const int code = find_code(runtime_errors, name);
    return code ? code : find_code(driver_errors, name);
}

const char *error_names_get_driver_name(int code)
{
    for (const char *row = driver_errors; *row; row += strlen(row) + 1)
        if (strtol(row, NULL, 10) == code)
            return strchr(row, ' ') + 1;
    return NULL;
}
