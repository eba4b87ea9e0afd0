#include "value_uses.h"

#include "block_state.h"

/* These only rearrange the bits of their inputs. */
static bool is_rearrangement(const struct node *node)
{
    const struct span name = node->instruction->name;
    return node->is_move || (name.length > 4 && (memcmp(name.start, "mov.", 4) == 0 ||
                                                 memcmp(name.start, "prmt", 4) == 0));
}

static enum value_use get_input_use(const struct decoder *decoder, const struct node *node,
                                    size_t input, const uint8_t *uses)
{
    const struct simt_op *op = &node->op;
    if (is_rearrangement(node)) {
        enum value_use use = USE_NONE;
        for (size_t k = 0; k < op->output_count; k++)
            use = uses[node->operands[k]] > use ? uses[node->operands[k]] : use;
        return use && !node->is_move ? USE_COPY : use;
    }
    if (op->execute == decoder->isa->select)
        return USE_NONE;
    const bool is_stored = op->access_bytes && op->access_kind == ACCESS_WRITE && input > 0;
    const bool is_shuffled = op->execute == decoder->isa->collective && input == FIRST_DATA_INPUT &&
                             op->operation <= COLLECTIVE_SHUFFLE_INDEX;
    return is_stored || is_shuffled ? USE_COPY : USE_COMPUTATION;
}

static bool propagate_uses(const struct decoder *decoder, uint8_t *uses)
{
    bool has_changed = false;
    for (size_t i = decoder->nodes.count; i--;) {
        const struct node *node = &decoder->nodes.items[i];
        for (size_t k = node->op.output_count; k < node->op.operand_count; k++) {
            const enum value_use use =
                get_input_use(decoder, node, k - node->op.output_count, uses);
            if (use > uses[node->operands[k]]) {
                uses[node->operands[k]] = (uint8_t)use;
                has_changed = true;
            }
        }
    }
    return has_changed;
}

static bool is_load(const struct node *node)
{
    return node->op.access_bytes && node->op.access_kind == ACCESS_READ;
}

/* A struct is copied with several loads from one base address, and one of them may be padding. */
const uint8_t *value_uses_classify(struct decoder *decoder)
{
    uint8_t *uses = ARENA_NEW(&decoder->scratch, uint8_t, decoder->values.count);
    uint32_t *load_counts = ARENA_NEW(&decoder->scratch, uint32_t, decoder->values.count);
    const struct node *end = decoder->nodes.items + decoder->nodes.count;
    while (propagate_uses(decoder, uses))
        continue;
    for (const struct node *node = decoder->nodes.items; node < end; node++)
        if (is_load(node))
            load_counts[node->operands[node->op.output_count]]++;
    for (const struct node *node = decoder->nodes.items; node < end; node++) {
        if (!is_load(node))
            continue;
        const value_id base = node->operands[node->op.output_count];
        for (size_t k = 0; k < node->op.output_count; k++)
            if (uses[node->operands[k]] == USE_COPY &&
                (load_counts[base] > 1 || decoder->values.items[base].is_constant))
                uses[node->operands[k]] = USE_STRUCT_COPY;
    }
    return uses;
}
