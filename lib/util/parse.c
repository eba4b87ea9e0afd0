#include "util/parse.h"

#include <ctype.h>
#include <errno.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static const char whitespace[] = " \t\r\n";

char *parse_trim_whitespace(char *text)
{
    text += strspn(text, whitespace);
    size_t length = strlen(text);
    while (length && strchr(whitespace, text[length - 1]))
        text[--length] = '\0';
    return text;
}

int parse_find_keyword(const char *text, const char *const *keywords)
{
    for (int index = 0; keywords[index]; index++)
        if (strcasecmp(text, keywords[index]) == 0)
            return index;
    return -1;
}

/* Returns the text after the digits, or null if there are none or their value exceeds maximum. */
static const char *parse_digits(const char *text, size_t maximum, size_t *value)
{
    char *rest;
    errno = 0;
    *value = strtoul(text, &rest, 10);
    return isdigit((unsigned char)*text) && !errno && *value <= maximum ? rest : NULL;
}

bool parse_integer(const char *text, int maximum, int *value)
{
    size_t number;
    const char *rest = parse_digits(text, (size_t)maximum, &number);
    if (!rest || *rest)
        return false;
    *value = (int)number;
    return true;
}

bool parse_boolean(const char *text, bool *value)
{
    static const char *const false_true_pairs[] = {
        "0", "1", "off",     "on",     "false",    "true",    "no", "yes",
        "n", "y", "disable", "enable", "disabled", "enabled", NULL};
    const int index = parse_find_keyword(text, false_true_pairs);
    if (index >= 0)
        *value = index % 2;
    return index >= 0;
}

/* Returns the bytes in the unit, or 0 if it is unknown. */
static size_t parse_unit(const char *text)
{
    static const char *const units[] = {"",    "b", "bytes", "k",   "kb", "kib", "m",   "mb",
                                        "mib", "g", "gb",    "gib", "t",  "tb",  "tib", NULL};
    const int index = parse_find_keyword(text + strspn(text, " "), units);
    return index < 0 ? 0 : (size_t)1 << 10 * (index / 3);
}

/* Returns the text after an optional ".DIGITS". */
static const char *parse_fraction(const char *text, double *fraction)
{
    *fraction = 0;
    if (*text != '.' || !isdigit((unsigned char)text[1]))
        return text;
    const char *end = text + 1 + strspn(text + 1, "0123456789");
    for (const char *digit = end - 1; digit > text; digit--)
        *fraction = (*fraction + (*digit - '0')) / 10;
    return end;
}

bool parse_size(const char *text, size_t *value)
{
    size_t whole;
    double fraction;
    const char *rest = parse_digits(text, SIZE_MAX, &whole);
    const size_t unit = rest ? parse_unit(parse_fraction(rest, &fraction)) : 0;
    if (!unit || whole > SIZE_MAX / 2 / unit || (unit == 1 && fraction > 0))
        return false;
    const size_t bytes = whole * unit + (size_t)(fraction * (double)unit);
    if (!bytes || bytes > SIZE_MAX / 2)
        return false;
    *value = bytes;
    return true;
}

bool parse_version(const char *text, int *value)
{
    size_t major;
    int minor;
    const char *rest = parse_digits(text, 99, &major);
    if (!rest || !major || *rest != '.' || !parse_integer(rest + 1, 99, &minor))
        return false;
    *value = (int)major * 1000 + minor * 10;
    return true;
}
