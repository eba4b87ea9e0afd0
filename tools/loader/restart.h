/* Executes the program again with other loader settings, before any of its code has run. The
 * settings apply to this process only. Each function returns if the restart fails. */
#pragma once

#include <link.h>

/* Restarts with a static TLS surplus that holds more than `bytes`. */
void restart_with_tls_surplus(const struct link_map *program, size_t bytes);

/* Removes that setting from the environment, after the loader has read it. */
void restart_hide_tls_surplus(void);

/* Restarts with the preload module in place of the audit module. */
void restart_without_auditing(const struct link_map *program);

/* Does so if this glibc or this program malfunctions under any audit module. */
void restart_if_auditing_is_unsafe(const struct link_map *program);
