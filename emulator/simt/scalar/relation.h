/* A comparison operator, as the set of outcomes for which it is true. */
#pragma once

#include "../handler.h"

enum { SIMT_LESS = 1, SIMT_EQUAL = 2, SIMT_GREATER = 4, SIMT_UNORDERED = 8 };

/* Groups for a row's syntax. */
#define SIMT_INTEGER_OPERATORS ".eq|ne|lt|le|gt|ge|lo|ls|hi|hs"
#define SIMT_FLOAT_OPERATORS ".eq|ne|lt|le|gt|ge|equ|neu|ltu|leu|gtu|geu|num|nan"

/* form must have a comparison operator. */
static inline unsigned simt_get_relation(const struct simt_form *form)
{
    enum { L = SIMT_LESS, E = SIMT_EQUAL, G = SIMT_GREATER, U = SIMT_UNORDERED };
    static const uint8_t relations[SIMT_HS - SIMT_EQ + 1] = {
        E,         L | G, L,         L | E,     G, G | E, E | U, L | G | U, L | U,
        L | E | U, G | U, G | E | U, L | E | G, U, L,     L | E, G,         G | E};
    return relations[__builtin_ctzll(form->modifiers >> SIMT_EQ)];
}
