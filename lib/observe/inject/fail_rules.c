#include "observe/inject/fail_rules.h"

#include "observe/common/error_names.h"
#include "observe/common/function_names.h"
#include "util/parse.h"

#include <errno.h>
#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *find_declaration(const struct function_list *functions, const char *name)
{
    for (const char *row = functions->declarations; *row; row += strlen(row) + 1)
        if (function_name_resolves_to(name, strrchr(row, ' ') + 1))
            return row;
    return NULL;
}

/* These functions return null, or what is wrong with their field. */

static const char *check_function(const char *name, const struct function_list *functions)
{
    const bool is_driver_name = fnmatch("cu[[:upper:]]*", name, 0) == 0;
    if (!functions || strcmp(name, "*") == 0 || is_driver_name != functions->is_driver_api)
        return NULL;
    const char *declaration = find_declaration(functions, name);
    if (!declaration)
        return is_driver_name ? "names no driver function that can be observed"
                              : "names no function of the CUDA runtime";
    if (strncmp(declaration, functions->status_type, strlen(functions->status_type)) != 0)
        return "names a function that returns no error";
    return NULL;
}

static const char *parse_function(const char *field, const struct function_list *functions,
                                  struct fail_rule *rule)
{
    if (strlen(field) >= sizeof rule->function)
        return "has a function name that is too long";
    snprintf(rule->function, sizeof rule->function, "%s", field);
    return check_function(field, functions);
}

static const char *parse_call_number(const char *field, struct fail_rule *rule)
{
    errno = 0;
    rule->call_number = strtoull(field, NULL, 10);
    const bool is_number = !field[strspn(field, "0123456789")] && rule->call_number > 0 && !errno;
    return is_number || strcmp(field, "*") == 0
               ? NULL
               : "needs a call number from 1, or * for every call, after the function";
}

static const char *parse_error(const char *field, struct fail_rule *rule)
{
    rule->error = error_names_find_code(field);
    return rule->error ? NULL : "names no error of the CUDA runtime or driver";
}

static const char *parse_rule(const char *text, size_t length,
                              const struct function_list *functions, struct fail_rule *rule)
{
    char fields[4 * FUNCTION_NAME_SIZE];
    char *rest = fields;
    const char *syntax_error = "is not FUNCTION:N[:ERROR]";
    if (length >= sizeof fields || !memchr(text, ':', length))
        return syntax_error;
    snprintf(fields, sizeof fields, "%.*s", (int)length, text);

    *rule = (struct fail_rule){0};
    const char *problem =
        parse_function(parse_trim_whitespace(strsep(&rest, ":")), functions, rule);
    if (!problem)
        problem = parse_call_number(parse_trim_whitespace(strsep(&rest, ":")), rule);
    if (!problem && rest)
        problem = strchr(rest, ':') ? syntax_error : parse_error(parse_trim_whitespace(rest), rule);
    return problem;
}

size_t fail_rules_parse(const char *text, const struct function_list *functions,
                        struct fail_rule rules[MAX_FAIL_RULE_COUNT], char *message, size_t size)
{
    for (size_t count = 0; count < MAX_FAIL_RULE_COUNT; count++) {
        const size_t length = strcspn(text, ",");
        const char *problem = parse_rule(text, length, functions, &rules[count]);
        if (problem) {
            snprintf(message, size, "\"%.*s\" %s", length < 100 ? (int)length : 100, text, problem);
            return 0;
        }
        if (!text[length])
            return count + 1;
        text += length + 1;
    }
    snprintf(message, size, "there are more than %d rules", MAX_FAIL_RULE_COUNT);
    return 0;
}

bool fail_rules_validate(const char *text, const struct function_list *functions, char *message,
                         size_t size)
{
    struct fail_rule rules[MAX_FAIL_RULE_COUNT];
    return fail_rules_parse(text, functions, rules, message, size) > 0;
}
