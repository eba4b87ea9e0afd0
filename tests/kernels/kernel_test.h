/* For the tests that load PTX text with the driver API and check the emulator's messages. */
#pragma once

#include "ptx_module.h"
#include "suite.h"

#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

static inline void capture_stderr(void)
{
    ASSERT_TRUE(dup2(memfd_create("stderr", 0), STDERR_FILENO) == STDERR_FILENO);
}

static inline const char *read_stderr(void)
{
    static char text[4096];
    const ssize_t size = pread(STDERR_FILENO, text, sizeof text - 1, 0);
    text[size > 0 ? size : 0] = '\0';
    return text;
}

#define ASSERT_STDERR_CONTAINS(expected) \
    ck_assert_msg(strstr(read_stderr(), expected), "no \"%s\" in \"%s\"", expected, read_stderr())
