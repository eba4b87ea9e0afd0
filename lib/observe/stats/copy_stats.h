/* Bytes and blocked time of copies, by direction, host memory, mode, size and staging outcome. */
#pragma once

#include "observe/event/call.h"

void copy_stats_count_call(const struct call *call);
void copy_stats_print(void);
void copy_stats_reset(void);
