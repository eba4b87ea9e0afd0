/* Makes a process fail although it exits with status 0. */
#pragma once

enum exit_status { EXIT_STATUS_UNSUPPORTED = 24, EXIT_STATUS_SANITIZER = 25 };

/* The first call in a process decides the status. Needs no lock. */
void exit_status_override(enum exit_status status);
