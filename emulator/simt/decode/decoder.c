#include "decoder.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

const struct simt_instrumentation *simt_instrumentation;

void fail_decoding(struct decoder *decoder, const char *format, ...)
{
    struct simt_result *result = decoder->result;
    va_list arguments;
    va_start(arguments, format);
    *result = (struct simt_result){.status = SIMT_UNSUPPORTED};
    vsnprintf(result->message, sizeof result->message, format, arguments);
    va_end(arguments);
    simt_append_location(result, decoder->program, decoder->function,
                         &decoder->instruction->location);
    longjmp(*decoder->scratch.on_failure, DECODER_FAILED);
}

void reject_operands(struct decoder *decoder)
{
    fail_decoding(decoder, "unsupported operands of the PTX instruction %.*s",
                  SPAN_ARGUMENTS(decoder->instruction->name));
}

void require_operand_count(struct decoder *decoder, size_t minimum, size_t maximum)
{
    if (decoder->operand_count < minimum || decoder->operand_count > maximum)
        reject_operands(decoder);
}

struct node *emit_node(struct decoder *decoder, simt_executor *execute, size_t output_count,
                       const value_id *operands, size_t operand_count)
{
    struct node *node = ARRAY_APPEND(&decoder->scratch, decoder->nodes);
    *node = (struct node){
        .op = {.execute = execute,
               .output_count = (uint8_t)output_count,
               .operand_count = (uint8_t)operand_count},
        .operands = arena_copy(&decoder->scratch, operands, operand_count, sizeof *operands),
        .instruction = decoder->instruction,
        .location = decoder->instruction->location};
    return node;
}

void emit_move(struct decoder *decoder, value_id target, value_id source)
{
    struct node *node = emit_node(decoder, decoder->isa->move, 1, VALUES(target, source));
    node->is_move = node->is_pure = true;
}

uint32_t create_label(struct decoder *decoder)
{
    *ARRAY_APPEND(&decoder->scratch, decoder->labels) = 0;
    return (uint32_t)decoder->labels.count - 1;
}

void place_label(struct decoder *decoder, uint32_t label)
{
    decoder->labels.items[label] = (uint32_t)decoder->nodes.count;
}

/* Computing all lanes and selecting costs less than to split the group and join it again. */
static bool can_compute_all_lanes(const struct match *match)
{
    const struct simt_form *form = match->form;
    const bool is_pure =
        match->row ? !match->prototype.is_warp_wide : span_equals(match->name.opcode, "mov");
    return is_pure && form->output_count == 1 && form->operand_types[0] != PTX_PRED &&
           form->operand_types[0] != PTX_B128;
}

/* A guard becomes a selection or a branch, so that no executor needs to know of guards. */
static void lower_guard(struct decoder *decoder, const struct match *match, uint32_t next_label)
{
    struct ptx_operand guard = decoder->instruction->guard;
    const bool is_negated = guard.is_negated;
    guard.is_negated = false;
    const value_id predicate = read_operand(decoder, &guard, PTX_PRED);
    if (can_compute_all_lanes(match))
        decoder->selecting_guard = predicate;
    else
        emit_branch(decoder, predicate, !is_negated, next_label);
}

static void lower_instruction(struct decoder *decoder, uint32_t index)
{
    const struct ptx_instruction *instruction = &decoder->body.instructions.items[index];
    decoder->instruction = instruction;
    decoder->operand_count = instruction->operand_count;
    decoder->operands = instruction->operand_count
                            ? &decoder->body.operands.items[instruction->first_operand]
                            : NULL;
    place_label(decoder, index);
    const struct match *match =
        find_match(decoder, instruction->name, decoder->operands, decoder->operand_count);
    decoder->selecting_guard = 0;
    if (instruction->guard.kind)
        lower_guard(decoder, match, index + 1);
    match->lower(decoder, match);
    emit_write_backs(decoder);
}

static void emit_prologue(struct decoder *decoder)
{
    if (decoder->function->is_kernel) {
        decoder->frame_address = get_immediate(decoder, PTX_U64, 0);
        return;
    }
    decoder->frame_address = create_register(decoder, PTX_U64);
    emit_node(decoder, simt_execute_frame_address, 1, VALUES(decoder->frame_address))->is_pure =
        true;
    for (size_t i = 0; i < decoder->body.register_parameters.count; i++) {
        const struct ptx_register_parameter *parameter =
            &decoder->body.register_parameters.items[i];
        if (!parameter->is_result)
            emit_frame_access(decoder, &parameter->operand, parameter->frame_offset, ACCESS_READ);
    }
}

