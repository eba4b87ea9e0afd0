/* Loads, stores, atomics and fences. */
#include "decoder.h"

#include <stdio.h>

#define SCOPES ".cta|cluster|gpu|sys?"
#define ACCESS_MODIFIERS                                                                       \
    ".weak|volatile|relaxed|acquire|release?.mmio?" SCOPES ".global|const|shared|local|param?" \
    ".ca|cg|cs|lu|cv|wb|wt?.nc?.L1?.L2?.L2?.L2?.v2|v4?"                                        \
    ".b8|b16|b32|b64|b128|u8|u16|u32|u64|s8|s16|s32|s64|f16|f16x2|f32|f64"
#define ATOMIC "atom|red.relaxed|acquire|release|acq_rel?" SCOPES ".global|shared?.L2?"
#define HALF_TYPES ".noftz.v2|v4|v8?.f16|bf16|f16x2|bf16x2"

enum { MAX_ELEMENTS = 4 };

struct access {
    struct address address; /* with the space that is accessed */
    enum ptx_type type;
    enum access_kind kind;
    size_t element_count;
    bool is_parameter, is_strong;
};

static size_t get_vector_size(const struct match *match)
{
    if (has_suffix(&match->name, "v8"))
        return 8;
    return has_suffix(&match->name, "v4") ? 4 : 1 + (size_t)has_suffix(&match->name, "v2");
}

static struct access describe_access(struct decoder *decoder, const struct match *match,
                                     const struct ptx_operand *operand, enum access_kind kind)
{
    const enum ptx_space space = match->form->space;
    if (!operand->is_address)
        reject_operands(decoder);
    struct access access = {
        .address = read_address(decoder, operand),
        .type = match->form->types[0],
        .kind = kind,
        .element_count = 1,
        .is_parameter = space == PTX_PARAM,
        .is_strong = has_suffix(&match->name, "volatile|relaxed|acquire|release|cg|cv|wt")};
    if (!access.address.space)
        access.address.space =
            access.is_parameter && !decoder->function->is_kernel ? PTX_LOCAL : space;
    return access;
}

/* Entry 0 stays empty, for the state spaces that have no regions. */
uint8_t choose_cache_index(struct decoder *decoder, enum access_kind kind)
{
    const uint32_t half_cache = REGION_CACHE_ENTRIES / 2;
    return (uint8_t)((kind == ACCESS_READ ? 0 : half_cache) + 1 +
                     decoder->access_count++ % (half_cache - 1));
}

static struct node *emit_access(struct decoder *decoder, const struct access *access,
                                simt_executor *execute, size_t output_count,
                                const value_id *operands, size_t operand_count)
{
    struct node *node = emit_node(decoder, execute, output_count, operands, operand_count);

    struct simt_op *op = &node->op;
    op->offset = access->address.offset;
    op->space = (uint8_t)access->address.space;
    op->type = (uint8_t)access->type;
    op->access_kind = (uint8_t)access->kind;
    op->access_bytes = (uint8_t)(ptx_types[access->type].size * access->element_count);
    op->alignment_mask = access->is_parameter ? 0 : op->access_bytes - 1;
    op->cache_index = op->space <= PTX_CONST ? choose_cache_index(decoder, access->kind) : 0;
    op->is_signed = ptx_types[access->type].type_class == PTX_CLASS_SIGNED;
    op->is_strong = access->is_strong;
    return node;
}

static struct node *emit_transfer(struct decoder *decoder, const struct access *access,
                                  const struct ptx_operand *elements)
{
    const struct simt_isa *isa = decoder->isa;
    simt_executor *const executors[][3] = {{isa->load_packed, isa->load_32, isa->load_64},
                                           {isa->store_packed, isa->store_32, isa->store_64}};
    const size_t count = access->element_count;
    const bool is_load = access->kind == ACCESS_READ;
    value_id values[MAX_ELEMENTS + 1];
    values[is_load ? count : 0] = access->address.base;
    for (size_t i = 0; i < count; i++)
        values[i + !is_load] =
            (is_load ? write_operand : read_operand)(decoder, &elements[i], access->type);
    return emit_access(decoder, access,
                       executors[!is_load][count == 1 ? ptx_types[access->type].size / 4 : 0],
                       is_load ? count : 0, values, count + 1);
}

