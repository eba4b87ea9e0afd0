/* A libFuzzer harness for the syntax of OPENCUDART_FAIL. */
#include "observe/inject/fail_rules.h"
#include "runtime/entry/function_list.h"

#include <assert.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct fail_rule rules[MAX_FAIL_RULE_COUNT];
    char message[200] = "";
    char *value = strndup((const char *)data, size);
    const size_t count =
        fail_rules_parse(value, &runtime_function_list, rules, message, sizeof message);

    assert((count == 0) == (*message != '\0'));
    for (size_t i = 0; i < count; i++)
        assert((strstr(rules[i].function, "cu") || fail_rule_has_wildcard(&rules[i])) &&
               strstr(value, rules[i].function));
    free(value);
    return 0;
}
