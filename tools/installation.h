/* The libraries that were installed with this program. A function logs why it returns null. */
#pragma once

const char *installation_get_directory(void);
void *installation_open_emulator(void);

/* For the launcher's own queries, so no trace, report or injected fault applies. */
void *installation_open_runtime(int major);
