/* ELF sections that each hold one variable, which the launcher's loader modules set before any
 * constructor runs. A section is found without a symbol, so the exports stay NVIDIA's. */
#pragma once

/* In libcudart, a struct release_range: the releases that it replaces, such as 12040. */
#define RELEASE_SECTION "opencudart_release"

struct release_range {
    _Atomic int oldest, newest; /* 0 if unknown */
};

/* In the interposer, a struct driver_entry_points: two functions of the driver behind it. */
#define DRIVER_SECTION "opencudart_driver"

struct driver_entry_points {
    void *get_version;
    void *get_proc_address;
};
