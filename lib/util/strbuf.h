/* Builds a line in a fixed-size buffer, several times faster than printf. An append that does not
 * fit is dropped or truncated. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

/* The capacity is PIPE_BUF, so that lines from several processes never interleave in a pipe. */
struct strbuf {
    size_t length;
    bool is_json; /* Selects the syntax of escapes. */
    char bytes[4096];
};

static inline void strbuf_init(struct strbuf *buffer, bool is_json)
{
    buffer->length = 0;
    buffer->is_json = is_json;
}

/* Appends the first count of size bytes. With a constant size, the memcpy is inlined. */
static inline void strbuf_append_prefix(struct strbuf *buffer, const void *bytes, size_t size,
                                        size_t count)
{
    const size_t length = buffer->length;
    if (__builtin_expect(length + size >= sizeof buffer->bytes, false))
        return;
    memcpy(buffer->bytes + length, bytes, size);
    buffer->length = length + count;
}

static inline void strbuf_append_bytes(struct strbuf *buffer, const char *bytes, size_t count)
{
    strbuf_append_prefix(buffer, bytes, count, count);
}

static inline void strbuf_append(struct strbuf *buffer, const char *string)
{
    strbuf_append_bytes(buffer, string, strlen(string));
}

/* A short string that is formatted once, and then appended with a fixed-size copy. */
struct fragment {
    char bytes[64];
    size_t length;
};

__attribute__((format(printf, 2, 3))) void fragment_printf(struct fragment *fragment,
                                                           const char *format, ...);

static inline void strbuf_append_fragment(struct strbuf *buffer, const struct fragment *fragment)
{
    enum { SHORT_FRAGMENT_BYTES = 16 };
    if (fragment->length <= SHORT_FRAGMENT_BYTES)
        strbuf_append_prefix(buffer, fragment->bytes, SHORT_FRAGMENT_BYTES, fragment->length);
    else
        strbuf_append_prefix(buffer, fragment->bytes, sizeof fragment->bytes, fragment->length);
}

/* Appends untrusted text. Quotes, backslashes, control characters and invalid UTF-8 are escaped. A
 * long string is truncated with "...", which leaves space for the rest of the line. */
void strbuf_append_escaped(struct strbuf *buffer, const char *string);

/* Always returns true, for callers that return whether they appended anything. */
__attribute__((format(printf, 2, 3))) bool strbuf_printf(struct strbuf *buffer, const char *format,
                                                         ...);

const char *strbuf_get_string(struct strbuf *buffer);