static void lower_body(struct decoder *decoder)
{
    const uint32_t instruction_count = (uint32_t)decoder->body.instructions.count;
    decoder->register_values =
        ARENA_NEW(&decoder->scratch, value_id, 2 * (size_t)decoder->body.register_count);
    ARRAY_RESERVE(&decoder->scratch, decoder->nodes, instruction_count / 2 + 1);
    create_register(decoder, PTX_U32); /* takes the index that stands for no value */
    for (uint32_t i = 0; i <= instruction_count; i++)
        create_label(decoder);
    emit_prologue(decoder);
    for (uint32_t i = 0; i < instruction_count; i++)
        lower_instruction(decoder, i);
    place_label(decoder, instruction_count);
    emit_return(decoder);
}

static void assemble_ops(struct decoder *decoder, const uint32_t *frame_indices)
{
    struct simt_code *code = decoder->code;
    size_t operand_count = 0;
    for (size_t i = 0; i < decoder->nodes.count; i++)
        operand_count += decoder->nodes.items[i].op.operand_count;
    struct simt_op *ops = ARENA_NEW(&code->arena, struct simt_op, decoder->nodes.count);
    struct ptx_location *locations =
        ARENA_NEW(&code->arena, struct ptx_location, decoder->nodes.count);
    uint32_t *operands = ARENA_NEW(&code->arena, uint32_t, operand_count);
    for (size_t i = 0; i < decoder->nodes.count; i++) {
        const struct node *node = &decoder->nodes.items[i];
        ops[i] = node->op;
        ops[i].all_operands = operands;
        for (size_t k = 0; k < node->op.operand_count; k++)
            *operands++ = frame_indices[node->operands[k]] * VALUE_BYTES;
        for (size_t k = 0; k < node->op.operand_count && k < INLINE_OPERANDS; k++)
            ops[i].operands[k] = ops[i].all_operands[k];
        for (size_t k = 0; k < node->target_count; k++)
            ops[i].targets[k] = &ops[node->targets[k]];
        locations[i] = node->location;
        code->is_polling |= node->op.is_polling;
    }
    code->ops = ops;
    code->locations = locations;
    if (simt_instrumentation)
        simt_instrumentation->instrument_ops(decoder, ops);
}

static bool decode(struct decoder *decoder)
{
    struct simt_code *code = decoder->code;
    const struct ptx_definition *definition = decoder->function->definition;
    jmp_buf on_failure;
    decoder->scratch.on_failure = code->arena.on_failure = &on_failure;
    if (setjmp(on_failure))
        return false; // NOLINT(clang-analyzer-core.StackAddressEscape): no allocation follows
    const struct ptx_instruction start = {.name = span_from_string("ret"),
                                          .location.ptx_line = definition->line};
    decoder->instruction = arena_copy(&decoder->scratch, &start, 1, sizeof start);
    code->function = decoder->function;
    code->frame_bytes = definition->frame_bytes;
    code->is_polling = definition->has_indirect_call;
    ptx_parse_body(decoder->program, decoder->function, &decoder->scratch, &decoder->body);
    lower_body(decoder);
    resolve_labels(decoder);
    simplify_nodes(decoder);
    order_blocks(decoder);
    assemble_ops(decoder, allocate_registers(decoder));
    code->callee_count = (uint32_t)decoder->callees.count;
    code->callees =
        arena_copy(&code->arena, decoder->callees.items, code->callee_count, sizeof *code->callees);
    decoder->scratch.on_failure = code->arena.on_failure = NULL;
    return true;
}

struct simt_code *simt_decode_function(const struct ptx_program *program,
                                       const struct ptx_function *function,
                                       struct simt_result *result)
{
    struct decoder decoder = {.program = program,
                              .function = function,
                              .isa = simt_get_isa(),
                              .code = calloc(1, sizeof *decoder.code),
                              .result = result};
    result->status = SIMT_OK;
    const bool is_decoded = decoder.code && decode(&decoder);
    arena_free(&decoder.scratch);
    if (is_decoded)
        return decoder.code;
    if (!result->status)
        simt_report_out_of_memory(result);
    simt_free_code(decoder.code);
    return NULL;
}

void simt_free_code(struct simt_code *code)
{
    if (code)
        arena_free(&code->arena);
    free(code);
}
