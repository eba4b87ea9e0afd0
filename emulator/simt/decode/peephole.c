/* Rewrites the 64-bit sequences that compilers emit for indexing and for division by a constant.
   Each instruction is a pass over the lanes, so fewer and narrower ones are faster. */
#include "decoder.h"

struct rewriter {
    struct decoder *decoder;
    const uint32_t *use_counts;
    uint32_t *last_definitions; /* by value: 1 + the index of a node */
    size_t value_count;         /* that those arrays have */
    uint32_t first_node;        /* of the current block */
};

/* Returns the node of this block that computed value with execute, if its inputs still hold. */
static struct node *find_definition(const struct rewriter *rewriter, value_id value,
                                    simt_executor *execute, size_t operand_count)
{
    const uint32_t number = value < rewriter->value_count ? rewriter->last_definitions[value] : 0;
    if (number <= rewriter->first_node)
        return NULL;
    struct node *node = &rewriter->decoder->nodes.items[number - 1];
    if (node->op.execute != execute || node->op.operand_count != operand_count ||
        node->operands[0] != value)
        return NULL;
    for (size_t k = 1; k < operand_count; k++)
        if (node->operands[k] < rewriter->value_count &&
            rewriter->last_definitions[node->operands[k]] >= number)
            return NULL;
    return node;
}

static void replace_node(struct decoder *decoder, struct node *node, const char *name,
                         const value_id *operands, size_t operand_count)
{
    node->op = find_match(decoder, span_from_string(name), NULL, operand_count)->prototype;
    node->operands = arena_copy(&decoder->scratch, operands, operand_count, sizeof *operands);
}

static size_t get_operand_bytes(const struct decoder *decoder, const struct node *node,
                                size_t index)
{
    return decoder->values.items[node->operands[index]].constant.lane_bytes;
}

/* Returns UINT32_MAX unless the node shifts by an immediate. */
static uint32_t get_shift_amount(const struct decoder *decoder, const struct node *shift)
{
    const struct virtual_value *amount = &decoder->values.items[shift->operands[2]];
    return amount->is_constant && amount->constant.kind == CONSTANT_IMMEDIATE
               ? (uint32_t)amount->constant.value
               : UINT32_MAX;
}

static struct node *find_wide_product(const struct rewriter *rewriter, value_id value)
{
    return find_definition(rewriter, value, rewriter->decoder->isa->affine_multiply_wide, 3);
}

/* The low or high half of a wide product. */
static void rewrite_truncation(const struct rewriter *rewriter, struct node *node)
{
    struct decoder *decoder = rewriter->decoder;
    const struct node *product = find_wide_product(rewriter, node->operands[1]);
    if (product) {
        replace_node(decoder, node, "mul.lo.u32",
                     VALUES(node->operands[0], product->operands[1], product->operands[2]));
        return;
    }
    struct node *shift =
        find_definition(rewriter, node->operands[1], decoder->isa->affine_shift_right, 3);
    product = shift ? find_wide_product(rewriter, shift->operands[1]) : NULL;
    const uint32_t amount = product ? get_shift_amount(decoder, shift) : 0;
    if (amount < 32 || amount > 63)
        return;
    const char *name = product->op.is_signed ? "mul.hi.s32" : "mul.hi.u32";
    if (amount == 32) {
        replace_node(decoder, node, name,
                     VALUES(node->operands[0], product->operands[1], product->operands[2]));
    } else if (rewriter->use_counts[shift->operands[0]] == 1) {
        const value_id high = create_register(decoder, PTX_U32);
        replace_node(decoder, node, shift->op.is_signed ? "shr.s32" : "shr.u32",
                     VALUES(node->operands[0], high, get_immediate(decoder, PTX_U32, amount - 32)));
        replace_node(decoder, shift, name,
                     VALUES(high, product->operands[1], product->operands[2]));
    }
}

/* A shift of an extended index is a wide product. */
static void rewrite_shift(const struct rewriter *rewriter, struct node *node)
{
    struct decoder *decoder = rewriter->decoder;
    const struct node *extension =
        find_definition(rewriter, node->operands[1], decoder->isa->affine_convert, 2);
    const uint32_t amount = get_shift_amount(decoder, node);
    if (extension && get_operand_bytes(decoder, extension, 1) == 4 && amount < 31)
        replace_node(decoder, node, extension->op.is_signed ? "mul.wide.s32" : "mul.wide.u32",
                     VALUES(node->operands[0], extension->operands[1],
                            get_immediate(decoder, PTX_U32, 1U << amount)));
}

static void rewrite_sum(const struct rewriter *rewriter, struct node *node)
{
    for (size_t k = 1; k <= 2; k++) {
        const struct node *product = find_wide_product(rewriter, node->operands[k]);
        if (product && rewriter->use_counts[node->operands[k]] == 1) {
            replace_node(rewriter->decoder, node,
                         product->op.is_signed ? "mad.wide.s32" : "mad.wide.u32",
                         VALUES(node->operands[0], product->operands[1], product->operands[2],
                                node->operands[3 - k]));
            return;
        }
    }
}

static void rewrite_node(const struct rewriter *rewriter, struct node *node)
{
    const struct decoder *decoder = rewriter->decoder;
    if (node->op.execute == decoder->isa->affine_convert &&
        get_operand_bytes(decoder, node, 0) < get_operand_bytes(decoder, node, 1))
        rewrite_truncation(rewriter, node);
    else if (node->op.execute == decoder->isa->affine_shift_left &&
             get_operand_bytes(decoder, node, 0) == 8)
        rewrite_shift(rewriter, node);
    else if (node->op.execute == decoder->isa->affine_add)
        rewrite_sum(rewriter, node);
}

void rewrite_wide_arithmetic(struct decoder *decoder, const uint32_t *use_counts)
{
    const struct flow_graph graph = build_flow_graph(decoder);
    struct rewriter rewriter = {decoder, use_counts,
                                ARENA_NEW(&decoder->scratch, uint32_t, decoder->values.count),
                                decoder->values.count, 0};
    for (const struct basic_block *block = graph.blocks; block < graph.blocks + graph.block_count;
         block++) {
        rewriter.first_node = block->first_node;
        for (uint32_t i = block->first_node; i < block->end_node; i++) {
            struct node *node = &decoder->nodes.items[i];
            rewrite_node(&rewriter, node);
            for (size_t k = 0; k < node->op.output_count; k++)
                rewriter.last_definitions[node->operands[k]] = i + 1;
        }
    }
}
