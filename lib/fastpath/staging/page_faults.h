/* Page faults on the program's memory. Under the driver only the calling thread takes them. */
#pragma once

#include "fastpath/staging/region.h"

/* Whether workers must probe memory before they access it: the program handles SIGSEGV or SIGBUS,
 * or uses protection keys, or is being debugged. Otherwise a signal ends the process on any thread,
 * and probing, which costs about as much as copying, is skipped. */
bool page_faults_need_probe(void);

/* Maps the rows' pages for the calling thread, with no signal. Returns false if an access might
 * raise one, and always before Linux 5.14. */
bool page_faults_probe(struct host_rows rows, bool is_write);

/* Reads the host's first and last byte, so that an overrun crashes the calling thread. */
void page_faults_touch_ends(const struct region *region);

/* The calling thread's minor faults so far. systemd's default filter forbids mincore. */
long page_faults_get_count(void);
