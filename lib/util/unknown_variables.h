#pragma once

/* Logs each OPENCUDART_* environment variable that is not an option, with the nearest option. */
void unknown_variables_warn(void);
