/* The interposer as a front end of lib/observe. */
#pragma once

#include "observe/event/front_end.h"

extern const struct front_end driver_front_end;
