#include "observe/inject/inject.h"

#include "observe/common/function_names.h"
#include "observe/common/process_label.h"
#include "observe/inject/fail_rules.h"
#include "util/log.h"
#include "util/options.h"

static struct fail_rule rules[MAX_FAIL_RULE_COUNT];
static atomic_ullong call_counts[MAX_FAIL_RULE_COUNT];
static size_t rule_count;

/* A forked child continues its parent's counts, and reports only the rules that it has advanced. */
static bool is_forked_child;
static unsigned long long inherited_counts[MAX_FAIL_RULE_COUNT];

static atomic_bool has_invalid_rule;
/* Replaces the rules if one is invalid. */
static const struct fail_rule invalid_rule = {.error = CUDA_ERROR_NOT_INITIALIZED};

static void reject_rules(const char *message)
{
    if (!atomic_exchange(&has_invalid_rule, true))
        log_message("OPENCUDART_FAIL: %s", message);
}

void inject_start(void)
{
    char message[200];
    rule_count = fail_rules_parse(options.fail, NULL, rules, message, sizeof message);
    if (rule_count == 0)
        reject_rules(message);
}

void inject_check_rules(const struct function_list *functions)
{
    char message[200];
    if (!fail_rules_validate(options.fail, functions, message, sizeof message))
        reject_rules(message);
}

static int get_default_error(const struct call_traits *traits)
{
    if (traits->default_error)
        return traits->default_error;
    if (traits->action == ACTION_CREATE)
        return CUDA_ERROR_OUT_OF_MEMORY;
    if (traits->action == ACTION_LAUNCH && !traits->is_graph_node)
        return CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES;
    if (traits->action == ACTION_SYNCHRONIZE)
        return CUDA_ERROR_LAUNCH_FAILED;
    return CUDA_ERROR_INVALID_VALUE;
}

static bool matches_call(const struct fail_rule *rule, const struct call *call)
{
    if (fail_rule_has_wildcard(rule))
        return call->signature->returns_status;
    return function_name_resolves_to(rule->function, call->function->name);
}

/* Returns the rule that fails this call, or null. */
static const struct fail_rule *count_call(const struct call *call)
{
    const struct fail_rule *triggered = NULL;
    bool has_match = false;
    for (size_t i = 0; i < rule_count; i++) {
        if (!matches_call(&rules[i], call))
            continue;
        has_match = true;
        if (++call_counts[i] == rules[i].call_number || rules[i].call_number == FAIL_EVERY_CALL)
            triggered = &rules[i];
    }
    if (!has_match)
        call->function->has_no_fail_rule = true;
    return triggered;
}

void inject_begin_call(struct call *call)
{
    const struct fail_rule *rule = NULL;
    if (has_invalid_rule)
        rule = call->signature->returns_status ? &invalid_rule : NULL;
    else if (!call->function->has_no_fail_rule)
        rule = count_call(call);
    if (!rule)
        return;
    call->injected_by = rule;
    *(int *)call->result = rule->error ? rule->error : get_default_error(call->traits);
}

static bool is_unreached(size_t index)
{
    const unsigned long long count = call_counts[index];
    return (count == 0 || count < rules[index].call_number) &&
           !(is_forked_child && count == inherited_counts[index]);
}

static void append_rule(struct strbuf *list, const struct fail_rule *rule, unsigned long long count)
{
    strbuf_printf(list, "%s%s:", list->length ? ", " : "", rule->function);
    if (rule->call_number == FAIL_EVERY_CALL)
        strbuf_append(list, "*");
    else
        strbuf_printf(list, "%llu", rule->call_number);
    strbuf_printf(list, " (%llu call%s)", count, count == 1 ? "" : "s");
}

void inject_print_report(void)
{
    struct strbuf list;
    strbuf_init(&list, false);
    for (size_t i = 0; i < rule_count && !has_invalid_rule; i++)
        if (is_unreached(i))
            append_rule(&list, &rules[i], call_counts[i]);
    if (list.length)
        log_message("%s never reached the failure at %s", process_label_get(),
                    strbuf_get_string(&list));
}

void inject_reset_after_fork(void)
{
    is_forked_child = true;
    for (size_t i = 0; i < rule_count; i++)
        inherited_counts[i] = call_counts[i];
}
