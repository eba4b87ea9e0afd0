#include "util/log.h"

#include "util/sigpipe.h"

#include <stdarg.h>
#include <stdio.h>
#include <unistd.h>

void log_message(const char *format, ...)
{
    char text[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);

    for (char *c = text; *c; c++)
        if ((unsigned char)*c < ' ' || *c == '\177')
            *c = '?';
    /* Bypass the stderr FILE, whose lock another thread may hold. */
    const sigset_t saved_mask = sigpipe_block();
    sigpipe_restore(&saved_mask, dprintf(STDERR_FILENO, "opencudart: %s\n", text) < 0);
}