void emit_frame_access(struct decoder *decoder, const struct ptx_operand *operand,
                       uint32_t frame_offset, enum access_kind kind)
{
    if (operand->type == PTX_PRED || operand->type == PTX_B128)
        reject_operands(decoder);
    const struct access access = {.address = {decoder->frame_address, frame_offset, PTX_LOCAL},
                                  .type = operand->kind == PTX_OPERAND_REGISTER ? operand->type
                                                                                : PTX_B64,
                                  .kind = kind,
                                  .element_count = 1,
                                  .is_parameter = true};
    emit_transfer(decoder, &access, operand);
}

/* A kernel's parameter at a fixed offset is a constant. */
static bool load_constant_parameter(struct decoder *decoder, const struct access *access,
                                    const struct ptx_operand *elements,
                                    const struct ptx_operand *address)
{
    const size_t size = ptx_types[access->type].size;
    if (address->kind != PTX_OPERAND_KERNEL_PARAMETER ||
        !is_within(address->value, size * access->element_count,
                   decoder->function->parameter_bytes))
        return false;
    for (size_t i = 0; i < access->element_count; i++)
        emit_move(decoder, write_operand(decoder, &elements[i], access->type),
                  get_constant(decoder, CONSTANT_PARAMETER, access->type, access->type,
                               address->value + i * size));
    return true;
}

static void emit_fence(struct decoder *decoder, int memory_order)
{
    emit_node(decoder, simt_execute_fence, 0, NULL, 0)->op.operation = (uint8_t)memory_order;
}

/* An operand after the last is a cache policy. */
static void lower_transfer(struct decoder *decoder, const struct match *match)
{
    const bool is_load = match->form->variant == ACCESS_READ;
    const size_t count = get_vector_size(match);
    require_operand_count(decoder, count + 1, count + 2);
    const struct ptx_operand *address = &decoder->operands[is_load ? count : 0];
    const struct ptx_operand *elements = &decoder->operands[!is_load];
    const struct ptx_operand halves[] = {get_register_half(decoder, *elements, 0),
                                         get_register_half(decoder, *elements, 1)};
    struct access access = describe_access(decoder, match, address, match->form->variant);
    access.element_count = count;
    if (access.type == PTX_B128) {
        if (count > 1)
            reject_operands(decoder);
        access.type = PTX_B64;
        access.element_count = 2;
        elements = halves;
    }
    if (is_load && load_constant_parameter(decoder, &access, elements, address))
        return;
    if (has_suffix(&match->name, "release"))
        emit_fence(decoder, memory_order_acq_rel);
    emit_transfer(decoder, &access, elements)->op.is_polling =
        is_load && has_suffix(&match->name, "volatile|relaxed|acquire|cv");
    if (has_suffix(&match->name, "acquire"))
        emit_fence(decoder, memory_order_acq_rel);
}

/* 16-bit floating-point atomics use the handler of the plain instruction. */
static void use_arithmetic_handler(struct decoder *decoder, struct simt_op *op)
{
    char name[32];
    const char *opcode = op->operation == ATOMIC_MINIMUM ? "min" : "max";
    snprintf(name, sizeof name, "%s.%s", op->operation == ATOMIC_ADD ? "add" : opcode,
             ptx_types[op->type].suffix);
    const char *lasting_name = arena_copy_span(&decoder->scratch, span_from_string(name));
    const struct match *match = find_match(decoder, span_from_string(lasting_name), NULL, 3);
    op->handler = match->row->handler;
    op->form = match->form;
}

