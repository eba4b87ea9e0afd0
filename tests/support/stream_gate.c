#include "stream_gate.h"

#include "assertions.h"
#include "fixtures.h"

#include <stdatomic.h>
#include <unistd.h>

struct gate {
    atomic_int remaining_ms;
};

static void wait_until_open(void *argument)
{
    struct gate *gate = argument;
    while (gate->remaining_ms-- > 0)
        usleep(1000);
}

static struct gate *close_with_timeout(cudaStream_t stream, int timeout_ms)
{
    struct gate *gate = allocate_pageable(sizeof *gate);
    gate->remaining_ms = timeout_ms;
    ASSERT_SUCCESS(cudaLaunchHostFunc(stream, wait_until_open, gate));
    return gate;
}

struct gate *gate_close(cudaStream_t stream)
{
    return close_with_timeout(stream, 2000);
}

struct gate *gate_close_briefly(cudaStream_t stream)
{
    return close_with_timeout(stream, 30);
}

bool gate_is_closed(const struct gate *gate)
{
    return gate->remaining_ms > 0;
}

void gate_open(struct gate *gate)
{
    gate->remaining_ms = 0;
}
