#include "fault_injection.h"

#include "resource_counts.h"
#include "suite.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

CUresult cuEmulatorFault(CUstream stream);

static struct script script;
static enum fault_mode fault_mode;

/* In shared memory, so that each child process resumes where the previous one stopped. */
static struct progress {
    long target; /* The 1-based index of the call that fails. Trial 0 records the baseline. */
    long baseline[RESOURCE_KIND_COUNT];
    bool required_call_seen, finished;
} * progress;

/* Thread-local, so that the runtime's worker threads get no faults. */
static _Thread_local bool is_enabled;
static long call_count;
static const char *first_failed_call, *last_failed_call;
static int injected_error; /* The error injected during the current CALL_WITH_FAULTS, or 0. */

static void abort_trial(const char *message)
{
    fprintf(stderr, "with a fault at call %ld (%s): %s\n", progress->target,
            first_failed_call ? first_failed_call : "none", message);
    _Exit(EXIT_FAILURE);
}

bool fault_was_injected(const char *function)
{
    return last_failed_call && (!function || strcmp(function, last_failed_call) == 0);
}

static bool should_fail(const char *function, int error)
{
    if (!is_enabled)
        return false;
    progress->required_call_seen |=
        !progress->target && strcmp(function, script.required_call) == 0;
    if (++call_count != progress->target && !(injected_error && fault_mode == FAULT_OUT_OF_MEMORY))
        return false;
    first_failed_call = first_failed_call ? first_failed_call : function;
    last_failed_call = function;
    injected_error = error;
    return true;
}

CUresult fault_inject_driver_call(const char *function)
{
    static const CUresult errors[] = {[FAULT_SINGLE] = CUDA_ERROR_OPERATING_SYSTEM,
                                      [FAULT_OUT_OF_MEMORY] = CUDA_ERROR_OUT_OF_MEMORY,
                                      [FAULT_DEVICE] = CUDA_ERROR_ILLEGAL_ADDRESS};
    if (!should_fail(function, (int)errors[fault_mode]))
        return CUDA_SUCCESS;
    if (fault_mode != FAULT_DEVICE)
        return errors[fault_mode];
    ASSERT_TRUE(!cuEmulatorFault(NULL) && cuCtxSynchronize() == errors[fault_mode]);
    return CUDA_SUCCESS;
}

bool fault_inject_system_call(const char *function)
{
    return fault_mode != FAULT_DEVICE && should_fail(function, cudaErrorMemoryAllocation);
}

void fault_injection_enable(void)
{
    injected_error = 0;
    is_enabled = true;
}

int fault_injection_check_result(int result, const char *text)
{
    CUstreamCaptureMode mode = CU_STREAM_CAPTURE_MODE_GLOBAL;
    is_enabled = false;
    const int last = (int)cudaGetLastError();
    if (result != last || (result && result != injected_error))
        assertion_fail(__FILE__, __LINE__, "%s returned %d with last error %d, after injecting %d",
                       text, result, last, injected_error);
    cuThreadExchangeStreamCaptureMode(&mode);
    ASSERT_TRUE(mode == CU_STREAM_CAPTURE_MODE_GLOBAL);
    return result;
}

static void check_resource_counts(void)
{
    size_t available, total;
    ASSERT_SUCCESS(cudaMemGetInfo(&available, &total)); /* Flushes the block cache. */
    for (enum resource_kind kind = 0; kind < RESOURCE_KIND_COUNT; kind++) {
        if (!progress->target)
            progress->baseline[kind] = resource_get_count(kind);
        if (resource_get_count(kind) > progress->baseline[kind])
            assertion_fail(__FILE__, __LINE__, "the runtime holds %ld %s, expected at most %ld",
                           resource_get_count(kind), resource_names[kind],
                           progress->baseline[kind]);
    }
}

static void run_trial(void)
{
    call_count = 0;
    first_failed_call = last_failed_call = NULL;
    script.run();
    progress->finished = call_count < progress->target;
    call_count = progress->target + 1;
    last_failed_call = NULL;
    if (!script.is_idempotent)
        script.run();
    check_resource_counts();
    progress->target++;
}

void fault_injection_end_trial(void)
{
    progress->target++;
    _Exit(EXIT_SUCCESS);
}

static void run_process(void)
{
    assertion_failure_handler = abort_trial;
    if (script.prepare)
        script.prepare();
    do
        run_trial();
    while (script.is_idempotent && !progress->finished);
    _Exit(EXIT_SUCCESS);
}

void fault_injection_run(struct script script_to_run, enum fault_mode kind)
{
    script = script_to_run;
    fault_mode = kind;
    progress =
        mmap(NULL, sizeof *progress, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    while (!progress->finished) {
        int status;
        const pid_t child = fork();
        if (child == 0)
            run_process();
        ck_assert_int_eq(waitpid(child, &status, 0), child);
        ck_assert_msg(status == 0, "status %#x with a fault at call %ld", status, progress->target);
        ck_assert_msg(progress->required_call_seen, "%s was never called", script.required_call);
    }
}
