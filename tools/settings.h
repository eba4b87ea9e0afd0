/* Turns flags into the environment variables that the libraries read. */
#pragma once

#include "arguments.h"

/* Logs a message and returns false if a value is invalid, whether from a flag or inherited. */
bool settings_apply(const struct arguments *arguments);
