/* PTX operands as virtual values. */
#include "decoder.h"

static uint16_t get_lane_bytes(enum ptx_type type)
{
    if (type == PTX_PRED)
        return 0;
    return ptx_types[type].size >= 8 ? 8 : 4;
}

static value_id add_value(struct decoder *decoder, struct virtual_value value)
{
    *ARRAY_APPEND(&decoder->scratch, decoder->values) = value;
    return (value_id)decoder->values.count - 1;
}

value_id create_register(struct decoder *decoder, enum ptx_type type)
{
    return add_value(decoder, (struct virtual_value){.constant.lane_bytes = get_lane_bytes(type)});
}

value_id get_constant(struct decoder *decoder, enum constant_kind kind, enum ptx_type type,
                      uint32_t index, uint64_t value)
{
    const struct constant constant = {value, index, (uint16_t)kind, get_lane_bytes(type)};
    struct span key = {(const char *)&constant, sizeof constant};
    value_id id = name_table_find(&decoder->constant_ids, key);
    if (!id) {
        id = add_value(decoder, (struct virtual_value){constant, true});
        key.start = arena_copy(&decoder->scratch, &constant, 1, sizeof constant);
        name_table_put(&decoder->scratch, &decoder->constant_ids, key, id);
    }
    return id;
}

value_id get_immediate(struct decoder *decoder, enum ptx_type type, uint64_t value)
{
    return get_constant(decoder, CONSTANT_IMMEDIATE, type, 0,
                        type == PTX_PRED ? -(uint64_t)(value != 0) : value);
}

struct ptx_operand get_register_half(const struct decoder *decoder, struct ptx_operand operand,
                                     uint32_t half)
{
    if (operand.kind == PTX_OPERAND_REGISTER && operand.type == PTX_B128) {
        operand.type = PTX_B64;
        operand.index += half * decoder->body.register_count;
    } else if (half && operand.kind != PTX_OPERAND_SINK) {
        operand.kind = PTX_OPERAND_NONE;
    }
    return operand;
}

/* A register may be wider than type. */
static value_id get_register(struct decoder *decoder, const struct ptx_operand *operand,
                             enum ptx_type type)
{
    if ((operand->type == PTX_PRED) != (type == PTX_PRED) || operand->value || *operand->selector ||
        get_lane_bytes(operand->type) < get_lane_bytes(type))
        reject_operands(decoder);
    if (!decoder->register_values[operand->index])
        decoder->register_values[operand->index] = create_register(decoder, operand->type);
    return decoder->register_values[operand->index];
}

static value_id read_register(struct decoder *decoder, const struct ptx_operand *operand,
                              enum ptx_type type)
{
    const value_id value = get_register(decoder, operand, type);
    if (get_lane_bytes(operand->type) > get_lane_bytes(type))
        return emit_named(decoder, "cvt.u32.u64", VALUES(create_register(decoder, type), value));
    return value;
}

static value_id read_special_register(struct decoder *decoder, const struct ptx_operand *operand,
                                      enum ptx_type type)
{
    const enum ptx_special_register special = operand->index;
    if (special < PTX_CLOCK || special > PTX_GLOBALTIMER_HI)
        return get_constant(decoder, CONSTANT_SPECIAL_REGISTER, type, special, operand->value);
    const value_id time = create_register(decoder, type);
    struct node *node = emit_node(decoder, simt_execute_read_clock, 1, VALUES(time));
    node->op.operation = (uint8_t)special;
    node->op.is_polling = true;
    return time;
}

static value_id read_frame_address(struct decoder *decoder, uint64_t offset, enum ptx_type type)
{
    if (decoder->function->is_kernel)
        return get_immediate(decoder, type, offset);
    const value_id address =
        emit_named(decoder, "add.u64",
                   VALUES(create_register(decoder, PTX_U64), decoder->frame_address,
                          get_immediate(decoder, PTX_U64, offset)));
    if (get_lane_bytes(type) == 8)
        return address;
    return emit_named(decoder, "cvt.u32.u64", VALUES(create_register(decoder, type), address));
}

