/* Opens a trace file that no other process writes. */
#pragma once

/* These return a file descriptor, or -1 with errno set. */
int trace_open_stream(const char *name);

/* Opens the first of NAME.EXT, NAME.PID.EXT, NAME.PID.2.EXT, ... that is empty and unlocked. */
int trace_claim_file(const char *name);
