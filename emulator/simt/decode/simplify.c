/* Replaces registers that only ever hold one constant, and removes nodes whose outputs are unused.
 */
#include "decoder.h"

static uint32_t *count_operands(struct decoder *decoder, bool counts_outputs)
{
    uint32_t *counts = ARENA_NEW(&decoder->scratch, uint32_t, decoder->values.count);
    for (size_t i = 0; i < decoder->nodes.count; i++) {
        const struct node *node = &decoder->nodes.items[i];
        for (size_t k = 0; k < node->op.operand_count; k++)
            counts[node->operands[k]] += (k < node->op.output_count) == counts_outputs;
    }
    return counts;
}

/* A use that the one definition does not reach is undefined, so it may see the constant too. */
static void propagate_constants(struct decoder *decoder)
{
    const uint32_t *definition_counts = count_operands(decoder, true);
    value_id *constants = ARENA_NEW(&decoder->scratch, value_id, decoder->values.count);
    for (size_t i = 0; i < decoder->nodes.count; i++) {
        struct node *node = &decoder->nodes.items[i];
        for (size_t k = node->op.output_count; k < node->op.operand_count; k++)
            if (constants[node->operands[k]])
                node->operands[k] = constants[node->operands[k]];
        if (node->is_move && definition_counts[node->operands[0]] == 1 &&
            decoder->values.items[node->operands[1]].is_constant)
            constants[node->operands[0]] = node->operands[1];
    }
}

static bool has_used_output(const struct node *node, const uint32_t *use_counts)
{
    for (size_t k = 0; k < node->op.output_count; k++)
        if (use_counts[node->operands[k]])
            return true;
    return false;
}

static void convert_to_reduction(struct node *atomic)
{
    atomic->operands++;
    atomic->op.operand_count--;
    atomic->op.output_count = 0;
    atomic->op.is_polling = false;
}

static void remove_dead_code(struct decoder *decoder)
{
    uint32_t *use_counts = count_operands(decoder, false);
    for (size_t i = decoder->nodes.count; i--;) {
        struct node *node = &decoder->nodes.items[i];
        if (has_used_output(node, use_counts))
            continue;
        if (node->op.execute == decoder->isa->atomic && node->op.output_count)
            convert_to_reduction(node);
        node->is_removed = node->is_pure;
        for (size_t k = node->op.output_count; node->is_removed && k < node->op.operand_count; k++)
            use_counts[node->operands[k]]--;
    }
}

void simplify_nodes(struct decoder *decoder)
{
    propagate_constants(decoder);
    rewrite_wide_arithmetic(decoder, count_operands(decoder, false));
    remove_dead_code(decoder);
}
