/* "opencudart check": finds the files to examine, and runs none of their code. */
#include "check_file.h"
#include "commands.h"
#include "common/names.h"
#include "program_search.h"
#include "report.h"
#include "util/log.h"

#include <errno.h>
#include <fts.h>
#include <limits.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const char *const kind_errors[] = {
    [BINARY_SCRIPT] = "is a script: check the programs that it runs, or its packages' directory",
    [BINARY_NOT_ELF] = "is not a program or a shared library",
    [BINARY_FOREIGN] = "is for another architecture",
    [BINARY_UNLINKED] = "is not a linked program or a shared library",
    [BINARY_DAMAGED] = "is damaged or truncated",
    [BINARY_NO_SECTIONS] = "has no section headers, so its symbols cannot be read",
};

static void report_error(const char *path, const char *error, struct findings *findings)
{
    log_message("%s: %s", path, error);
    findings->is_incomplete = true;
}

static const char *get_read_error(const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0 || access(path, R_OK) != 0)
        return strerror(errno);
    return S_ISREG(status.st_mode) ? NULL : "is not a regular file";
}

static int compare_paths(const void *left, const void *right)
{
    return strcmp(left, right);
}

/* Returns false if this file has been visited before, under any name. */
static bool mark_visited(const char *path)
{
    static void *visited_paths;
    char *real_path = realpath(path, NULL), **node;
    if (!real_path || !(node = tsearch(real_path, &visited_paths, compare_paths)) ||
        *node == real_path)
        return true;
    free(real_path);
    return false;
}

/* A directory may hold scripts, data and object files. Returns whether the loader may be asked to
 * list the file's libraries. */
static bool check_file(const char *path, bool is_from_directory, struct findings *findings)
{
    const struct image image = image_open(path);
    struct binary binary;
    binary_read(&binary, image);
    const char *error = get_read_error(path);
    if (!error && (!is_from_directory || binary.kind >= BINARY_DAMAGED))
        error = kind_errors[binary.kind];
    if (binary.kind == BINARY_NATIVE && mark_visited(path))
        check_file_report(path, image, &binary, findings);
    if (!error && !is_from_directory && binary.has_audit_module)
        error = "names an audit module, which listing its libraries would run";
    if (error)
        report_error(path, error, findings);
    binary_free(&binary);
    image_close(image);
    return !error && binary.is_dynamic;
}

/* The runtime need not be installed, nor the driver on a machine that will emulate it. */
static void check_library(const char *name, const char *path, void *findings)
{
    if (name_is_runtime(name) || name_is_driver(name))
        return;
    if (path)
        check_file(path, false, findings);
    else
        report_error(name, "is needed, but was not found: add its directory to LD_LIBRARY_PATH",
                     findings);
}

static void check_privileges(const char *path, struct findings *findings)
{
    if (!findings->uses_cuda || !is_privileged(path))
        return;
    print_line("%s: is a program " PRIVILEGED_REASON, path);
    findings->has_obstacle = true;
}

static void merge_findings(struct findings *total, const struct findings *part)
{
    total->uses_cuda |= part->uses_cuda;
    total->has_obstacle |= part->has_obstacle;
    total->is_incomplete |= part->is_incomplete;
}

/* The libraries of a file in a directory are not listed: a package's often depend on each other
 * through paths that only its import code knows. */
static void check_program(const char *path, bool is_from_directory, struct findings *total)
{
    struct findings findings = {0};
    if (check_file(path, is_from_directory, &findings) && !is_from_directory &&
        !search_libraries(path, check_library, &findings))
        report_error(path, "the loader could not list its libraries", &findings);
    check_privileges(path, &findings);
    merge_findings(total, &findings);
}

static int compare_entries(const FTSENT **left, const FTSENT **right)
{
    return strcmp((*left)->fts_name, (*right)->fts_name);
}

/* Follows symbolic links to files, of which a virtual environment may consist, but not to
 * directories. */
static void check_directory(const char *path, struct findings *findings)
{
    char *roots[] = {(char *)path, NULL};
    FTS *tree = fts_open(roots, FTS_PHYSICAL | FTS_COMFOLLOW | FTS_NOCHDIR, compare_entries);
    if (!tree) {
        report_error(path, strerror(errno), findings);
        return;
    }
    for (const FTSENT *entry; (entry = fts_read(tree));)
        if (entry->fts_errno)
            report_error(entry->fts_path, strerror(entry->fts_errno), findings);
        else if (!name_is_runtime(entry->fts_name) && !name_is_driver(entry->fts_name) &&
                 (entry->fts_info == FTS_F ||
                  (entry->fts_info == FTS_SL && !get_read_error(entry->fts_path))))
            check_program(entry->fts_path, true, findings);
    fts_close(tree);
}

static void check_operand(const char *name, struct findings *findings)
{
    char found[PATH_MAX];
    struct stat status;
    const char *path = access(name, F_OK) == 0 ? name : search_program(name, found);
    if (stat(path, &status) == 0 && S_ISDIR(status.st_mode))
        check_directory(path, findings);
    else if (name_is_runtime(path) && !get_read_error(path))
        report_error(path, "is a CUDA runtime itself: check a program that uses it", findings);
    else
        check_program(path, false, findings);
}

int command_check(const struct arguments *arguments)
{
    struct findings findings = {0};
    for (char **operand = arguments->operands; *operand; operand++)
        check_operand(*operand, &findings);
    if (findings.has_obstacle) {
        print_line("opencudart cannot replace every runtime here.");
        return EXIT_FAILURE;
    }
    if (findings.is_incomplete)
        return EXIT_LAUNCHER_ERROR;
    print_line("%s", findings.uses_cuda
                         ? "opencudart can run this."
                         : "No CUDA runtime is linked. If the program opens one as it runs, as "
                           "Python does, \"opencudart run\" replaces it then.");
    return EXIT_SUCCESS;
}
