/* Branches, calls, and the stack. */
#include "decoder.h"

/* Calls pass a register or a constant through a frame variable of this size. */
enum { TEMPORARY_ARGUMENT_BYTES = 8 };

void emit_branch(struct decoder *decoder, value_id predicate, bool is_negated, uint32_t label)
{
    const uint32_t next = create_label(decoder);
    struct node *node = emit_node(decoder, decoder->isa->branch, 0, VALUES(predicate));
    node->targets[is_negated] = label;
    node->targets[!is_negated] = next;
    node->target_count = 2;
    node->is_terminator = true;
    place_label(decoder, next);
}

static void lower_jump(struct decoder *decoder, const struct match *match)
{
    (void)match;
    struct node *node = emit_node(decoder, decoder->isa->jump, 0, NULL, 0);
    node->targets[0] = decoder->operands[0].index;
    node->target_count = 1;
    node->is_terminator = true;
}

static void emit_trap(struct decoder *decoder, enum simt_status status)
{
    struct node *node = emit_node(decoder, simt_execute_trap, 0, NULL, 0);
    node->op.operation = (uint8_t)status;
    node->is_terminator = true;
}

static const struct ptx_instruction *find_branch_targets(struct decoder *decoder,
                                                         const struct ptx_operand *label)
{
    if (label->kind != PTX_OPERAND_LABEL || label->index == decoder->body.instructions.count ||
        !span_equals(decoder->body.instructions.items[label->index].name, "branchtargets"))
        reject_operands(decoder);
    return &decoder->body.instructions.items[label->index];
}

static void lower_indexed_branch(struct decoder *decoder, const struct match *match)
{
    (void)match;
    const value_id index = read_operand(decoder, &decoder->operands[0], PTX_U32);
    const struct ptx_instruction *list = find_branch_targets(decoder, &decoder->operands[1]);
    for (uint32_t i = 0; i < list->operand_count; i++) {
        const struct ptx_operand *target = &decoder->body.operands.items[list->first_operand + i];
        if (target->kind != PTX_OPERAND_LABEL)
            reject_operands(decoder);
        const value_id is_selected = emit_named(
            decoder, "setp.eq.u32",
            VALUES(create_register(decoder, PTX_PRED), index, get_immediate(decoder, PTX_U32, i)));
        emit_branch(decoder, is_selected, false, target->index);
    }
    emit_trap(decoder, SIMT_INVALID_PC);
}

static void lower_exit(struct decoder *decoder, const struct match *match)
{
    (void)match;
    emit_node(decoder, decoder->isa->exit, 0, NULL, 0)->is_terminator = true;
}

void emit_return(struct decoder *decoder)
{
    for (size_t i = 0; i < decoder->body.register_parameters.count; i++) {
        const struct ptx_register_parameter *parameter =
            &decoder->body.register_parameters.items[i];
        if (parameter->is_result)
            emit_frame_access(decoder, &parameter->operand, parameter->frame_offset, ACCESS_WRITE);
    }
    simt_executor *execute =
        decoder->function->is_kernel ? decoder->isa->exit : simt_execute_return;
    emit_node(decoder, execute, 0, NULL, 0)->is_terminator = true;
}

static void lower_return(struct decoder *decoder, const struct match *match)
{
    (void)match;
    emit_return(decoder);
}

static void lower_trap(struct decoder *decoder, const struct match *match)
{
    (void)match;
    emit_trap(decoder, SIMT_TRAP);
}

static struct ptx_parameter locate_argument(struct decoder *decoder,
                                            const struct ptx_operand *operand)
{
    uint32_t *frame_bytes = &decoder->code->frame_bytes;
    if (operand->kind == PTX_OPERAND_FRAME) {
        if (!is_within(operand->value, operand->index, *frame_bytes))
            reject_operands(decoder);
        return (struct ptx_parameter){.offset = (uint32_t)operand->value, .size = operand->index};
    }
    if (*frame_bytes > 2 * PTX_MAX_FRAME_BYTES)
        reject_operands(decoder);
    *frame_bytes += TEMPORARY_ARGUMENT_BYTES;
    return (struct ptx_parameter){.offset = *frame_bytes - TEMPORARY_ARGUMENT_BYTES,
                                  .size = TEMPORARY_ARGUMENT_BYTES};
}

