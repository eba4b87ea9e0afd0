#include "fixtures.h"

#include "assertions.h"

#include <pthread.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

static uint64_t pattern_word(size_t offset, unsigned seed)
{
    const uint64_t mixed = (offset + 1 + ((uint64_t)seed << 40)) * UINT64_C(0x9e3779b97f4a7c15);
    return mixed ^ mixed >> 29;
}

void pattern_fill(void *memory, size_t size, unsigned seed)
{
    for (size_t offset = 0; offset < size; offset += sizeof(uint64_t)) {
        const uint64_t word = pattern_word(offset, seed);
        if (size - offset >= sizeof word)
            memcpy((char *)memory + offset, &word, sizeof word);
        else
            memcpy((char *)memory + offset, &word, size - offset);
    }
}

bool pattern_holds(const void *memory, size_t size, unsigned seed)
{
    for (size_t offset = 0; offset < size; offset += sizeof(uint64_t)) {
        const uint64_t word = pattern_word(offset, seed);
        const char *actual = (const char *)memory + offset;
        if (size - offset >= sizeof word ? memcmp(actual, &word, sizeof word) != 0
                                         : memcmp(actual, &word, size - offset) != 0)
            return false;
    }
    return true;
}

bool bytes_are(const void *memory, size_t size, unsigned char value)
{
    const unsigned char *bytes = memory;
    return size == 0 || (*bytes == value && memcmp(bytes, bytes + 1, size - 1) == 0);
}

void *allocate_pageable(size_t size)
{
    void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    ASSERT_FALSE(memory == MAP_FAILED);
    return memory;
}

void count_call(void *counter)
{
    ++*(int *)counter;
}

struct task {
    void (*function)(void *);
    void *argument;
};

static void *run_task(void *argument)
{
    const struct task *task = argument;
    task->function(task->argument);
    return NULL;
}

void run_in_thread(void (*function)(void *), void *argument)
{
    pthread_t thread;
    struct task task = {function, argument};
    ASSERT_SUCCESS(pthread_create(&thread, NULL, run_task, &task));
    ASSERT_SUCCESS(pthread_join(thread, NULL));
}

void start_detached_thread(void *(*function)(void *), void *argument)
{
    pthread_t thread;
    ASSERT_SUCCESS(pthread_create(&thread, NULL, function, argument));
    ASSERT_SUCCESS(pthread_detach(thread));
}

int run_in_child(void (*function)(void))
{
    int status = -1;
    const pid_t child = fork();
    if (child == 0) {
        function();
        _exit(EXIT_SUCCESS);
    }
    waitpid(child, &status, 0);
    return status;
}
