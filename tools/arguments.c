/* Parses the command line. It does not validate the options' values. */
#include "arguments.h"

#include "program_search.h"
#include "util/log.h"
#include "util/parse.h"

#include <getopt.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define SEE_HELP "; see opencudart --help"

enum { KEY_JSON = UCHAR_MAX + 1, KEY_VERSION, KEY_FIRST_FLAG };

static const struct syntax {
    const char *name;
    bool takes_flags;
    int min_operand_count, max_operand_count;
} commands[] = {
    [COMMAND_RUN] = {"run", true, 1, INT_MAX},
    [COMMAND_INFO] = {"info", true, 0, 0},
    [COMMAND_CHECK] = {"check", false, 1, INT_MAX},
    [COMMAND_ROOT] = {"root", false, 0, 1},
    [COMMAND_HELP] = {"--help", false, 0, INT_MAX},
    [COMMAND_VERSION] = {"--version", false, 0, INT_MAX},
};

static bool parse_command(struct arguments *arguments, const char *word)
{
    if (strcmp(word, "-h") == 0 || strcmp(word, "help") == 0)
        word = "--help";
    for (enum command command = 0; command < sizeof commands / sizeof *commands; command++)
        if (strcmp(word, commands[command].name) == 0) {
            arguments->command = command;
            return true;
        }
    log_message("\"%s\" is not a command: run, info, check or root must come first" SEE_HELP, word);
    return false;
}

static void list_options(struct option *table, enum command command)
{
    *table++ = (struct option){"help", no_argument, NULL, 'h'};
    *table++ = (struct option){"version", no_argument, NULL, KEY_VERSION};
    if (command == COMMAND_INFO)
        *table++ = (struct option){"json", no_argument, NULL, KEY_JSON};
    for (enum flag_index index = 0; commands[command].takes_flags && index < FLAG_COUNT; index++) {
        const struct flag *flag = flag_get(index);
        *table++ =
            (struct option){flag->name, flag->implied ? optional_argument : required_argument, NULL,
                            KEY_FIRST_FLAG + (int)index};
    }
    *table = (struct option){0};
}

/* --fail adds to its earlier values; any other flag replaces them. */
static bool set_flag(struct arguments *arguments, enum flag_index index, const char *value)
{
    if (!value || !*value) {
        log_message("--%s needs a value" SEE_HELP, flag_get(index)->name);
        return false;
    }
    char *earlier = arguments->values[index], *joined;
    bool add = earlier && index == FLAG_fail;
    if (asprintf(&joined, "%s%s%s", add ? earlier : "", add ? "," : "", value) < 0)
        return false;
    free(earlier);
    arguments->values[index] = joined;
    return true;
}

static bool is_number_or_boolean(const char *word)
{
    bool unused;
    return parse_boolean(word, &unused) || (*word && !word[strspn(word, "0123456789")]);
}

/* getopt reads an optional value only after '=', so `--emulate 4` would run a program named 4. The
 * values `true`, `false` and `yes` are also programs, and those are run. */
static bool check_detached_value(const struct flag *flag, const char *next_word)
{
    char path[PATH_MAX];
    const bool is_value = next_word &&
                          (is_number_or_boolean(next_word) || strchr(next_word, ',')) &&
                          !strchr(next_word, '/') && search_program(next_word, path) == next_word;
    if (is_value)
        log_message("\"%s\" is not a program: to give it to --%s, write --%s=%s", next_word,
                    flag->name, flag->name, next_word);
    return !is_value;
}

/* getopt takes the next word for a value, even where that is the next option. */
static bool parse_flag(struct arguments *arguments, enum flag_index index, char **word)
{
    const struct flag *flag = flag_get(index);
    if (!optarg)
        return check_detached_value(flag, word[1]) && set_flag(arguments, index, flag->implied);
    if (optarg != word[1] || strncmp(optarg, "--", 2) != 0)
        return set_flag(arguments, index, optarg);
    log_message("--%s needs a value: give %s before \"%s\"" SEE_HELP, flag->name, flag->argument,
                optarg);
    return false;
}

static bool parse_option(struct arguments *arguments, int key, char **word)
{
    switch (key) {
    case 'h':
    case KEY_VERSION:
        arguments->command = key == 'h' ? COMMAND_HELP : COMMAND_VERSION;
        return true;
    case KEY_JSON:
        arguments->json = true;
        return true;
    case '?':
        log_message("\"%s\" is not an option here" SEE_HELP, *word);
        return false;
    case ':':
        return set_flag(arguments, (enum flag_index)(optopt - KEY_FIRST_FLAG), NULL);
    default:
        return parse_flag(arguments, (enum flag_index)(key - KEY_FIRST_FLAG), word);
    }
}

/* Options end at the first operand, so that the program's own are left alone. */
static bool parse_options(struct arguments *arguments, int count, char **words)
{
    struct option table[FLAG_COUNT + 4];
    list_options(table, arguments->command);
    optind = 0;
    for (int key, at = 1; (key = getopt_long(count, words, "+:h", table, NULL)) != -1; at = optind)
        if (!parse_option(arguments, key, words + at))
            return false;
    arguments->operands = words + optind;
    return true;
}

static bool check_operands(const struct arguments *arguments, int count)
{
    const struct syntax *syntax = &commands[arguments->command];
    if (count < syntax->min_operand_count)
        log_message("%s needs a program" SEE_HELP, syntax->name);
    else if (count > syntax->max_operand_count)
        log_message("%s does not expect \"%s\"" SEE_HELP, syntax->name,
                    arguments->operands[syntax->max_operand_count]);
    return count >= syntax->min_operand_count && count <= syntax->max_operand_count;
}

bool arguments_parse(struct arguments *arguments, int count, char **words)
{
    *arguments = (struct arguments){.command = COMMAND_HELP};
    if (count < 2) {
        log_message("a command is needed: run, info, check or root" SEE_HELP);
        return false;
    }
    return parse_command(arguments, words[1]) && parse_options(arguments, count - 1, words + 1) &&
           check_operands(arguments, count - 1 - optind);
}

void arguments_free(struct arguments *arguments)
{
    for (enum flag_index index = 0; index < FLAG_COUNT; index++)
        free(arguments->values[index]);
}
