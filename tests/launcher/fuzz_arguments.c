/* A libFuzzer harness for the command line. The input's lines are the words. */
#include "arguments.h"
#include "common/names.h"
#include "observe/inject/fail_rules.h"
#include "runtime/entry/function_list.h"

#include <assert.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#define MAX_WORD_COUNT 32

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

static void check_parsed(const struct arguments *arguments)
{
    if (arguments->command == COMMAND_RUN || arguments->command == COMMAND_CHECK) {
        const char *program = arguments->operands[0];
        assert(program && !(name_is_runtime(program) && name_is_nvidia_library(program)));
    }
    char why[64];
    const char *faults = arguments->values[FLAG_fail];
    assert(!faults || fail_rules_validate(faults, &runtime_function_list, why, sizeof why) || *why);
    for (enum flag_index index = 0; index < FLAG_COUNT; index++)
        assert(!arguments->values[index] || *arguments->values[index]);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    char *text = strndup((const char *)bytes, size), *rest = text;
    char *words[MAX_WORD_COUNT + 1] = {(char *)"opencudart"};
    int count = 1;
    while (rest && count < MAX_WORD_COUNT)
        words[count++] = strsep(&rest, "\n");

    struct arguments arguments;
    if (arguments_parse(&arguments, count, words))
        check_parsed(&arguments);
    arguments_free(&arguments);
    free(text);
    return 0;
}
