/* Mocks record their arguments as text, and tests compare that with the expected text. */
#pragma once

#include "array_formats.h"
#include "mock_driver.h"
#include "suite.h"

#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

/* Converts between a small integer and an opaque handle or address that is never dereferenced. */
#define HANDLE(number) ((void *)(number))
#define HANDLE_ID(handle) ((unsigned)(uintptr_t)(handle))

static char recorded_calls[1024];
static CUresult mock_result;

__attribute__((format(printf, 1, 2))) static inline CUresult record_call(const char *format, ...)
{
    const size_t used = strlen(recorded_calls);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(recorded_calls + used, sizeof recorded_calls - used, format, arguments);
    va_end(arguments);
    return mock_result;
}

/* Records a struct as 32-bit words, without trailing zeros. */
static inline CUresult record_words(const void *memory, size_t size)
{
    unsigned words[64];
    size_t count = size / sizeof *words;
    memcpy(words, memory, size);
    while (count && !words[count - 1])
        count--;
    for (size_t i = 0; i < count; i++)
        record_call(" %u", words[i]);
    return record_call(";");
}

#define RECORD_STRUCT(pointer) record_words(pointer, sizeof *(pointer))

/* Makes the call twice, and asserts that it returns the driver's error and then its success, and
 * that the mocks record `expected`. */
#define ASSERT_FORWARDS(expected, ...)                         \
    do {                                                       \
        mock_result = CUDA_ERROR_OPERATING_SYSTEM;             \
        ASSERT_RETURNS(cudaErrorOperatingSystem, __VA_ARGS__); \
        mock_result = CUDA_SUCCESS;                            \
        recorded_calls[0] = '\0';                              \
        ASSERT_SUCCESS(__VA_ARGS__);                           \
        ck_assert_str_eq(recorded_calls, expected);            \
    } while (0)

/* A mock returns CREATED_HANDLE through RECORD_CREATION. ASSERT_CREATES asserts that the call
 * stores it in OUTPUT. */
enum { CREATED_HANDLE = 7 };
static void *output_handle __attribute__((unused));
#define OUTPUT ((void *)&output_handle)
#define RECORD_CREATION(result_pointer, ...) \
    (*(result_pointer) = HANDLE(CREATED_HANDLE), record_call(__VA_ARGS__))
#define ASSERT_CREATES(expected, ...)                       \
    do {                                                    \
        output_handle = NULL;                               \
        ASSERT_FORWARDS(expected, __VA_ARGS__);             \
        ASSERT_HANDLE_EQUAL(output_handle, CREATED_HANDLE); \
    } while (0)

#define MOCK_DESTRUCTOR(name)                               \
    MOCK(name)(void *handle)                                \
    {                                                       \
        return record_call(#name " %u", HANDLE_ID(handle)); \
    }

/* Asserts that the call returns `error` without calling a recording mock. */
#define ASSERT_NOT_FORWARDED(error, ...)      \
    do {                                      \
        recorded_calls[0] = '\0';             \
        ASSERT_RETURNS(error, __VA_ARGS__);   \
        ck_assert_str_eq(recorded_calls, ""); \
    } while (0)

#define ASSERT_HANDLE_EQUAL(handle, number) ck_assert_uint_eq((uintptr_t)(handle), number)
