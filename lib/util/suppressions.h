/* Suppression files, in LeakSanitizer's syntax: one TYPE:PATTERN a line, with # comments. PATTERN
 * matches any substring; * matches any characters, and ^ and $ anchor it. */
#pragma once

enum suppression_type {
    SUPPRESSION_LEAK,
    SUPPRESSION_RACE,
    SUPPRESSION_UNINIT,
    SUPPRESSION_STREAM,
};

/* A linked list, which is never freed. Null is the empty list. */
struct suppression {
    const struct suppression *next;
    enum suppression_type type;
    const char *pattern; /* As written in the file. */
    char glob[];         /* The same for fnmatch. */
};

/* Both prepend to *list. They return null, or a description of the error in a static buffer. */
const char *suppressions_parse(const char *text, const struct suppression **list);
const char *suppressions_read_file(const char *path, const struct suppression **list);

/* Returns the first suppression of this type that matches name, or null. Callers try each name
 * that identifies a report: function, source file and module. Thread-safe. */
const struct suppression *suppressions_find(const struct suppression *list,
                                            enum suppression_type type, const char *name);
