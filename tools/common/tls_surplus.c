#include "tls_surplus.h"

#include "environment.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define SETTING "glibc.rtld.optional_static_tls="
#define DEFAULT_SURPLUS_BYTES 512
/* Enough for libc, libstdc++ and our runtime, so that most programs start without a restart. */
#define HEADROOM_BYTES 1536

size_t tls_surplus_get_capacity(void)
{
    size_t surplus_bytes = DEFAULT_SURPLUS_BYTES;
    /* The last setting counts. */
    for (const char *rest = getenv(TUNABLES_VARIABLE); rest && (rest = strstr(rest, SETTING));) {
        rest += strlen(SETTING);
        surplus_bytes = strtoul(rest, NULL, 0);
    }
    return surplus_bytes > DEFAULT_SURPLUS_BYTES ? surplus_bytes - DEFAULT_SURPLUS_BYTES : 0;
}

bool tls_surplus_reserve(size_t bytes)
{
    char setting[sizeof SETTING + 20];
    snprintf(setting, sizeof setting, SETTING "%zu",
             DEFAULT_SURPLUS_BYTES + bytes + HEADROOM_BYTES);
    return tls_surplus_get_capacity() >= bytes + HEADROOM_BYTES ||
           environment_append(TUNABLES_VARIABLE, setting);
}
