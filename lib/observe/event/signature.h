/* The compile-time description of an export. */
#pragma once

#include <stdbool.h>

enum { MAX_PARAMETER_COUNT = 12 };

/* A shape is a type's class and a scalar's size, in one byte. The classes are those of
 * __builtin_classify_type, plus CLASS_SIGNED for int. */
enum { CLASS_SIGNED = 14 };
#define SHAPE(value) (CLASS_OF(value) << 4 | (sizeof(__typeof__(value)) & 15))
#define CLASS_OF(value) \
    _Generic((value), int : CLASS_SIGNED, default : __builtin_classify_type(value))

/* What a parameter's type does not tell. */
enum parameter_role {
    ROLE_NONE,
    ROLE_FLAGS,   /* A bit mask. */
    ROLE_ORDINAL, /* A device ordinal. */
    ROLE_SYMBOL,  /* Identifies a kernel or a device variable. */
    ROLE_STREAM,  /* A stream that may be null. Follows from the parameter's type. */
    ROLE_BUFFER,  /* Points to zero or more elements, so observers must not dereference it. */
};

/* Contains no pointer, so that hundreds of them need no relocation at load time. */
struct signature {
    bool returns_status; /* Whether the result is this call's own error code. */
    unsigned char result_shape;
    unsigned char shapes[MAX_PARAMETER_COUNT];
    unsigned char roles[MAX_PARAMETER_COUNT];
    char name[]; /* Its terminator is followed by "TYPE(PARAMETERS)". */
};
