/* The program's own functions, run in a stream's order. */
#include "device_output.h"
#include "streams.h"

static void run_function(const struct job *job)
{
    device_output_flush();
    job->function(job->data);
}

static void run_callback(const struct job *job)
{
    device_output_flush();
    job->callback(job->stream, job->status, job->data);
}

struct job host_make_job(CUhostFn function, void *data)
{
    return (struct job){.run = run_function, .function = function, .data = data};
}

CUresult host_add_callback(CUstream handle, CUstreamCallback callback, void *data, unsigned flags)
{
    CUstream stream = handle;
    VALID(callback && flags == 0);
    TRY(stream_prepare_uncaptured(&stream));
    const struct job job = {.run = run_callback,
                            .runs_after_fault = true,
                            .callback = callback,
                            .stream = handle,
                            .data = data};
    return stream_submit(stream, &job, NULL);
}
