/* The functions of one API that --fail may name. */
#pragma once

#include <stdbool.h>

enum { FUNCTION_NAME_SIZE = 64 };

struct function_list {
    bool is_driver_api;
    const char *status_type;
    /* Consecutive strings "TYPE NAME", ending with an empty one. An array of pointers would need
     * relocations at every start. */
    const char *declarations;
};
