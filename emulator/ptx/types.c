/* Types and state spaces by name, and constants as values of a type. */
#include "syntax.h"

const struct ptx_type_info ptx_types[PTX_TYPE_COUNT] = {
    {"", 0, PTX_CLASS_OPAQUE},
#define TYPE(name, suffix, size, class) {suffix, size, PTX_CLASS_##class},
#include "types.def"
#undef TYPE
};

enum ptx_type ptx_find_type(struct span suffix)
{
#define TYPE(name, text, size, class) \
    if (span_equals(suffix, text))    \
        return PTX_##name;
#include "types.def"
#undef TYPE
    return PTX_NO_TYPE;
}

enum ptx_space ptx_find_space(struct span suffix)
{
    static const char *const names[] = {
        [PTX_GLOBAL] = "global", [PTX_CONST] = "const", [PTX_SHARED] = "shared",
        [PTX_LOCAL] = "local",   [PTX_PARAM] = "param", [PTX_REG] = "reg"};
    const char *qualifier = memchr(suffix.start, ':', suffix.length);
    if (qualifier)
        suffix.length = (size_t)(qualifier - suffix.start);
    for (enum ptx_space space = PTX_GLOBAL; space <= PTX_REG; space++)
        if (span_equals(suffix, names[space]))
            return space;
    return PTX_GENERIC;
}

uint64_t ptx_convert_constant(const struct ptx_operand *constant, enum ptx_type type)
{
    union {
        uint64_t bits;
        float f32;
        double f64;
    } from = {constant->value}, to = {0};
    const bool is_integer = constant->kind == PTX_OPERAND_INTEGER;
    if (type == PTX_PRED)
        return from.bits != 0;
    if (is_integer && type == PTX_F32)
        to.f32 = (float)(int64_t)from.bits;
    else if (is_integer && type == PTX_F64)
        to.f64 = (double)(int64_t)from.bits;
    else if (constant->kind == PTX_OPERAND_DOUBLE && ptx_types[type].size == 4)
        to.f32 = (float)from.f64;
    else if (constant->kind == PTX_OPERAND_FLOAT && type == PTX_F64)
        to.f64 = from.f32;
    else
        to = from;
    return to.bits;
}
