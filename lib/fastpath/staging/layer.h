/* The dispatch table's entries for staged copies. */
#pragma once

void staging_install(void);
