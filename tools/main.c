/* opencudart: runs an unchanged program on our runtime, and answers questions about doing so. */
#include "commands.h"
#include "util/log.h"

#include <stdio.h>
#include <stdlib.h>

static int command_help(const struct arguments *arguments)
{
    (void)arguments;
    puts("Usage: opencudart run [OPTION]... [--] PROGRAM [ARGUMENT]...\n"
         "       opencudart info [--json] [OPTION]...\n"
         "       opencudart check FILE|DIRECTORY...\n"
         "       opencudart root [12|13]\n"
         "       opencudart --help | --version\n"
         "\n"
         "  run    run PROGRAM and its children with opencudart in place of NVIDIA's libcudart\n"
         "  info   print the driver, the devices and the options in force\n"
         "  check  say, without running anything, how each file reaches opencudart\n"
         "  root   print a directory with the Toolkit's layout, for CUDA_HOME\n"
         "\n"
         "Options:");
    flags_print_help();
    puts("\nEach option sets a variable, which also works without the launcher: --emulate-memory\n"
         "sets OPENCUDART_EMULATE_MEMORY, and so on. See \"man opencudart\".");
    return EXIT_SUCCESS;
}

static int command_version(const struct arguments *arguments)
{
    (void)arguments;
    puts(PACKAGE_STRING);
    return EXIT_SUCCESS;
}

int main(int count, char **words)
{
    static int (*const commands[])(const struct arguments *) = {
        [COMMAND_RUN] = command_run,     [COMMAND_INFO] = command_info,
        [COMMAND_CHECK] = command_check, [COMMAND_ROOT] = command_root,
        [COMMAND_HELP] = command_help,   [COMMAND_VERSION] = command_version,
    };
    struct arguments arguments;
    int status = arguments_parse(&arguments, count, words) ? commands[arguments.command](&arguments)
                                                           : EXIT_LAUNCHER_ERROR;
    arguments_free(&arguments);
    if (fflush(stdout) == 0 && !ferror(stdout))
        return status;
    log_message("the output could not be written");
    return EXIT_LAUNCHER_ERROR;
}
