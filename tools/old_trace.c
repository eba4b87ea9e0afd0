#include "old_trace.h"

#include "observe/trace/trace_stream.h"
#include "util/log.h"

#include <elf.h>
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

/* Not through a mapping, since another launcher may be emptying the file. */
static bool is_program(int file)
{
    char start[SELFMAG] = {0};
    return pread(file, start, sizeof start, 0) > 0 &&
           (memcmp(start, ELFMAG, SELFMAG) == 0 || memcmp(start, "#!", 2) == 0);
}

/* One that a process has locked belongs to this job: to another rank under mpirun, say. */
bool old_trace_empty(const char *path)
{
    int file = trace_is_stream(path) ? -1 : open(path, O_RDWR);
    if (file < 0)
        return true;
    /* Taking --trace for a switch, like --stats, makes the program its value. */
    bool program = is_program(file);
    if (program)
        log_message("--trace would overwrite %s, which is a program: name a file for the trace",
                    path);
    else if (flock(file, LOCK_EX | LOCK_NB) == 0 && ftruncate(file, 0) != 0)
        log_message("%s: %s", path, strerror(errno));
    close(file);
    return !program;
}
