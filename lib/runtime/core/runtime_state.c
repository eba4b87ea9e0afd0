#include "runtime/core/runtime_state.h"

atomic_bool runtime_running;
atomic_int runtime_device_count;
bool runtime_is_debugged, runtime_is_forked;
