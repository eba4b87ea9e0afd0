/* The exports of both major versions. It depends on nothing, so that the launcher can link it. */
#pragma once

#include "observe/event/function_list.h"

extern const struct function_list runtime_function_list;
