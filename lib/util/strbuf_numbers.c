#include "util/strbuf_numbers.h"

/* clang-format off */
#define UNITS(p) p "0" p "1" p "2" p "3" p "4" p "5" p "6" p "7" p "8" p "9"
#define TENS(p) UNITS(p "0") UNITS(p "1") UNITS(p "2") UNITS(p "3") UNITS(p "4") \
                UNITS(p "5") UNITS(p "6") UNITS(p "7") UNITS(p "8") UNITS(p "9")
static const char decimal_triples[3004] = TENS("0") TENS("1") TENS("2") TENS("3") TENS("4")
                                  TENS("5") TENS("6") TENS("7") TENS("8") TENS("9");

#define ROW(p) UNITS(p) p "a" p "b" p "c" p "d" p "e" p "f"
static const char hex_pairs[] = ROW("0") ROW("1") ROW("2") ROW("3") ROW("4") ROW("5") ROW("6") ROW("7")
                            ROW("8") ROW("9") ROW("a") ROW("b") ROW("c") ROW("d") ROW("e") ROW("f");
/* clang-format on */

enum { MAX_NUMBER_BYTES = 80, THOUSAND = 1000, MILLION = 1000000 };

/* In a full buffer, the number overwrites the last bytes. */
static char *get_cursor(struct strbuf *buffer)
{
    const size_t last = sizeof buffer->bytes - MAX_NUMBER_BYTES;
    return buffer->bytes + (buffer->length < last ? buffer->length : last);
}

static void set_cursor(struct strbuf *buffer, const char *end)
{
    buffer->length = (size_t)(end - buffer->bytes);
}

/* Each write_ function returns the new end, and may overwrite a few bytes beyond it. */
static inline char *write_three_digits(char *cursor, uint64_t value, size_t skipped_count)
{
    memcpy(cursor, &decimal_triples[3 * value + skipped_count], 4);
    return cursor + 3 - skipped_count;
}

static inline char *write_six_digits(char *cursor, uint32_t value)
{
    return write_three_digits(write_three_digits(cursor, value / THOUSAND, 0), value % THOUSAND, 0);
}

static inline char *write_leading_digits(char *cursor, uint32_t value)
{
    return write_three_digits(cursor, value, (size_t)(value < 10) + (value < 100));
}

static inline char *write_below_million(char *cursor, uint32_t value)
{
    return value < THOUSAND ? write_leading_digits(cursor, value)
                            : write_three_digits(write_leading_digits(cursor, value / THOUSAND),
                                                 value % THOUSAND, 0);
}

static char *write_large(char *cursor, uint64_t value)
{
    uint32_t groups[3];
    size_t count = 0;
    for (; value >= MILLION; value /= MILLION)
        groups[count++] = (uint32_t)(value % MILLION);
    cursor = write_below_million(cursor, (uint32_t)value);
    while (count > 0)
        cursor = write_six_digits(cursor, groups[--count]);
    return cursor;
}

static inline char *write_unsigned(char *cursor, uint64_t value)
{
    return value < MILLION ? write_below_million(cursor, (uint32_t)value)
                           : write_large(cursor, value);
}

void strbuf_append_unsigned(struct strbuf *buffer, uint64_t value)
{
    set_cursor(buffer, write_unsigned(get_cursor(buffer), value));
}

void strbuf_append_signed(struct strbuf *buffer, int64_t value)
{
    if (value < 0)
        strbuf_append(buffer, "-");
    strbuf_append_unsigned(buffer, value < 0 ? -(uint64_t)value : (uint64_t)value);
}

void strbuf_append_hex(struct strbuf *buffer, uint64_t value)
{
    const int zeros = __builtin_clzll(value | 1) / 4;
    const uint64_t digits = value << 4 * zeros;
    strbuf_append(buffer, "0x");
    char *cursor = get_cursor(buffer);
#pragma GCC unroll 8
    for (size_t i = 0; i < sizeof value; i++)
        memcpy(cursor + 2 * i, &hex_pairs[2 * (digits >> (56 - 8 * i) & 0xff)], 2);
    set_cursor(buffer, cursor + 16 - zeros);
}

static inline char *write_with_separator(char *cursor, uint64_t value, char separator)
{
    cursor = write_unsigned(cursor, value);
    *cursor = separator;
    return cursor + 1;
}

void strbuf_append_dimensions(struct strbuf *buffer, uint64_t x, uint64_t y, uint64_t z)
{
    set_cursor(buffer, write_unsigned(write_with_separator(
                                          write_with_separator(get_cursor(buffer), x, 'x'), y, 'x'),
                                      z));
}

void strbuf_append_thousandths(struct strbuf *buffer, uint64_t value)
{
    char *fraction = write_with_separator(get_cursor(buffer), value / THOUSAND, '.');
    set_cursor(buffer, write_three_digits(fraction, value % THOUSAND, 0));
}

void strbuf_append_millionths(struct strbuf *buffer, uint64_t value)
{
    char *fraction = write_with_separator(get_cursor(buffer), value / MILLION, '.');
    set_cursor(buffer, write_six_digits(fraction, (uint32_t)(value % MILLION)));
}

void strbuf_append_billionths(struct strbuf *buffer, uint64_t value)
{
    strbuf_append_millionths(buffer, value / THOUSAND);
    set_cursor(buffer, write_three_digits(get_cursor(buffer), value % THOUSAND, 0));
}
