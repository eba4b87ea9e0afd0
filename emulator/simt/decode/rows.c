/* Lowers the instructions that are a row's handler. */
#include "decoder.h"

#define WORDS ".b32|u32|s32|b64|u64|s64"
#define EXECUTOR_OFFSET(name) offsetof(struct simt_isa, name)

/* The instructions that have a shortcut for uniform or affine inputs. */
static const struct shortcut {
    const char *syntax;
    size_t executor_offset;
    uint8_t operand_count, operation;
} shortcuts[] = {
    {"add" WORDS, EXECUTOR_OFFSET(affine_add), 3, 0},
    {"sub" WORDS, EXECUTOR_OFFSET(affine_subtract), 3, 0},
    {"mul.lo" WORDS, EXECUTOR_OFFSET(affine_multiply), 3, 0},
    {"mad.lo" WORDS, EXECUTOR_OFFSET(affine_multiply), 4, 0},
    {"mul.wide" WORDS, EXECUTOR_OFFSET(affine_multiply_wide), 3, 0},
    {"mad.wide" WORDS, EXECUTOR_OFFSET(affine_multiply_wide), 4, 0},
    {"cvt" WORDS WORDS, EXECUTOR_OFFSET(affine_convert), 2, 0},
    {"shl" WORDS, EXECUTOR_OFFSET(affine_shift_left), 3, 0},
    {"shr" WORDS, EXECUTOR_OFFSET(affine_shift_right), 3, 0},
    {"and" WORDS "|pred", EXECUTOR_OFFSET(affine_and), 3, 0},
    {"or" WORDS "|pred", EXECUTOR_OFFSET(affine_or), 3, 0},
    {"min" WORDS, EXECUTOR_OFFSET(affine_minimum_or_maximum), 3, ORDER_LESS},
    {"max" WORDS, EXECUTOR_OFFSET(affine_minimum_or_maximum), 3, ORDER_GREATER},
    {"setp.eq" WORDS, EXECUTOR_OFFSET(affine_compare), 3, ORDER_EQUAL},
    {"setp.ne" WORDS, EXECUTOR_OFFSET(affine_compare), 3, ORDER_LESS | ORDER_GREATER},
    {"setp.lt" WORDS, EXECUTOR_OFFSET(affine_compare), 3, ORDER_LESS},
    {"setp.le" WORDS, EXECUTOR_OFFSET(affine_compare), 3, ORDER_LESS | ORDER_EQUAL},
    {"setp.gt" WORDS, EXECUTOR_OFFSET(affine_compare), 3, ORDER_GREATER},
    {"setp.ge" WORDS, EXECUTOR_OFFSET(affine_compare), 3, ORDER_GREATER | ORDER_EQUAL},
    {"selp" WORDS "|b16|u16|s16|f32|f64", EXECUTOR_OFFSET(select), 4, 0},
};

void select_executor(const struct simt_isa *isa, struct match *match)
{
    const struct simt_form *form = match->form;
    simt_executor *const by_operand_count[] = {isa->compute, isa->compute, isa->compute_unary,
                                               isa->compute_binary, isa->compute_ternary};
    struct simt_op *op = &match->prototype;
    *op = (struct simt_op){.execute = isa->compute,
                           .handler = match->row->handler,
                           .form = form,
                           .space = form->space,
                           .output_count = form->output_count,
                           .operand_count = form->operand_count,
                           .is_warp_wide = match->row->flags & SIMT_WARP_WIDE};
    if (op->is_warp_wide || form->output_count != 1 ||
        form->operand_count >= COUNT_OF(by_operand_count))
        return;
    op->execute = by_operand_count[form->operand_count];
    op->is_signed = ptx_types[form->operand_types[1]].type_class == PTX_CLASS_SIGNED;
    for (const struct shortcut *shortcut = shortcuts; shortcut < shortcuts + COUNT_OF(shortcuts);
         shortcut++)
        if (shortcut->operand_count == form->operand_count &&
            matches_syntax(&match->name, shortcut->syntax)) {
            op->execute = *(simt_executor *const *)((const char *)isa + shortcut->executor_offset);
            op->operation = shortcut->operation;
        }
}

