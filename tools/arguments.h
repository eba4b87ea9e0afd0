/* The parsed command line. */
#pragma once

#include "flags.h"

#include <stdbool.h>

/* The exit status for a bad option, a broken installation or an unreadable file. */
enum { EXIT_LAUNCHER_ERROR = 2 };

enum command {
    COMMAND_RUN,
    COMMAND_INFO,
    COMMAND_CHECK,
    COMMAND_ROOT,
    COMMAND_HELP,
    COMMAND_VERSION
};

struct arguments {
    enum command command;
    bool json;
    char *values[FLAG_COUNT]; /* null where the flag was not given */
    char **operands;          /* ends with null */
};

/* Logs a message and returns false if words are invalid. In either case, call arguments_free. */
bool arguments_parse(struct arguments *arguments, int count, char **words);
void arguments_free(struct arguments *arguments);
