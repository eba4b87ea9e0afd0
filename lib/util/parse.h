/* Parsers for values that users type. None depends on the locale's number format. Each takes text
 * without surrounding whitespace, and returns false, leaving *value unchanged, if it is invalid. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* Removes the surrounding whitespace, CR included, in place. Returns the new start of text. */
char *parse_trim_whitespace(char *text);

/* A decimal integer from 0 to maximum. */
bool parse_integer(const char *text, int maximum, int *value);

/* 1, on, true, yes, y, enable or enabled, or their opposites, in any letter case. */
bool parse_boolean(const char *text, bool *value);

/* A positive byte count up to SIZE_MAX / 2, such as 4096, 512m, 1.5G, 4GB or 4 GiB. The units K,
 * M, G and T are powers of 1024 in every spelling. */
bool parse_size(const char *text, size_t *value);

/* MAJOR.MINOR, encoded as CUDA_VERSION is: 1000 * MAJOR + 10 * MINOR. */
bool parse_version(const char *text, int *value);

/* Returns the index of text in the null-terminated keywords, ignoring letter case, or -1. */
int parse_find_keyword(const char *text, const char *const *keywords);