static value_id read_plain_operand(struct decoder *decoder, const struct ptx_operand *operand,
                                   enum ptx_type type)
{
    if (operand->kind == PTX_OPERAND_REGISTER)
        return read_register(decoder, operand, type);
    if (operand->kind >= PTX_OPERAND_INTEGER && operand->kind <= PTX_OPERAND_DOUBLE)
        return get_immediate(decoder, type, ptx_convert_constant(operand, type));
    if (type == PTX_PRED && operand->kind == PTX_OPERAND_SPECIAL_REGISTER)
        return get_immediate(decoder, type, 0); /* %is_explicit_cluster */
    switch (type == PTX_PRED ? PTX_OPERAND_NONE : operand->kind) {
    case PTX_OPERAND_SPECIAL_REGISTER:
        return read_special_register(decoder, operand, type);
    case PTX_OPERAND_VARIABLE:
        return get_constant(decoder, CONSTANT_VARIABLE_ADDRESS, type, operand->index,
                            operand->value);
    case PTX_OPERAND_FUNCTION:
        return get_immediate(decoder, type, get_function_address(operand->index));
    case PTX_OPERAND_FRAME:
        return read_frame_address(decoder, operand->value, type);
    case PTX_OPERAND_KERNEL_PARAMETER:
        return get_immediate(decoder, type, operand->value);
    default:
        reject_operands(decoder);
    }
}

value_id read_operand(struct decoder *decoder, const struct ptx_operand *operand,
                      enum ptx_type type)
{
    if (operand->is_address || (operand->is_negated && type != PTX_PRED))
        reject_operands(decoder);
    const value_id value = read_plain_operand(decoder, operand, type);
    if (!operand->is_negated)
        return value;
    return emit_named(decoder, "not.pred", VALUES(create_register(decoder, type), value));
}

value_id write_operand(struct decoder *decoder, const struct ptx_operand *operand,
                       enum ptx_type type)
{
    if (operand->kind == PTX_OPERAND_SINK)
        return create_register(decoder, type);
    if (operand->kind != PTX_OPERAND_REGISTER || operand->is_negated || operand->is_address)
        reject_operands(decoder);
    value_id target = get_register(decoder, operand, type);
    if (decoder->selecting_guard)
        target = defer_write(decoder, WRITE_BACK_SELECT, target, operand->type);
    if (get_lane_bytes(operand->type) == get_lane_bytes(type))
        return target;
    const bool is_signed = ptx_types[type].type_class == PTX_CLASS_SIGNED;
    return defer_write(decoder, is_signed ? WRITE_BACK_SIGN_EXTEND : WRITE_BACK_ZERO_EXTEND, target,
                       type);
}

value_id defer_write(struct decoder *decoder, enum write_back_kind kind, value_id target,
                     enum ptx_type type)
{
    const value_id source = create_register(decoder, type);
    *ARRAY_APPEND(&decoder->scratch, decoder->write_backs) =
        (struct write_back){kind, target, source};
    return source;
}

static void emit_selection(struct decoder *decoder, struct write_back write)
{
    const bool is_negated = decoder->instruction->guard.is_negated;
    const value_id choices[] = {write.source, write.target};
    emit_named(
        decoder,
        decoder->values.items[write.target].constant.lane_bytes == 8 ? "selp.b64" : "selp.b32",
        VALUES(write.target, choices[is_negated], choices[!is_negated], decoder->selecting_guard));
}

void emit_write_backs(struct decoder *decoder)
{
    for (size_t i = decoder->write_backs.count; i--;) {
        const struct write_back write = decoder->write_backs.items[i];
        if (write.kind == WRITE_BACK_MOVE)
            emit_move(decoder, write.target, write.source);
        else if (write.kind == WRITE_BACK_SELECT)
            emit_selection(decoder, write);
        else
            emit_named(decoder,
                       write.kind == WRITE_BACK_SIGN_EXTEND ? "cvt.s64.s32" : "cvt.u64.u32",
                       VALUES(write.target, write.source));
    }
    decoder->write_backs.count = 0;
}

struct address read_address(struct decoder *decoder, const struct ptx_operand *operand)
{
    struct ptx_operand base = *operand;
    base.value = 0;
    switch (operand->kind) {
    case PTX_OPERAND_REGISTER:
        return (struct address){
            get_register(decoder, &base, operand->type == PTX_PRED ? PTX_U32 : operand->type),
            operand->value, PTX_GENERIC};
    case PTX_OPERAND_VARIABLE:
        return (struct address){read_plain_operand(decoder, &base, PTX_U64), operand->value,
                                decoder->program->variables[operand->index].space};
    case PTX_OPERAND_FRAME:
        return (struct address){decoder->frame_address, operand->value, PTX_LOCAL};
    case PTX_OPERAND_KERNEL_PARAMETER:
        return (struct address){get_immediate(decoder, PTX_U64, 0), operand->value, PTX_PARAM};
    case PTX_OPERAND_INTEGER:
        return (struct address){get_immediate(decoder, PTX_U64, 0), operand->value, PTX_GENERIC};
    default:
        reject_operands(decoder);
    }
}
