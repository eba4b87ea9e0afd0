/* glibc's surplus of static thread-local storage, which GLIBC_TUNABLES sets. It comes out of every
 * thread's stack, so a process must not get much more than it needs. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#define TUNABLES_VARIABLE "GLIBC_TUNABLES"

/* Returns how many bytes the initial libraries may take without reducing what dlopen has. */
size_t tls_surplus_get_capacity(void);

/* Raises the capacity of programs started from now on to more than `bytes`. */
bool tls_surplus_reserve(size_t bytes);