/* Each element of a vector is atomic by itself. */
static void lower_atomic(struct decoder *decoder, const struct match *match)
{
    const size_t count = get_vector_size(match);
    const size_t has_result = span_equals(match->name.opcode, "atom");
    const size_t has_replacement = match->form->variant == ATOMIC_COMPARE_AND_SWAP;
    const size_t operand_count = (has_result + 1) * count + 1 + has_replacement;
    require_operand_count(decoder, operand_count, operand_count + 1);
    const struct ptx_operand *address = &decoder->operands[has_result * count];
    struct access access = describe_access(decoder, match, address, ACCESS_ATOMIC);
    for (size_t i = 0; i < count; i++, access.address.offset += ptx_types[access.type].size) {
        const value_id operand = read_operand(decoder, &address[1 + i], access.type);
        const value_id values[] = {
            has_result ? write_operand(decoder, &decoder->operands[i], access.type) : 0,
            access.address.base, operand,
            has_replacement ? read_operand(decoder, &address[2], access.type) : operand};
        struct simt_op *op = &emit_access(decoder, &access, decoder->isa->atomic, has_result,
                                          values + !has_result, 3 + has_result)
                                  ->op;
        op->operation = (uint8_t)match->form->variant;
        op->is_polling = has_result;
        if (has_suffix(&match->name, "noftz"))
            use_arithmetic_handler(decoder, op);
    }
}

/* A block runs on one host thread, so a fence within it has nothing to order. */
static void lower_fence(struct decoder *decoder, const struct match *match)
{
    if (!has_suffix(&match->name, "cta") || simt_instrumentation)
        emit_fence(decoder, memory_order_seq_cst);
}

static const struct core_row rows[] = {
    {"ld|ldu" ACCESS_MODIFIERS, NULL, lower_transfer, ACCESS_READ},
    {"st" ACCESS_MODIFIERS, NULL, lower_transfer, ACCESS_WRITE},
    {ATOMIC ".add.u32|s32|u64|s64|f64", NULL, lower_atomic, ATOMIC_ADD},
    {ATOMIC ".add.v2|v4?.f32", NULL, lower_atomic, ATOMIC_ADD},
    {ATOMIC ".add" HALF_TYPES, NULL, lower_atomic, ATOMIC_ADD},
    {ATOMIC ".and.b32|b64", NULL, lower_atomic, ATOMIC_AND},
    {ATOMIC ".or.b32|b64", NULL, lower_atomic, ATOMIC_OR},
    {ATOMIC ".xor.b32|b64", NULL, lower_atomic, ATOMIC_XOR},
    {ATOMIC ".inc.u32", NULL, lower_atomic, ATOMIC_INCREMENT},
    {ATOMIC ".dec.u32", NULL, lower_atomic, ATOMIC_DECREMENT},
    {ATOMIC ".min.u32|s32|u64|s64", NULL, lower_atomic, ATOMIC_MINIMUM},
    {ATOMIC ".max.u32|s32|u64|s64", NULL, lower_atomic, ATOMIC_MAXIMUM},
    {ATOMIC ".min" HALF_TYPES, NULL, lower_atomic, ATOMIC_MINIMUM},
    {ATOMIC ".max" HALF_TYPES, NULL, lower_atomic, ATOMIC_MAXIMUM},
    {ATOMIC ".exch.b32|b64", NULL, lower_atomic, ATOMIC_EXCHANGE},
    {ATOMIC ".cas.b16|b32|b64", NULL, lower_atomic, ATOMIC_COMPARE_AND_SWAP},
    {"membar.cta|gl|sys", "", lower_fence, 0},
    {"fence.sc|acq_rel|acquire|release?.cta|cluster|gpu|sys", "", lower_fence, 0},
    {"fence|membar.proxy.alias|async.global|shared?", "", lower_fence, 0},
};

const struct core_family memory_family = {rows, COUNT_OF(rows)};
