/* Finds a function in any loaded object, RTLD_LOCAL ones included, without dlopen. In an exit
 * handler that follows the destructors, even dlopen with RTLD_NOLOAD runs constructors again, and
 * under LD_AUDIT glibc 2.36 also clears libc's thread-local storage. */
#pragma once

/* Returns null if no object that has a GNU hash table defines a function of this name. */
void *loaded_symbol_find(const char *name);
