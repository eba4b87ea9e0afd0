/* Instruction names, and the syntax of rows that handler.h describes. */
#include "decoder.h"

bool split_name(struct span text, struct instruction_name *name)
{
    const char *end = text.start + text.length, *cursor = text.start;
    *name = (struct instruction_name){0};
    for (struct span *part = &name->opcode;; part = &name->suffixes[name->suffix_count++]) {
        part->start = cursor;
        while (cursor < end && *cursor != '.' && *cursor > ' ')
            cursor++;
        part->length = (size_t)(cursor - part->start);
        if (name->suffix_count)
            name->types[name->suffix_count - 1] = (uint8_t)ptx_find_type(*part);
        cursor = memchr(cursor, '.', (size_t)(end - cursor));
        if (!cursor)
            return true;
        cursor++;
        if (name->suffix_count == MAX_SUFFIXES)
            return false;
    }
}

/* An alternative also matches itself with a qualifier, as shared does shared::cta. */
static bool is_in_group(struct span suffix, const char *group)
{
    for (;; group++) {
        const size_t length = strcspn(group, "|.?");
        if (length <= suffix.length && memcmp(group, suffix.start, length) == 0 &&
            (length == suffix.length || suffix.start[length] == ':'))
            return true;
        group += length;
        if (*group != '|')
            return false;
    }
}

bool has_suffix(const struct instruction_name *name, const char *alternatives)
{
    for (size_t i = 0; i < name->suffix_count; i++)
        if (is_in_group(name->suffixes[i], alternatives))
            return true;
    return false;
}

/* Returns the bit of the suffix that group matches, or 0. Only the first unused type is eligible.
 */
static uint32_t match_group(const struct instruction_name *name, const char *group, uint32_t unused)
{
    bool has_passed_type = false;
    SIMT_EACH_BIT(i, unused) {
        if (!(name->types[i] && has_passed_type) && is_in_group(name->suffixes[i], group))
            return 1U << i;
        has_passed_type |= name->types[i] != PTX_NO_TYPE;
    }
    return 0;
}

bool matches_syntax(const struct instruction_name *name, const char *syntax)
{
    if (!is_in_group(name->opcode, syntax))
        return false;
    uint32_t unused = (1U << name->suffix_count) - 1;
    for (const char *dot = strchrnul(syntax, '.'), *end; *dot; dot = end) {
        const uint32_t matched = match_group(name, dot + 1, unused);
        end = strchrnul(dot + 1, '.');
        if (!matched && end[-1] != '?')
            return false;
        unused ^= matched;
    }
    return !unused;
}
