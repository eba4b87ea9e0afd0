/* Kernel launches in a stream's order, or as nodes of its capture. */
#include "calls.h"

/* The events may be recorded once the grid has started, so after it has finished is valid too. */
static CUresult record_events(const struct launch *launch, CUstream stream)
{
    for (unsigned i = 0; i < launch->attribute_count; i++) {
        const CUlaunchAttribute *attribute = &launch->attributes[i];
        if (attribute->id == CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_EVENT)
            TRY(event_record(attribute->value.programmaticEvent.event, stream, 0));
        if (attribute->id == CU_LAUNCH_ATTRIBUTE_LAUNCH_COMPLETION_EVENT)
            TRY(event_record(attribute->value.launchCompletionEvent.event, stream, 0));
    }
    return CUDA_SUCCESS;
}

static CUresult submit_launch(struct launch *launch, CUstream stream)
{
    TRY(launch_check_runnable(launch));
    const struct job job = execution_make_job(launch);
    TRY(is_captured(stream) ? capture_add_launch(stream, launch)
                            : stream_submit(stream, &job, NULL));
    return record_events(launch, stream);
}

CUresult launch_kernel(const CUlaunchConfig *config, CUfunction function, void **arguments,
                       void **extra)
{
    struct launch *launch;
    VALID(config);
    CUstream stream = config->hStream;
    TRY(stream_prepare(&stream));
    TRY(function_resolve(&function, stream->object.context));
    REQUIRE(function->object.context == stream->object.context, CUDA_ERROR_INVALID_HANDLE);
    TRY(launch_create(&launch, function, config, arguments, extra));
    const CUresult result = submit_launch(launch, stream);
    object_release(launch);
    return result;
}

CUresult launch_cooperative_kernel(CUlaunchConfig config, CUfunction function, void **arguments)
{
    config.attrs = &(CUlaunchAttribute){CU_LAUNCH_ATTRIBUTE_COOPERATIVE, .value.cooperative = 1};
    config.numAttrs = 1;
    return launch_kernel(&config, function, arguments, NULL);
}
