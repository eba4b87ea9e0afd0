#include "assertions.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Automake's "hard error", which no test expects of a program. */
enum { ASSERTION_EXIT_STATUS = 99 };

void (*assertion_failure_handler)(const char *message);

void assertion_fail(const char *file, int line, const char *format, ...)
{
    char detail[1024], message[2048];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(detail, sizeof detail, format, arguments);
    va_end(arguments);
    snprintf(message, sizeof message, "%s:%d: %s", file, line, detail);
    if (assertion_failure_handler)
        assertion_failure_handler(message);
    fprintf(stderr, "%s\n", message);
    _Exit(ASSERTION_EXIT_STATUS);
}

void assertion_check_memory(const char *file, int line, const char *text, const void *actual,
                            const void *expected, size_t size)
{
    const unsigned char *actual_bytes = actual, *expected_bytes = expected;
    size_t offset = 0;
    if (memcmp(actual, expected, size) == 0)
        return;
    while (offset < size - 1 && actual_bytes[offset] == expected_bytes[offset])
        offset++;
    assertion_fail(file, line, "byte %zu of %zu at %s is %#x, expected %#x", offset, size, text,
                   actual_bytes[offset], expected_bytes[offset]);
}
