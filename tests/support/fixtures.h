/* Host memory, threads and child processes for tests. None of these calls CUDA. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The pattern depends on `seed` and has no period, so a misplaced chunk does not match. */
void pattern_fill(void *memory, size_t size, unsigned seed);
bool pattern_holds(const void *memory, size_t size, unsigned seed);
bool bytes_are(const void *memory, size_t size, unsigned char value);

/* Returns zeroed pages that need not be freed. */
void *allocate_pageable(size_t size);

/* A host function that increments the int at `counter`. */
void count_call(void *counter);

void run_in_thread(void (*function)(void *), void *argument);
void start_detached_thread(void *(*function)(void *), void *argument);

/* Returns the wait status of a forked child that calls `function` and then _exit. */
int run_in_child(void (*function)(void));

#ifdef __cplusplus
}
#endif
