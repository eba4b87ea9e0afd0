/* The launcher's flags, from the library's table of options. */
#include "flags.h"

#include <stdio.h>
#include <string.h>

#define HELP_COLUMN 27

static struct flag flags[] = {
#define OPTION(member, variable, kind, initial, argument, implied, help) \
    {#member, variable, argument, implied, help},
#include "util/options.def"
#undef OPTION
};

const struct flag *flag_get(enum flag_index index)
{
    for (char *underscore; (underscore = strchr(flags[index].name, '_'));)
        *underscore = '-';
    return &flags[index];
}

void flags_print_help(void)
{
    for (enum flag_index index = 0; index < FLAG_COUNT; index++) {
        const struct flag *flag = flag_get(index);
        const char *opening = !*flag->argument ? "" : flag->implied ? "[=" : " ";
        int width =
            printf("  --%s%s%s%s", flag->name, opening, flag->argument, *opening == '[' ? "]" : "");
        printf("%*s  %s\n", width < HELP_COLUMN ? HELP_COLUMN - width : 0, "", flag->help);
    }
}
