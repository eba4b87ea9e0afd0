/* "opencudart run": sets the environment and executes the program, so that arguments, signals,
 * descriptors and the exit status need no forwarding. */
#include "binary.h"
#include "commands.h"
#include "common/environment.h"
#include "common/names.h"
#include "common/runtime_identity.h"
#include "common/tls_surplus.h"
#include "installation.h"
#include "old_trace.h"
#include "program_search.h"
#include "settings.h"
#include "util/log.h"
#include "util/options.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* The shell's values. */
enum { EXIT_CANNOT_RUN = 126, EXIT_NOT_FOUND = 127 };

/* The loader would skip the module, at best with a warning, and run NVIDIA's library. */
static bool check_module_path(const char *path)
{
    if (strpbrk(path, ":$"))
        log_message("%s: LD_AUDIT cannot name a path that has ':' or '$'; move opencudart", path);
    else if (strlen(path) >= NAME_MAX)
        log_message("LD_AUDIT cannot name a path of %zu bytes, only up to %d; move opencudart: %s",
                    strlen(path), NAME_MAX - 1, path);
    else if (access(path, R_OK) != 0)
        log_message("%s: %s", path, strerror(errno));
    else
        return true;
    return false;
}

/* Under LD_AUDIT, overaligned thread-local storage comes from malloc. LeakSanitizer guesses the
 * bounds of such a block, and can crash on the guess; it finds the block without guessing. */
static bool configure_leak_sanitizer(void)
{
    const char *settings = getenv("LSAN_OPTIONS");
    return (settings && strstr(settings, "intercept_tls_get_addr=")) ||
           environment_append("LSAN_OPTIONS", "intercept_tls_get_addr=0");
}

/* Our module comes after the user's, and replaces an outer launcher's. */
static bool enable_audit_module(void)
{
    char path[PATH_MAX];
    if (!installation_get_directory())
        return false;
    snprintf(path, sizeof path, "%s/" AUDIT_MODULE, installation_get_directory());
    return check_module_path(path) &&
           environment_remove("LD_AUDIT", "/" PACKAGE_NAME "/" AUDIT_MODULE) &&
           environment_append("LD_AUDIT", path) && tls_surplus_reserve(0) &&
           configure_leak_sanitizer();
}

/* The audit module warns in every process that loads it. These programs do not load it. */
static void warn_if_not_audited(const char *path)
{
    const struct image image = image_open(path);
    struct binary binary;
    binary_read(&binary, image);
    if (binary.kind == BINARY_FOREIGN)
        log_message("NOT substituted in %s, which is for another architecture", path);
    else if (is_privileged(path))
        log_message("NOT substituted in %s, " PRIVILEGED_REASON, path);
    else if (!binary.has_loader && binary.kind == BINARY_NATIVE && image_has_nvidia_runtime(image))
        log_message("NOT substituted in %s, " NO_LOADER_REASON, path);
    binary_free(&binary);
    image_close(image);
}

int command_run(const struct arguments *arguments)
{
    const char *outer_trace = getenv(flag_get(FLAG_trace)->variable);
    if (!settings_apply(arguments) || !enable_audit_module())
        return EXIT_LAUNCHER_ERROR;
    const bool is_new_trace = arguments->values[FLAG_trace] && options.trace &&
                              !(outer_trace && strcmp(outer_trace, options.trace) == 0);
    if (is_new_trace && !old_trace_empty(options.trace))
        return EXIT_LAUNCHER_ERROR;
    char **words = arguments->operands, path[PATH_MAX];
    warn_if_not_audited(search_program(words[0], path));
    execvp(words[0], words);
    const int error = errno;
    log_message("cannot run %s: %s", words[0], strerror(error));
    return error == ENOENT ? EXIT_NOT_FOUND : EXIT_CANNOT_RUN;
}
