/* Diagnostic messages. */
#pragma once

/* Writes "opencudart: TEXT" to stderr as one line, with control characters replaced by "?". */
__attribute__((format(printf, 1, 2))) void log_message(const char *format, ...);
