/* Wraps the executors of a decoded function. Without --sanitize, none of this is called. */
#include "block_state.h"
#include "support.h"
#include "value_uses.h"

#include <fnmatch.h>

static bool matches_any(const char *text, const char *const *patterns)
{
    while (text && *patterns && fnmatch(*patterns, text, 0) != 0)
        patterns++;
    return text && *patterns;
}

static const char *get_file_name(const struct decoder *decoder, uint32_t file_number)
{
    return ptx_find_file_name(decoder->program, decoder->function->definition->source_index,
                              file_number);
}

static bool is_toolkit_header(const char *file)
{
    static const char *const patterns[] = {
        "*_atomic_functions.h*", "*/sm_*_intrinsics.h*", "*/include/crt/*", "*/include/cuda_*",
        "*/cooperative_groups*", "*/cuda/std/*",         "*/cuda/__*",      NULL};
    return matches_any(file, patterns);
}

/* Of an intrinsic such as atomicAdd, the call is what the programmer wants to see. */
static struct ptx_location find_caller(const struct decoder *decoder, struct ptx_location location)
{
    const struct ptx_inlined_call *calls = decoder->body.inlined_calls.items;
    for (size_t i = location.inlined_call_number;
         i && is_toolkit_header(get_file_name(decoder, location.file_number));) {
        location.file_number = calls[i - 1].caller_file_number;
        location.line = calls[--i].caller_line;
        while (i && (calls[i - 1].file_number != location.file_number ||
                     calls[i - 1].line != location.line))
            i--;
    }
    return location;
}

static site_index register_site(const struct decoder *decoder, const struct node *node,
                                enum site_kind kind, bool is_strong)
{
    const struct ptx_location caller = find_caller(decoder, node->location);
    const char *file = caller.line ? get_file_name(decoder, caller.file_number) : NULL;
    const struct source_location location = {sanitizer_intern_string(file),
                                             sanitizer_intern_string(decoder->function->name),
                                             file ? caller.line : caller.ptx_line};
    return site_register(
        &(struct site){sanitizer_intern(&location, sizeof location), kind, is_strong});
}

/* CUB reads whole tiles of shared memory, and discards what it computes from the unwritten part. */
static bool is_from_cub(const struct decoder *decoder, const struct node *node)
{
    static const char *const files[] = {"*/cub/*.cuh", "*/thrust/*.h", NULL};
    static const char *const functions[] = {"_ZN3cub*", "_ZN6thrust*", NULL};
    return matches_any(decoder->function->name, functions) ||
           (node->location.line &&
            matches_any(get_file_name(decoder, node->location.file_number), files));
}

static void describe_access(const struct node *node, const uint8_t *uses, struct op_checks *checks)
{
    const struct simt_op *op = &node->op;
    checks->is_strong = op->is_strong || op->access_kind == ACCESS_ATOMIC;
    for (size_t i = 0; i < op->output_count; i++)
        checks->uses[i] = uses[node->operands[i]];
    if (op->access_kind == ACCESS_ATOMIC && op->operation != ATOMIC_EXCHANGE)
        checks->uses[0] = USE_COMPUTATION;
}

static bool has_address(const struct decoder *decoder, const struct ptx_instruction *instruction)
{
    for (size_t i = 0; i < instruction->operand_count; i++)
        if (decoder->body.operands.items[instruction->first_operand + i].is_address)
            return true;
    return false;
}

/* Returns NULL for an op that needs no check. */
static simt_executor *select_wrapper(const struct decoder *decoder, const struct node *node)
{
    const struct simt_op *op = &node->op;
    if (op->access_bytes)
        return op->space == PTX_LOCAL || op->space == PTX_PARAM ? NULL : sanitizer_execute_access;
    if (op->is_warp_wide && has_address(decoder, node->instruction))
        return sanitizer_execute_warp_wide;
    if (op->execute == decoder->isa->barrier)
        return sanitizer_execute_barrier;
    if (op->execute == decoder->isa->collective)
        return sanitizer_execute_collective;
    if (op->execute == simt_execute_fence && !has_address(decoder, node->instruction))
        return sanitizer_execute_fence;
    return op->execute == decoder->isa->exit ? sanitizer_execute_exit : NULL;
}

static void describe_op(const struct decoder *decoder, const struct node *node, const uint8_t *uses,
                        struct op_checks *checks)
{
    const struct simt_op *op = &node->op;
    struct instruction_name name = {0};
    enum site_kind kind = SITE_SYNCHRONIZATION;
    split_name(node->instruction->name, &name);
    checks->scope =
        has_suffix(&name, "cta") || op->space == PTX_SHARED ? SCOPE_BLOCK : SCOPE_DEVICE;
    checks->is_release = has_suffix(&name, "release|acq_rel");
    checks->is_aligned = span_equals(name.opcode, "bar") || has_suffix(&name, "aligned");
    if (op->is_warp_wide) {
        kind = op->output_count ? SITE_READ : SITE_WRITE;
        checks->uses[0] = USE_COMPUTATION;
    } else if (op->access_bytes) {
        kind = (enum site_kind)op->access_kind;
        describe_access(node, uses, checks);
    }
    checks->may_read_unwritten_shared = kind == SITE_READ && is_from_cub(decoder, node);
    checks->site = register_site(decoder, node, kind, checks->is_strong);
}

_Static_assert((int)ACCESS_READ == SITE_READ && (int)ACCESS_WRITE == SITE_WRITE &&
                   (int)ACCESS_ATOMIC == SITE_ATOMIC,
               "describe_op casts one to the other");

static void instrument_ops(struct decoder *decoder, struct simt_op *ops)
{
    struct simt_code *code = decoder->code;
    struct op_checks *checks = ARENA_NEW(&code->arena, struct op_checks, decoder->nodes.count);
    const uint8_t *uses = value_uses_classify(decoder);
    code->instrumentation = checks;
    for (uint32_t i = 0; i < decoder->nodes.count; i++) {
        const struct node *node = &decoder->nodes.items[i];
        simt_executor *wrapper = select_wrapper(decoder, node);
        checks[i].successors[0] = checks[i].successors[1] =
            node->is_terminator ? UINT32_MAX : i + 1;
        memcpy(checks[i].successors, node->targets, node->target_count * sizeof *node->targets);
        if (!wrapper)
            continue;
        describe_op(decoder, node, uses, &checks[i]);
        checks[i].execute = ops[i].execute;
        ops[i].execute = wrapper;
    }
}

void sanitizer_initialize(void)
{
    static const struct simt_instrumentation hooks = {instrument_ops, block_state_pass_barrier,
                                                      sanitizer_check_matrix_access};
    history_initialize();
    host_stack_capture(); /* loads the unwinder, which must not happen under global_lock */
    simt_instrumentation = &hooks;
}