static void add_callee(struct decoder *decoder, uint32_t index)
{
    const struct ptx_function *callee = &decoder->program->functions[index];
    if (callee->is_defined)
        *ARRAY_APPEND(&decoder->scratch, decoder->callees) = index;
    else if (!ptx_find_system_call(callee))
        fail_decoding(decoder, "call of the undefined function %.200s", callee->name);
}

static uint32_t count_parenthesized(const struct decoder *decoder, size_t first)
{
    size_t end = first;
    while (end < decoder->operand_count && decoder->operands[end].is_in_parentheses)
        end++;
    return (uint32_t)(end - first);
}

/* call (results), target, (arguments), prototype */
static void lower_call(struct decoder *decoder, const struct match *match)
{
    (void)match;
    struct call_site *site = ARENA_NEW(&decoder->code->arena, struct call_site, 1);
    site->result_count = count_parenthesized(decoder, 0);
    site->argument_count = count_parenthesized(decoder, site->result_count + 1);
    const size_t count = (size_t)site->result_count + site->argument_count;
    require_operand_count(decoder, count + 1, count + 2);
    const struct ptx_operand *target = &decoder->operands[site->result_count];
    site->variables = ARENA_NEW(&decoder->code->arena, struct ptx_parameter, count);
    for (size_t i = 0; i < count; i++) {
        const struct ptx_operand *operand = &decoder->operands[i + (i >= site->result_count)];
        site->variables[i] = locate_argument(decoder, operand);
        if (i >= site->result_count && operand->kind != PTX_OPERAND_FRAME)
            emit_frame_access(decoder, operand, site->variables[i].offset, ACCESS_WRITE);
    }
    if (target->kind == PTX_OPERAND_FUNCTION)
        add_callee(decoder, target->index);
    const value_id address = read_operand(decoder, target, PTX_U64);
    emit_node(decoder, simt_execute_call, 0, VALUES(address))->op.call_site = site;
    for (size_t i = 0; i < site->result_count; i++)
        if (decoder->operands[i].kind != PTX_OPERAND_FRAME)
            emit_frame_access(decoder, &decoder->operands[i], site->variables[i].offset,
                              ACCESS_READ);
}

/* stacksave is an allocation of 0 bytes. */
static void lower_stack_allocation(struct decoder *decoder, const struct match *match)
{
    value_id values[] = {0, get_immediate(decoder, PTX_U64, 0), get_immediate(decoder, PTX_U32, 0)};
    bind_operands(decoder, match, values);
    emit_node(decoder, simt_execute_allocate_stack, 1, values, COUNT_OF(values));
}

static void lower_stack_restore(struct decoder *decoder, const struct match *match)
{
    value_id address;
    bind_operands(decoder, match, &address);
    emit_node(decoder, simt_execute_restore_stack, 0, &address, 1);
}

static const struct core_row rows[] = {
    {"bra.uni?", "u64", lower_jump, 0},
    {"brx.idx.uni?", "u32,u64", lower_indexed_branch, 0},
    {"branchtargets", NULL, lower_to_nothing, 0},
    {"call.uni?", NULL, lower_call, 0},
    {"ret.uni?", "", lower_return, 0},
    {"exit", "", lower_exit, 0},
    {"trap|brkpt", "", lower_trap, 0},
    {"alloca.u32|u64", "=T,T", lower_stack_allocation, 0},
    {"alloca.u32|u64", "=T,T,u32", lower_stack_allocation, 0},
    {"stacksave.u32|u64", "=T", lower_stack_allocation, 0},
    {"stackrestore.u32|u64", "T", lower_stack_restore, 0},
};

const struct core_family control_family = {rows, COUNT_OF(rows)};
