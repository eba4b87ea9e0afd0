/* Standard output, as text or JSON. Strings come from files and users, and stay mere text. */
#pragma once

#include <stdbool.h>

__attribute__((format(printf, 1, 2))) void print_line(const char *format, ...);

/* A report is a tree of named values. Names are in snake case; a list's members have none. */
void report_begin(bool json);
void report_open_group(const char *name);
void report_open_list(const char *name);
void report_close(void);
void report_text(const char *name, const char *value);
void report_number(const char *name, long long value);
