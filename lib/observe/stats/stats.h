/* Counts calls, errors, time and bytes, and prints them at exit. */
#pragma once

#include "observe/event/call.h"

void stats_count_call(const struct call *call);
void stats_print_report(void);
void stats_reset_after_fork(void);
