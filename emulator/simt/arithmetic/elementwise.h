/* Handlers whose result is an expression of the same lane of their sources a, b, c and d. */
#pragma once

#include "../lanes.h"

__extension__ typedef __int128 simt_int128;
__extension__ typedef unsigned __int128 simt_uint128;

#define SIMT_MIN(a, b) ((a) < (b) ? (a) : (b))
#define SIMT_MAX(a, b) ((a) > (b) ? (a) : (b))

/* These declare the sources for SIMT_MAP_LANES. */
#define SIMT_SOURCE(type, name, index) \
    const type name = SIMT_LANES(const type, operands[index], warp)[lane];
#define SIMT_A(type) SIMT_SOURCE(type, a, 1)
#define SIMT_AB(type) SIMT_A(type) SIMT_SOURCE(type, b, 2)
#define SIMT_ABC(type) SIMT_AB(type) SIMT_SOURCE(type, c, 3)

#define SIMT_MAP_LANES(call, result_type, sources, expression)                            \
    do {                                                                                  \
        const struct simt_operand operands[] = {(call)->operands[0], (call)->operands[1], \
                                                (call)->operands[2], (call)->operands[3], \
                                                (call)->operands[4]};                     \
        SIMT_EACH_WARP(warp, call) {                                                      \
            SIMT_EACH_LANE(lane) {                                                        \
                sources SIMT_LANES(result_type, operands[0], warp)[lane] =                \
                    (result_type)(expression);                                            \
            }                                                                             \
        }                                                                                 \
    } while (0)

/* Takes the semicolon after a macro that defines a function. */
#define SIMT_END_DEFINITION struct simt_call

#define SIMT_HANDLER(name, result_type, sources, expression)    \
    static void name(const struct simt_call *call)              \
    {                                                           \
        SIMT_MAP_LANES(call, result_type, sources, expression); \
    }                                                           \
    SIMT_END_DEFINITION

/* A row with no flags. */
#define SIMT_ROW(syntax, signature, handler) \
    {                                        \
        syntax, signature, handler, 0, 0     \
    }
#define SIMT_VARIANT_ROW(syntax, signature, handler, variant) \
    {                                                         \
        syntax, signature, handler, variant, 0                \
    }
