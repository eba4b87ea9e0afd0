/* Context lifetime. A primary context never changes its handle, and gets a new id each time
   that it becomes active. */
#include "../memory/arrays.h"
#include "calls.h"

static CUresult create_context_object(CUcontext *out, CUdevice device)
{
    ALLOCATED(*out = object_create(&context_kind, NULL));
    (*out)->device = device;
    return CUDA_SUCCESS;
}

static CUresult activate(CUcontext context)
{
    TRY(devices[context->device].fault);
    TRY(stream_create_in_context(&context->legacy_stream, context, STREAM_MODE_LEGACY));
    context->object.id = object_allocate_id();
    context->active = true;
    context_reset_settings(context);
    return CUDA_SUCCESS;
}

static void retire_owned(struct kind *kind, CUcontext context)
{
    FOR_EACH(struct object, object, *kind)
        if (object->context == context)
            object_retire(object);
}

static void deactivate(CUcontext context)
{
    tasks_wait(context, STREAM_MODE_NON_BLOCKING);
    context->active = false;
    context->legacy_stream = NULL;
    context->flags = 0;
    peers_disable_all(context);
    context->fault = devices[context->device].fault;
    context->is_faulted = context->fault;
    heap_release(context);
    retire_owned(&module_kind, context);
    retire_owned(&stream_kind, context);
    retire_owned(&event_kind, context);
    retire_owned(&mipmap_kind, context);
    retire_owned(&array_kind, context);
    retire_owned(&block_kind, context);
}

CUresult context_create(CUcontext *out, unsigned flags, CUdevice device)
{
    CUcontext context;
    VALID(out);
    TRY(context_check_flags(flags));
    TRY(create_context_object(&context, device));
    context->flags = flags;
    CUresult result = activate(context);
    if (!result)
        result = context_push(context);
    if (result)
        context_destroy(context);
    return result ? result : PUT(out, context);
}

CUresult context_destroy(CUcontext context)
{
    VALID(context);
    TRY(context_find(&context));
    REQUIRE(!is_primary(context), CUDA_ERROR_INVALID_CONTEXT);
    deactivate(object_retain(context));
    if (context == context_get_current())
        context_pop(NULL);
    object_retire(context);
    object_release(context);
    return CUDA_SUCCESS;
}

static CUresult primary_ensure(CUdevice device)
{
    CUcontext *primary = &devices[device].primary;
    return *primary ? CUDA_SUCCESS : create_context_object(primary, device);
}

CUresult primary_retain(CUcontext *out, CUdevice device)
{
    VALID(out);
    TRY(primary_ensure(device));
    if (!devices[device].primary->active)
        TRY(activate(devices[device].primary));
    devices[device].retain_count++;
    return PUT(out, devices[device].primary);
}

CUresult primary_release(CUdevice device)
{
    REQUIRE(devices[device].retain_count, CUDA_ERROR_INVALID_CONTEXT);
    return --devices[device].retain_count ? CUDA_SUCCESS : primary_reset(device);
}

CUresult primary_reset(CUdevice device)
{
    if (devices[device].primary)
        deactivate(devices[device].primary);
    return CUDA_SUCCESS;
}

CUresult primary_set_flags(CUdevice device, unsigned flags)
{
    VALID(!(flags & CU_CTX_MAP_HOST));
    TRY(primary_ensure(device));
    return context_set_flags(devices[device].primary, flags);
}

CUresult primary_get_state(CUdevice device, unsigned *flags, int *active)
{
    CUcontext primary = devices[device].primary;
    TRY(PUT(flags, primary ? primary->flags : 0));
    return PUT(active, primary && primary->active);
}
