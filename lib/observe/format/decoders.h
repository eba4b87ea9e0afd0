/* Formatters for the types that both APIs share, and the parts from which a front end builds its
 * own. Each takes the address of the value. */
#pragma once

#include "observe/event/front_end.h"

#include <stddef.h>

void format_int(struct strbuf *buffer, const void *value);
void format_unsigned(struct strbuf *buffer, const void *value);
void format_size(struct strbuf *buffer, const void *value);
void format_pointer(struct strbuf *buffer, const void *value);

struct member_format {
    const char *label;
    size_t offset;
    void (*format)(struct strbuf *buffer, const void *value);
};

/* members ends with a null label. */
void format_members(struct strbuf *buffer, const void *value, const struct member_format *members);

/* Defines a formatter that shows the listed MEMBERs of a struct. */
#define STRUCT_FORMATTER(function, type, ...)                                            \
    static void function(struct strbuf *buffer, const void *value)                       \
    {                                                                                    \
        typedef type formatted_struct;                                                   \
        format_members(buffer, value, (const struct member_format[]){__VA_ARGS__, {0}}); \
    }
/* clang-format off */
#define MEMBER(name, format) {#name "=", offsetof(formatted_struct, name), format}
/* clang-format on */

extern const struct decoder flags_decoder, pointer_decoder;

/* Returns null if neither front_end nor this module has a decoder for type. */
const struct decoder *decoder_find_by_type(const struct front_end *front_end, const char *type);

/* The fallback for any other type. */
const struct decoder *decoder_find_by_shape(unsigned char shape);