static struct node *emit_row(struct decoder *decoder, const struct match *match,
                             const value_id *operands)
{
    struct node *node = emit_node(decoder, NULL, 0, operands, match->form->operand_count);
    node->op = match->prototype;
    node->is_pure = !node->op.is_warp_wide;
    node->needs_separate_outputs = node->op.is_warp_wide || node->op.output_count > 1;
    return node;
}

value_id emit_named(struct decoder *decoder, const char *name, const value_id *operands,
                    size_t operand_count)
{
    emit_row(decoder, find_match(decoder, span_from_string(name), NULL, operand_count), operands);
    return operands[0];
}

static value_id read_full_address(struct decoder *decoder, const struct match *match,
                                  const struct ptx_operand *operand)
{
    const struct address address = read_address(decoder, operand);
    const bool is_wide = decoder->values.items[address.base].constant.lane_bytes == 8;
    const enum ptx_type type = is_wide ? PTX_U64 : PTX_U32;
    const uint64_t offset = address.offset + (match->form->space ? 0 : get_window(address.space));
    const value_id sum = emit_named(
        decoder, is_wide ? "add.u64" : "add.u32",
        VALUES(create_register(decoder, type), address.base, get_immediate(decoder, type, offset)));
    return is_wide
               ? sum
               : emit_named(decoder, "cvt.u64.u32", VALUES(create_register(decoder, PTX_U64), sum));
}

void bind_operands(struct decoder *decoder, const struct match *match, value_id *values)
{
    const struct simt_form *form = match->form;
    const struct ptx_operand *operand = decoder->operands;
    for (size_t i = 0; i < form->operand_count; i++) {
        if (match->roles[i] == ROLE_CARRY) {
            decoder->carry = decoder->carry ? decoder->carry : create_register(decoder, PTX_U32);
            values[i] = decoder->carry;
        } else if (match->roles[i] == ROLE_ADDRESS) {
            values[i] = read_full_address(decoder, match, operand++);
        } else if (i < form->output_count) {
            values[i] = write_operand(decoder, operand++, form->operand_types[i]);
        } else {
            values[i] = read_operand(decoder, operand++, form->operand_types[i]);
        }
    }
}

/* Gives the instruction its own form, which takes over the operands' selectors and signs. */
static const struct simt_form *extract_selectors(struct decoder *decoder,
                                                 const struct simt_form *common)
{
    struct simt_form *form = arena_copy(&decoder->code->arena, common, 1, sizeof *form);
    struct ptx_operand *operands =
        arena_copy(&decoder->scratch, decoder->operands, decoder->operand_count, sizeof *operands);
    for (size_t i = 0; i < decoder->operand_count && i < SIMT_MAX_SELECTORS; i++) {
        memcpy(form->selectors[i], operands[i].selector, sizeof form->selectors[i]);
        form->negated_mask |= (uint8_t)(operands[i].is_negated << i);
        operands[i].selector[0] = 0;
        operands[i].is_negated = false;
    }
    decoder->operands = operands;
    return form;
}

/* Redirects each output that is also an input to a temporary register. */
static void separate_outputs(struct decoder *decoder, const struct simt_form *form,
                             value_id *values)
{
    for (size_t output = 0; output < form->output_count; output++)
        for (size_t input = form->output_count; input < form->operand_count; input++)
            if (values[output] == values[input])
                values[output] = defer_write(decoder, WRITE_BACK_MOVE, values[input],
                                             form->operand_types[output]);
}

void lower_row(struct decoder *decoder, const struct match *match)
{
    const struct simt_form *form = match->row->flags & SIMT_HAS_SELECTORS
                                       ? extract_selectors(decoder, match->form)
                                       : match->form;
    value_id values[SIMT_MAX_OPERANDS] = {0};
    bind_operands(decoder, match, values);
    if (match->prototype.is_warp_wide)
        emit_warp_synchronization(decoder, get_immediate(decoder, PTX_U32, UINT32_MAX));
    if (match->prototype.is_warp_wide || form->output_count > 1)
        separate_outputs(decoder, form, values);
    struct simt_op *op = &emit_row(decoder, match, values)->op;
    op->form = form;
    op->cache_index = op->is_warp_wide ? choose_cache_index(decoder, ACCESS_READ) : 0;
}
