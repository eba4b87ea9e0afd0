/* The interposer's exports. It depends on nothing, so that the launcher can link it. */
#pragma once

#include "observe/event/function_list.h"

extern const struct function_list driver_function_list;
