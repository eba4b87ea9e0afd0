/* Where in the program calls come from. Each distinct function and stack has one record. */
#pragma once

#include "observe/event/call.h"

enum {
    MAX_WRAPPER_DEPTH = 2,
    REPORTED_FRAME_COUNT = 2,
    /* The depth that call_site_get_origin needs. */
    MIN_STACK_DEPTH = MAX_WRAPPER_DEPTH + REPORTED_FRAME_COUNT,
    MAX_STACK_DEPTH = 32,
};

/* Never freed. */
struct call_site {
    struct call_site *next;
    const struct function *function;
    /* For the statistics. */
    _Atomic int category;
    atomic_ullong call_count, total_ns;

    size_t depth;
    const void *frames[MAX_STACK_DEPTH]; /* Return addresses, innermost first. */
};

/* Unwinds up to max_depth of the caller's frames. Returns null if allocation fails. */
struct call_site *call_sites_get(const struct call *call, size_t max_depth);

/* Returns the head of the list of all records. */
const struct call_site *call_sites_get_all(void);

void call_sites_reset_after_fork(void);

/* What a report shows of a call site, and groups by. */
struct call_origin {
    const char *function_name;
    const void *frames[REPORTED_FRAME_COUNT]; /* Null where there is none. */
};

/* Skips the headers' C++ overloads of the function. Symbolizes, so it is for reports only. */
struct call_origin call_site_get_origin(const struct call_site *site);

int call_origin_compare(const struct call_origin *first, const struct call_origin *second);
void call_origin_print_frames(const struct call_origin *origin, int indent_width);
