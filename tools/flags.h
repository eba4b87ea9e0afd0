/* The library's table of options, seen as flags of the launcher. */
#pragma once

enum flag_index {
#define OPTION(member, ...) FLAG_##member,
#include "util/options.def"
#undef OPTION
    FLAG_COUNT
};

struct flag {
    char name[24];
    const char *variable;
    const char *argument;
    const char *implied; /* the value when none is given; null if one must be */
    const char *help;
};

const struct flag *flag_get(enum flag_index index);
void flags_print_help(void);
