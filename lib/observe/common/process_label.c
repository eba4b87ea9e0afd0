#include "observe/common/process_label.h"

#include <errno.h>
#include <stdio.h>
#include <unistd.h>

/* The first runtime, or the interposer if no runtime has been called. */
static _Atomic(const struct front_end *) named_front_end;

void process_label_add_front_end(const struct front_end *front_end)
{
    if (!named_front_end || named_front_end->functions->is_driver_api)
        named_front_end = front_end;
}

const char *process_label_get(void)
{
    static char label[320];
    snprintf(label, sizeof label, "%.255s (process %d, %s)", program_invocation_short_name,
             getpid(), named_front_end->name);
    return label;
}
