/* The program that the observers' tests run. Its first argument names a TEST_CASE. */
#pragma once

#include "assertions.h"
#include "common.h"

#include <cuda_runtime_api.h>
#include <stdio.h>
#include <stdlib.h>

#define PRINT_RESULT(...) printf("%d ", (int)(__VA_ARGS__))
#define NOINLINE __attribute__((noinline))

#define TEST_CASE(name)                                            \
    static void name(void);                                        \
    __attribute__((constructor)) static void register_##name(void) \
    {                                                              \
        add_test_case(#name, name);                                \
    }                                                              \
    static void name(void)

extern char **program_arguments;

void add_test_case(const char *name, void (*run)(void));

char *allocate_memory(size_t size);
void repeat_get_device(long count);
