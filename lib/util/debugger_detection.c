#include "util/debugger_detection.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

bool is_under_compute_sanitizer(void)
{
    return secure_getenv("NV_SANITIZER_INJECTION_PORT_BASE");
}

bool is_under_debugger(void)
{
    char line[256];
    long tracer_pid = 0;
    /* Mode "c" keeps the stream's reads from being cancellation points. */
    FILE *status = fopen("/proc/self/status", "rce");
    while (status && fgets(line, sizeof line, status))
        if (strstr(line, "TracerPid:") == line)
            tracer_pid = strtol(strchr(line, ':') + 1, NULL, 10);
    if (status)
        fclose(status);
    return tracer_pid != 0;
}
