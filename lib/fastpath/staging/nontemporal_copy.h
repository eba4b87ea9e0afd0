/* Copies that bypass the cores' private caches, which the GPU is slow to snoop. */
#pragma once

#include <stddef.h>

/* Writes to memory. */
void nontemporal_copy(char *dst, const char *src, size_t size);

/* Writes half of the bytes to the shared cache, which costs each core 10% more time and saves a
 * third of the memory traffic. Requires cpu_has_cldemote. */
void nontemporal_copy_demoting(char *dst, const char *src, size_t size);

/* Must follow the copies, before another thread or the GPU is notified. */
void nontemporal_fence(void);
