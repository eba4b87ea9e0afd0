#include "scalar.h"

#include "../../ptx/syntax.h"

unsigned simt_get_type_bits(enum ptx_type type)
{
    if (type == PTX_U4 || type == PTX_S4)
        return 4;
    if (type == PTX_U2 || type == PTX_S2)
        return 2;
    return type == PTX_B1 ? 1 : 8U * ptx_types[type].size;
}

bool simt_is_signed_type(enum ptx_type type)
{
    return ptx_types[type].type_class == PTX_CLASS_SIGNED;
}

static uint64_t read_lane(const struct simt_call *call, size_t index, size_t warp, size_t lane)
{
    const struct simt_operand operand = call->operands[index];
    enum ptx_type type = call->form->operand_types[index];
    unsigned bit_count = 8U * ptx_types[type].size;
    if (type == PTX_PRED)
        return SIMT_PREDICATE(operand, warp) >> lane & 1;
    if (bit_count == 64)
        return SIMT_LANES(uint64_t, operand, warp)[lane];
    uint32_t bits = SIMT_LANES(uint32_t, operand, warp)[lane];
    return (uint64_t)simt_extend_bits(bits, bit_count, simt_is_signed_type(type));
}

static void write_lane(const struct simt_call *call, size_t index, size_t warp, size_t lane,
                       uint64_t value)
{
    const struct simt_operand operand = call->operands[index];
    enum ptx_type type = call->form->operand_types[index];
    if (type == PTX_PRED) {
        SIMT_PREDICATE(operand, warp) &= ~(1U << lane);
        SIMT_PREDICATE(operand, warp) |= (uint32_t)(value & 1) << lane;
    } else if (ptx_types[type].size == 8) {
        SIMT_LANES(uint64_t, operand, warp)[lane] = value;
    } else {
        SIMT_LANES(uint32_t, operand, warp)[lane] = (uint32_t)value;
    }
}

void simt_map_active_lanes(const struct simt_call *call, simt_lane_function *function)
{
    const size_t output_count = call->form->output_count, operand_count = call->form->operand_count;
    struct simt_lane values = {.form = call->form};
    SIMT_EACH_WARP(warp, call) {
        SIMT_EACH_ACTIVE_LANE(lane, call, warp) {
            for (size_t i = output_count; i < operand_count; i++)
                values.sources[i - output_count] = read_lane(call, i, warp, lane);
            write_lane(call, 0, warp, lane, function(&values));
            if (output_count == 2)
                write_lane(call, 1, warp, lane, values.second_result);
        }
    }
}
