#include "observe/common/call_depth.h"

_Thread_local unsigned call_depth;
