/* opencudart root: prints the installed directory that has the Toolkit's layout. */
#include "commands.h"
#include "common/names.h"
#include "installation.h"
#include "util/log.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Returns 0 unless operand is a supported major version. */
static int parse_major(const char *operand)
{
    char *end;
    const long major = strtol(operand, &end, 10);
    return !*end && major >= OLDEST_MAJOR && major <= NEWEST_MAJOR ? (int)major : 0;
}

int command_root(const struct arguments *arguments)
{
    const char *operand = arguments->operands[0];
    const int major = operand ? parse_major(operand) : NEWEST_MAJOR;
    if (!major) {
        log_message("root: the major version is \"%s\", and must be %d or %d", operand,
                    OLDEST_MAJOR, NEWEST_MAJOR);
        return EXIT_LAUNCHER_ERROR;
    }
    if (!installation_get_directory())
        return EXIT_LAUNCHER_ERROR;

    char root[PATH_MAX + sizeof "/cuda-NN"];
    snprintf(root, sizeof root, "%s/cuda-%d", installation_get_directory(), major);
    if (access(root, X_OK) != 0) {
        log_message("%s: %s; install opencudart again", root, strerror(errno));
        return EXIT_LAUNCHER_ERROR;
    }
    puts(root);
    return EXIT_SUCCESS;
}
