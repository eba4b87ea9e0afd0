#include "observe/trace/trace_claim.h"

#include "util/log.h"
#include "util/strbuf.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

/* If the program has closed a standard stream, its output must not end up in the trace. */
static int move_above_stderr(int descriptor)
{
    if (descriptor < 0 || descriptor > STDERR_FILENO)
        return descriptor;
    const int moved = fcntl(descriptor, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    close(descriptor);
    return moved;
}

int trace_open_stream(const char *name)
{
    if (strcmp(name, "-") == 0)
        return fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    return move_above_stderr(open(name, O_WRONLY | O_APPEND | O_CLOEXEC | O_NOCTTY));
}

static const char *format_candidate_path(struct strbuf *path, const char *name, int attempt)
{
    const char *dot = strrchr(basename(name), '.');
    const char *extension = dot ? dot : "";
    strbuf_init(path, false);
    strbuf_printf(path, "%.*s", (int)(strlen(name) - strlen(extension)), name);
    if (attempt > 0)
        strbuf_printf(path, ".%d", getpid());
    if (attempt > 1)
        strbuf_printf(path, ".%d", attempt);
    strbuf_printf(path, "%s", extension);
    return strbuf_get_string(path);
}

/* The lock is held until close, so it also protects a live trace that has been truncated. */
static bool try_claim(int descriptor)
{
    struct stat status;
    const bool is_locked = flock(descriptor, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK;
    return !is_locked && fstat(descriptor, &status) == 0 && status.st_size == 0;
}

int trace_claim_file(const char *name)
{
    struct strbuf buffer;
    for (int attempt = 0; attempt < 10000; attempt++) {
        const char *path = format_candidate_path(&buffer, name, attempt);
        const int descriptor = move_above_stderr(open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0666));
        if (descriptor < 0)
            return -1;
        if (try_claim(descriptor)) {
            if (attempt > 0)
                log_message("%s is taken, so this trace goes to %s", name, path);
            return descriptor;
        }
        close(descriptor);
    }
    errno = EEXIST;
    return -1;
}
