/* Library file names: what they imply, and where the installed libraries are. */
#pragma once

#include <stdbool.h>

#define OLDEST_MAJOR 12
#define NEWEST_MAJOR 13
#define MAJOR_COUNT (NEWEST_MAJOR - OLDEST_MAJOR + 1)

/* Relative to the package's library directory. */
#define AUDIT_MODULE "audit.so"
#define PRELOAD_MODULE "preload.so"
#define INTERPOSER_LIBRARY "interposer.so"
#define EMULATOR_LIBRARY "emulator/libcuda.so.1"

/* Whether path names a libcudart or a libcuda, with or without a Python wheel's hash. */
bool name_is_runtime(const char *path);
bool name_is_driver(const char *path);

/* Whether path names one of NVIDIA's own libraries, such as cuBLAS. */
bool name_is_nvidia_library(const char *path);

/* Whether path names the program that starts Valgrind's tools. */
bool name_is_valgrind(const char *path);

/* Returns the number after ".so.", or 0. */
int name_get_major(const char *path);

/* Returns 12040 for a name that ends in ".so.12.4.127", and 0 if it has no minor version. */
int name_get_release(const char *path);

bool major_is_supported(int major);

/* Writes the path of our runtime in directory to path, which has PATH_MAX bytes. */
void name_format_runtime_path(char *path, const char *directory, int major);
