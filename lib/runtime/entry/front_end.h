/* The runtime as a front end of lib/observe. */
#pragma once

#include "observe/event/front_end.h"

extern const struct front_end runtime_front_end;
