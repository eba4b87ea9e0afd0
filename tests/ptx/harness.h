/* Runs a kernel from PTX text through the driver API. Its body can use these registers:
 *
 *   %t        the thread's index in the grid       %lane   its index in the warp
 *   %result   stored to results[t] at the end      %slot   the address of results[t]
 *   %data     the address of DATA_WORD_COUNT words, each of which starts as its index
 *   %r<16>, %rd<16>, %h<8> (16 bits), %f<8> and %p<8>
 */
#pragma once

#include "suite.h"

#include <cuda.h>
#include <stdint.h>
#include <string.h>

#define PTX_HEADER ".version 8.3\n.target sm_90\n.address_size 64\n"

enum { MAX_THREAD_COUNT = 1 << 16, DATA_WORD_COUNT = 1 << 16 };

struct kernel {
    const char *body, *declarations;
    unsigned grid[3], block[3]; /* 0 stands for 1 */
    unsigned shared_bytes;
};

/* What the last kernel left. */
extern uint32_t results[MAX_THREAD_COUNT], data[DATA_WORD_COUNT];
extern unsigned thread_count;

void create_context(void);
/* Loads text, and leaves the JIT's error log in log. */
CUresult load_module(CUmodule *module, const char *text, char log[KIB]);
CUresult try_kernel(struct kernel kernel);

#define RUN_KERNEL(...) ASSERT_SUCCESS(try_kernel((struct kernel){__VA_ARGS__}))

/* Asserts that each thread's result equals an expression of t and lane. */
#define ASSERT_RESULTS(...)                                              \
    for (uint32_t t = 0, lane = 0; t < thread_count; t++, lane = t % 32) \
    assert_result(__FILE__, __LINE__, t, ((void)lane, (uint32_t)(__VA_ARGS__)))

void assert_result(const char *file, int line, uint32_t thread, uint32_t expected);

/* Redirects a file descriptor until finish_capture, which returns what was written to it. */
void start_capture(int descriptor);
const char *finish_capture(void);

#define ASSERT_CONTAINS(text, part) \
    ck_assert_msg(strstr(text, part), "\"%.1000s\" lacks \"%s\"", text, part)
