/* Runs a script once for each call that the runtime makes to the driver or to libc, with a fault
 * injected at that call. */
#pragma once

#include "assertions.h"

#include <cuda.h>
#include <cuda_runtime_api.h>
#include <stdbool.h>

enum fault_mode {
    FAULT_SINGLE,        /* Only the selected call fails. */
    FAULT_OUT_OF_MEMORY, /* It and all later calls fail, until the runtime returns. */
    FAULT_DEVICE,        /* No call fails, but a kernel faults just before it. */
};

struct script {
    void (*prepare)(void);     /* Optional. Runs without faults. */
    void (*run)(void);         /* Must release its resources, and be repeatable. */
    const char *required_call; /* A function that only the path under test calls. */
    bool is_idempotent;        /* Every run makes the same calls, so trials share a process. */
};

/* After each trial, and a further run without faults unless is_idempotent is set, no resource count
 * may exceed its baseline. */
void fault_injection_run(struct script script_to_run, enum fault_mode kind);

/* Enables faults for one call. Returns its result, which must be success or the injected error. */
#define CALL_WITH_FAULTS(...) \
    (fault_injection_enable(), fault_injection_check_result((int)(__VA_ARGS__), #__VA_ARGS__))

/* Asserts that the call succeeds with faults enabled, or else when it is retried without. */
#define ASSERT_RECOVERS(...) ASSERT_TRUE(!CALL_WITH_FAULTS(__VA_ARGS__) || !(__VA_ARGS__))

void fault_injection_enable(void);
int fault_injection_check_result(int result, const char *text);

/* Ends the trial after an unrecoverable failure. */
_Noreturn void fault_injection_end_trial(void);

/* Whether this trial's last fault was injected into `function`, or into any function if it is
 * NULL. */
bool fault_was_injected(const char *function);

/* interception.c calls these before each call that the runtime makes. */
CUresult fault_inject_driver_call(const char *function);
bool fault_inject_system_call(const char *function);
