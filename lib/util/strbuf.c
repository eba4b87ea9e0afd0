#include "util/strbuf.h"

#include <stdarg.h>
#include <stdio.h>

enum { SCAN_BLOCK_BYTES = 16, RESERVED_TAIL_BYTES = 1024 };

void fragment_printf(struct fragment *fragment, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(fragment->bytes, sizeof fragment->bytes, format, arguments);
    va_end(arguments);
    fragment->length = strlen(fragment->bytes);
}

/* Branch-free, so that the compiler vectorizes is_plain_block. */
static unsigned char is_special(char c)
{
    return (unsigned char)((unsigned char)(c - ' ') > '~' - ' ') | (c == '"') | (c == '\\');
}

static bool is_plain_block(const char *bytes)
{
    unsigned char found = 0;
    for (size_t i = 0; i < SCAN_BLOCK_BYTES; i++)
        found |= is_special(bytes[i]);
    return !found;
}

static size_t count_plain_bytes(const char *bytes, size_t count)
{
    size_t length = 0;
    while (length + SCAN_BLOCK_BYTES <= count && is_plain_block(bytes + length))
        length += SCAN_BLOCK_BYTES;
    if (length && length + SCAN_BLOCK_BYTES > count &&
        is_plain_block(bytes + count - SCAN_BLOCK_BYTES))
        return count;
    while (length < count && !is_special(bytes[length]))
        length++;
    return length;
}

/* Returns the length of the multibyte UTF-8 sequence at bytes and stores its code point, or returns
 * 0 if it is invalid. mbrtowc would depend on the program's locale. */
static size_t decode_utf8(const unsigned char *bytes, uint32_t *code_point)
{
    static const uint32_t minimum_by_length[] = {[2] = 0x80, 0x800, 0x10000};
    if (*bytes < 0xc0 || *bytes >= 0xf8)
        return 0;
    const size_t length = *bytes < 0xe0 ? 2 : *bytes < 0xf0 ? 3 : 4;
    *code_point = *bytes & 0x7fU >> length;
    for (size_t i = 1; i < length; i++) {
        if ((bytes[i] & 0xc0) != 0x80)
            return 0;
        *code_point = *code_point << 6 | (bytes[i] & 0x3fU);
    }
    const bool is_surrogate = *code_point >= 0xd800 && *code_point <= 0xdfff;
    const bool is_in_range = *code_point >= minimum_by_length[length] && *code_point <= 0x10ffff;
    return is_in_range && !is_surrogate ? length : 0;
}

/* Returns the number of bytes consumed from string. */
static size_t append_special(struct strbuf *buffer, const char *string)
{
    enum { FIRST_PRINTABLE_NON_ASCII = 0xa0, REPLACEMENT_CHARACTER = 0xfffd };
    const unsigned char byte = (unsigned char)*string;
    uint32_t code_point = 0;
    const size_t length = decode_utf8((const unsigned char *)string, &code_point);
    if (!length)
        code_point = byte < 0x80 ? byte : REPLACEMENT_CHARACTER;

    if (length && code_point >= FIRST_PRINTABLE_NON_ASCII)
        strbuf_append_bytes(buffer, string, length);
    else if (byte == '"' || byte == '\\')
        strbuf_printf(buffer, "\\%c", byte);
    else if (length || buffer->is_json)
        strbuf_printf(buffer, "\\u%04x", code_point);
    else
        strbuf_printf(buffer, "\\x%02x", byte);
    return length ? length : 1;
}

void strbuf_append_escaped(struct strbuf *buffer, const char *string)
{
    const size_t limit = sizeof buffer->bytes - RESERVED_TAIL_BYTES;
    while (*string && buffer->length < limit) {
        const size_t length = count_plain_bytes(string, strnlen(string, limit - buffer->length));
        strbuf_append_bytes(buffer, string, length);
        string += length;
        if (*string && is_special(*string))
            string += append_special(buffer, string);
    }
    if (*string)
        strbuf_append(buffer, "...");
}

bool strbuf_printf(struct strbuf *buffer, const char *format, ...)
{
    va_list arguments;
    char *end = buffer->bytes + buffer->length;
    va_start(arguments, format);
    vsnprintf(end, sizeof buffer->bytes - buffer->length, format, arguments);
    va_end(arguments);
    buffer->length += strlen(end);
    return true;
}

const char *strbuf_get_string(struct strbuf *buffer)
{
    buffer->bytes[buffer->length] = '\0';
    return buffer->bytes;
}
