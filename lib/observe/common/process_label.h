/* How the reports identify the process. */
#pragma once

#include "observe/event/front_end.h"

void process_label_add_front_end(const struct front_end *front_end);

/* Returns "PROGRAM (process 1012, CUDA 13)" in a static buffer. */
const char *process_label_get(void);
