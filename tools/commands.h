/* The launcher's commands. Each returns the exit status. */
#pragma once

#include "arguments.h"

int command_run(const struct arguments *arguments);
int command_info(const struct arguments *arguments);
int command_check(const struct arguments *arguments);
int command_root(const struct arguments *arguments);
