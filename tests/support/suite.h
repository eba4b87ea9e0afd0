/* A unit test program is one file of Check tests, linked to libcudart and run on the emulator. Each
 * test runs in its own process, so it may set OPENCUDART_ variables before its first call. */
#pragma once

#include "assertions.h"
#include "common.h"
#include "fixtures.h"

#include <check.h>
#include <cuda_runtime_api.h>

/* Defines a test and adds it to the program's suite. */
#define TEST(name) TEST_LOOP(name, 0, 1)

/* Runs once for each _i in [first, end). */
#define TEST_LOOP(name, first, end)                                  \
    static void name(int _i);                                        \
    __attribute__((constructor)) static void add_##name(void)        \
    {                                                                \
        static const TTest test = {#name, name, __FILE__, __LINE__}; \
        suite_add(&test, first, end);                                \
    }                                                                \
    static void name(int _i __attribute__((unused)))

void suite_add(const TTest *test, int first, int end);
