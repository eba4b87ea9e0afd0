/* Fails the calls that OPENCUDART_FAIL names. */
#pragma once

#include "observe/event/call.h"

/* If the rules are invalid, these log the cause once, and every later call fails. */
void inject_start(void);
void inject_check_rules(const struct function_list *functions);

/* Counts the call. If it must fail, sets its result and injected_by. */
void inject_begin_call(struct call *call);

/* Lists, in one line, the rules whose call number was never reached. */
void inject_print_report(void);

void inject_reset_after_fork(void);
