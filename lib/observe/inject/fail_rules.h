/* The syntax of OPENCUDART_FAIL: comma-separated rules FUNCTION:N[:ERROR], in which * may stand for
 * FUNCTION and for N. It depends on no other observer, so that the launcher can link it. */
#pragma once

#include "observe/event/function_list.h"

#include <stdbool.h>
#include <stddef.h>

enum { MAX_FAIL_RULE_COUNT = 256, FAIL_EVERY_CALL = 0 };

struct fail_rule {
    char function[FUNCTION_NAME_SIZE];
    unsigned long long call_number; /* From 1, or FAIL_EVERY_CALL. */
    int error;                      /* 0 for the function's default. */
};

/* Checks the function names that belong to the API of `functions`, which may be null. Returns the
 * number of rules, or 0 with the cause in message. */
size_t fail_rules_parse(const char *text, const struct function_list *functions,
                        struct fail_rule rules[MAX_FAIL_RULE_COUNT], char *message, size_t size);

/* The same, but discards the rules. */
bool fail_rules_validate(const char *text, const struct function_list *functions, char *message,
                         size_t size);

static inline bool fail_rule_has_wildcard(const struct fail_rule *rule)
{
    return rule->function[0] == '*';
}
