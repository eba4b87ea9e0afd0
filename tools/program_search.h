/* Finds a program, and the libraries that it would start with, without running any of them. */
#pragma once

#include <stdbool.h>

/* Returns the file that execvp would run for name, or else name. path has PATH_MAX bytes. */
const char *search_program(const char *name, char *path);

/* path is null for a library that was not found. */
typedef void library_visitor(const char *name, const char *path, void *context);

/* Visits indirect libraries too. Returns false if the loader failed. */
bool search_libraries(const char *program, library_visitor *visit, void *context);

/* Whether running path would raise privileges. */
bool is_privileged(const char *path);
#define PRIVILEGED_REASON "which is set-user-ID or the like, so the loader ignores LD_AUDIT"
