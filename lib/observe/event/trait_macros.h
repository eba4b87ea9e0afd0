/* What a row can state in TRAITS(...). Each expands to initializers of struct call_traits, and its
 * arguments are expressions of the row's parameters, with no side effect. */
#pragma once

#include "observe/event/traits.h"

#include <stdint.h>

/* Accepts pointers and CUdeviceptr alike. */
#define AS_HANDLE(value) ((const void *)(uintptr_t)(value))

/* clang-format off */
#define FAILS_WITH(error) .default_error = error
#define IS_RELEASE .is_release = true
#define IS_ASYNC .is_async = true
#define IS_PER_THREAD .is_per_thread = true
#define IS_GRAPH_NODE .is_graph_node = true
#define ON_STREAM(handle) .stream = handle
#define USES_KERNEL(handle) .kernel = handle

/* Resources. `kind` is a resource_kind without its prefix; `out` receives the handle. */
#define ON_RESOURCE(verb, type, ...) \
    .action = ACTION_##verb, .resource = {.kind = RESOURCE_##type, __VA_ARGS__}
#define CREATES(kind, out) ON_RESOURCE(CREATE, kind, .output = out)
#define ALLOCATES(kind, out, size) \
    ON_RESOURCE(CREATE, kind, .output = out, .dimension_count = 1, .extent = {size}, .bytes = size)
#define ALLOCATES_PITCHED(out, pitch_out, dimensions, ...)                                       \
    ON_RESOURCE(CREATE, DEVICE_MEMORY, .output = out, .pitch = pitch_out,                        \
                .dimension_count = dimensions, .extent = {__VA_ARGS__})
#define ALLOCATES_ARRAY(out, size, dimensions, ...)                                              \
    ON_RESOURCE(CREATE, ARRAY, .output = out, .bytes = size, .dimension_count = dimensions,      \
                .extent = {__VA_ARGS__})
#define ALLOCATES_AS(request) .action = ACTION_CREATE, .resource = request
#define PINS(pointer, size)                                                                      \
    ON_RESOURCE(CREATE, PINNED_MEMORY, .handle = pointer, .dimension_count = 1, .extent = {size}, \
                .bytes = size)
#define FREES(kind, pointer) IS_RELEASE, ON_RESOURCE(FREE, kind, .handle = AS_HANDLE(pointer))
#define RELEASES(kind, object) IS_RELEASE, ON_RESOURCE(RELEASE, kind, .handle = object)
#define TAKES_OWNERSHIP(kind, object) ON_RESOURCE(RELEASE, kind, .handle = object)
#define BEGINS_CAPTURE(stream) ON_STREAM(stream), .action = ACTION_BEGIN_CAPTURE
#define BEGINS_CAPTURE_TO(graph) \
    ON_RESOURCE(BEGIN_CAPTURE_TO_GRAPH, UNOWNED_CAPTURE_GRAPH, .handle = graph)
#define ENDS_CAPTURE(out) ON_RESOURCE(END_CAPTURE, GRAPH, .output = out)
#define DESTROYS_CONTEXT(context) .action = ACTION_DESTROY_CONTEXT, .resource = {.handle = context}
#define RESETS_PRIMARY_CONTEXT DESTROYS_CONTEXT(NULL)
#define RELEASES_PRIMARY_CONTEXT .action = ACTION_RELEASE_CONTEXT

/* Operands of a transfer */
#define POINTER(pointer) {.type = OPERAND_POINTER, .handle = AS_HANDLE(pointer), .name = #pointer}
#define PITCHED(pointer, bytes) \
    {.type = OPERAND_POINTER, .handle = AS_HANDLE(pointer), .name = #pointer, \
     .pitch_name = #bytes, .pitch = bytes}
#define ARRAY(array) {.type = OPERAND_ARRAY, .handle = array, .name = #array}
#define VARIABLE(symbol, bytes) \
    {.type = OPERAND_VARIABLE, .handle = symbol, .name = #symbol, .offset = bytes}

/* Transfers. An operand contains commas, so these cannot expand to one another. */
#define COPIES(dst, src, bytes, kind) \
    .action = ACTION_COPY, .transfer = {dst, src, bytes, 1, (unsigned)(kind)}
#define COPIES_2D(dst, src, width, height, kind) \
    .action = ACTION_COPY, .transfer = {dst, src, width, height, (unsigned)(kind)}
#define COPIES_LIST(getter, count, ...) \
    .action = ACTION_COPY_LIST, .transfer_list = {getter, count, {__VA_ARGS__}}
#define FILLS(dst, width, height) \
    .action = ACTION_FILL, \
    .transfer = {dst, {.type = OPERAND_NONE}, width, height, DIRECTION_DEVICE_TO_DEVICE}

#define LAUNCHES(handle, shape) USES_KERNEL(handle), .action = ACTION_LAUNCH, .launch = shape
#define SYNCHRONIZES .action = ACTION_SYNCHRONIZE
#define REGISTERS(what) .action = ACTION_REGISTER, .registration = REGISTRATION_##what
/* clang-format on */
