#include "observe/format/decoders.h"

#include "observe/event/signature.h"
#include "util/strbuf_numbers.h"

void format_int(struct strbuf *buffer, const void *value)
{
    strbuf_append_signed(buffer, *(const int *)value);
}

void format_unsigned(struct strbuf *buffer, const void *value)
{
    strbuf_append_unsigned(buffer, *(const unsigned *)value);
}

static void format_byte(struct strbuf *buffer, const void *value)
{
    strbuf_append_unsigned(buffer, *(const unsigned char *)value);
}

static void format_short(struct strbuf *buffer, const void *value)
{
    strbuf_append_unsigned(buffer, *(const unsigned short *)value);
}

void format_size(struct strbuf *buffer, const void *value)
{
    strbuf_append_unsigned(buffer, *(const size_t *)value);
}

static void format_flags(struct strbuf *buffer, const void *value)
{
    strbuf_append_hex(buffer, *(const unsigned *)value);
}

static void format_float(struct strbuf *buffer, const void *value)
{
    strbuf_printf(buffer, "%g", (double)*(const float *)value);
}

static void format_opaque(struct strbuf *buffer, const void *value)
{
    (void)value;
    strbuf_append(buffer, "{...}");
}

void format_pointer(struct strbuf *buffer, const void *value)
{
    uintptr_t address;
    memcpy(&address, value, sizeof address);
    if (address)
        strbuf_append_hex(buffer, address);
    else
        strbuf_append(buffer, "NULL");
}

static void format_string(struct strbuf *buffer, const void *value)
{
    const char *string = *(const char *const *)value;
    strbuf_append_escaped(buffer, string ? string : "(null)");
}

void format_members(struct strbuf *buffer, const void *value, const struct member_format *members)
{
    for (const struct member_format *member = members; member->label; member++) {
        strbuf_append(buffer, member == members ? "{" : ", ");
        strbuf_append(buffer, member->label);
        member->format(buffer, (const char *)value + member->offset);
    }
    strbuf_append(buffer, "}");
}

const struct decoder flags_decoder = {.format = format_flags};
const struct decoder pointer_decoder = {.format = format_pointer};

static const struct decoder common_decoders[] = {
    {"char *", format_string, STYLE_STRING},
    {"float", format_float, STYLE_TOKEN},
    {"int", format_int, STYLE_NUMBER},
    {"size_t", format_size, STYLE_NUMBER},
    {"unsigned", format_unsigned, STYLE_NUMBER},
    {"unsigned char", format_byte, STYLE_NUMBER},
    {"unsigned int", format_unsigned, STYLE_NUMBER},
    {"unsigned long long", format_size, STYLE_NUMBER},
    {"unsigned short", format_short, STYLE_NUMBER},
    {"void *", format_pointer, STYLE_TOKEN},
    {0},
};

static const struct decoder *find_in_table(const struct decoder *table, const char *type)
{
    while (table->type && strcmp(table->type, type) != 0)
        table++;
    return table->type ? table : NULL;
}

const struct decoder *decoder_find_by_type(const struct front_end *front_end, const char *type)
{
    const struct decoder *decoder = find_in_table(front_end->decoders, type);
    return decoder ? decoder : find_in_table(common_decoders, type);
}

const struct decoder *decoder_find_by_shape(unsigned char shape)
{
    static const struct decoder opaque_decoder = {.format = format_opaque};
    switch (shape) {
    case SHAPE((void *)0):
        return &pointer_decoder;
    case SHAPE(0):
        return find_in_table(common_decoders, "int");
    case SHAPE(0U):
        return find_in_table(common_decoders, "unsigned");
    case SHAPE((size_t)0):
        return find_in_table(common_decoders, "size_t");
    case SHAPE((char)0):
        return find_in_table(common_decoders, "unsigned char");
    default:
        return &opaque_decoder;
    }
}
