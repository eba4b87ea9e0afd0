/* The assertions of every C and CUDA test program. Each evaluates its arguments once. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The call may return any integer status: cudaError_t, CUresult or that of a libc function. */
#define ASSERT_SUCCESS(...) ASSERT_VALUE(0, #__VA_ARGS__, __VA_ARGS__)
#define ASSERT_RETURNS(expected, ...) ASSERT_VALUE(expected, #__VA_ARGS__, __VA_ARGS__)

#define ASSERT_TRUE(...) ASSERT_VALUE(true, #__VA_ARGS__, !!(__VA_ARGS__))
#define ASSERT_FALSE(...) ASSERT_VALUE(false, #__VA_ARGS__, !!(__VA_ARGS__))

#define ASSERT_MEMORY_EQUAL(actual, expected, size) \
    assertion_check_memory(__FILE__, __LINE__, #actual, actual, expected, size)
#define ASSERT_OBJECT_EQUAL(actual, expected) \
    ASSERT_MEMORY_EQUAL(&(actual), &(expected), sizeof(actual))

/* These also assert that the runtime's last error equals the call's result, and clear it. */
#define ASSERT_RUNTIME_SUCCESS(...) ASSERT_RUNTIME_RETURNS(0, __VA_ARGS__)
#define ASSERT_RUNTIME_RETURNS(expected, ...)                                   \
    do {                                                                        \
        const int expected_result = (expected);                                 \
        ASSERT_RETURNS(expected_result, __VA_ARGS__);                           \
        ASSERT_VALUE(expected_result, "cudaGetLastError() after " #__VA_ARGS__, \
                     cudaGetLastError());                                       \
    } while (0)

#define ASSERT_VALUE(expected, text, ...) \
    assertion_check_value(__FILE__, __LINE__, text, (int)(__VA_ARGS__), (int)(expected))

/* Reports a failure in the harness's own way. If it is NULL or returns, the message goes to stderr
 * and the process exits with status 99. */
extern void (*assertion_failure_handler)(const char *message);

__attribute__((noreturn, format(printf, 3, 4))) void assertion_fail(const char *file, int line,
                                                                    const char *format, ...);
void assertion_check_memory(const char *file, int line, const char *text, const void *actual,
                            const void *expected, size_t size);

/* Inline, so that an assertion adds only a comparison to a benchmark's timed loop. */
static inline void assertion_check_value(const char *file, int line, const char *text, int actual,
                                         int expected)
{
    if (actual != expected)
        assertion_fail(file, line, "%s returned %d, expected %d", text, actual, expected);
}

#ifdef __cplusplus
}
#endif
