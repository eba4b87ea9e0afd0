/* Finds a program, and the libraries that it would start with, without running any of them. */
#include "program_search.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <sys/xattr.h>
#include <unistd.h>

static bool is_executable(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode) && access(path, X_OK) == 0;
}

const char *search_program(const char *name, char *path)
{
    const char *directory = getenv("PATH");
    for (directory = directory ? directory : "/bin:/usr/bin"; !strchr(name, '/');) {
        int length = (int)strcspn(directory, ":");
        snprintf(path, PATH_MAX, "%.*s%s/%s", length, directory, length ? "" : ".", name);
        if (is_executable(path))
            return path;
        if (!directory[length])
            break;
        directory += length + 1;
    }
    return name;
}

bool is_privileged(const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return false;
    return (status.st_mode & S_ISUID && status.st_uid != getuid()) ||
           (status.st_mode & S_ISGID && status.st_gid != getgid()) ||
           (getuid() != 0 && getxattr(path, "security.capability", NULL, 0) > 0);
}

/* Does what ldd does, with our own loader and not the one that the file names. */
static bool start_loader(char *program, int output, pid_t *child)
{
    Dl_info loader;
    if (!dladdr((void *)getauxval(AT_BASE), &loader))
        return false;
    const char *directories = getenv("LD_LIBRARY_PATH");
    char *words[] = {(char *)loader.dli_fname, (char *)"--library-path",
                     (char *)(directories ? directories : ""), program, NULL};
    char *environment[] = {(char *)"LD_TRACE_LOADED_OBJECTS=1", NULL};

    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
    bool started = posix_spawn(child, words[0], &actions, NULL, words, environment) == 0;
    posix_spawn_file_actions_destroy(&actions);
    return started;
}

/* A line is "\tNAME => PATH (ADDRESS)", "\tNAME => not found" or "\tPATH (ADDRESS)". */
static void visit_line(char *line, library_visitor *visit, void *context)
{
    char *name = line + 1, *arrow = strstr(line, " => "), *address = strrchr(line, '(');
    if (*line != '\t')
        return;
    if (arrow)
        *arrow = '\0';
    char *path = arrow ? arrow + strlen(" => ") : name;
    if (strcmp(path, "not found\n") == 0) {
        visit(name, NULL, context);
    } else if (address && address > path) {
        address[-1] = '\0';
        if (access(path, F_OK) == 0)
            visit(name, path, context);
    }
}

static void visit_lines(int input, library_visitor *visit, void *context)
{
    FILE *list = fdopen(input, "r");
    char *line = NULL;
    for (size_t size = 0; list && getline(&line, &size, list) > 0;)
        visit_line(line, visit, context);
    free(line);
    if (list)
        fclose(list);
}

bool search_libraries(const char *program, library_visitor *visit, void *context)
{
    /* $ORIGIN is the directory of the file itself, not of a link to it. */
    char path[PATH_MAX];
    int ends[2], status;
    pid_t child;
    if (!realpath(program, path) || pipe2(ends, O_CLOEXEC) != 0)
        return false;
    signal(SIGCHLD, SIG_DFL);
    bool started = start_loader(path, ends[1], &child);
    close(ends[1]);
    visit_lines(ends[0], visit, context);
    return started && waitpid(child, &status, 0) == child && status == 0;
}
