/* The integer operations that atom, red and redux share. */
#pragma once

#include "../values.h"

/* The operands are zero-extended from size bytes. The result's higher bits are arbitrary. */
SIMT_INLINE uint64_t apply_integer_atomic(enum atomic_operation operation, size_t size,
                                          bool is_signed, uint64_t old, uint64_t operand,
                                          uint64_t replacement)
{
    const uint64_t bias = (uint64_t)is_signed << (8 * size - 1);
    switch (operation) {
    case ATOMIC_ADD:
        return old + operand;
    case ATOMIC_AND:
        return old & operand;
    case ATOMIC_OR:
        return old | operand;
    case ATOMIC_XOR:
        return old ^ operand;
    case ATOMIC_INCREMENT:
        return old >= operand ? 0 : old + 1;
    case ATOMIC_DECREMENT:
        return !old || old > operand ? operand : old - 1;
    case ATOMIC_MINIMUM:
        return (old ^ bias) < (operand ^ bias) ? old : operand;
    case ATOMIC_MAXIMUM:
        return (old ^ bias) > (operand ^ bias) ? old : operand;
    case ATOMIC_EXCHANGE:
        return operand;
    default:
        return old == operand ? replacement : old;
    }
}
