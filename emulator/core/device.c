/* The devices: which are visible, what identifies them, and how much of their memory is in use. */
#include "core.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct device devices[MAX_DEVICES];
int device_count;

/* OPENCUDART_EMULATE is unset when a program loads the emulator directly. */
static int get_configured_device_count(void)
{
    return options_get()->is_set.emulate ? options.emulate : OPTION_DEFAULT_DEVICE_COUNT;
}

/* The first byte differs, so that a short prefix names a device. */
CUuuid device_get_uuid(int physical_index)
{
    CUuuid uuid = {{(char)physical_index}};
    memcpy(uuid.bytes + 1, "opencudart-emu", 15);
    return uuid;
}

static bool has_uuid_prefix(int physical_index, const char *prefix, size_t length)
{
    const CUuuid uuid = device_get_uuid(physical_index);
    char text[48] = "GPU", *end = text + 3;
    for (size_t i = 0; i < sizeof uuid.bytes; i++) {
        const bool starts_group = i == 0 || (i >= 4 && i <= 10 && i % 2 == 0);
        end += sprintf(end, "%s%02x", starts_group ? "-" : "", (unsigned char)uuid.bytes[i]);
    }
    return strncmp(text, prefix, length) == 0;
}

/* Returns the physical index that an item of CUDA_VISIBLE_DEVICES names, or -1. */
static int parse_visible_device(const char *item, size_t length)
{
    char *rest;
    const long number = strtol(item, &rest, 10);
    int found = -1, matches = 0;
    for (int physical_index = 0; physical_index < get_configured_device_count(); physical_index++)
        if (rest > item ? physical_index == number
                        : length > 4 && has_uuid_prefix(physical_index, item, length)) {
            found = physical_index;
            matches++;
        }
    return matches == 1 ? found : -1;
}

/* The list ends at its first item that names no device. */
static CUresult parse_visible_devices(const char *list)
{
    for (uint64_t seen = 0;; list++) {
        const size_t length = strcspn(list, ",");
        const int physical_index = parse_visible_device(list, length);
        if (physical_index < 0)
            return CUDA_SUCCESS;
        REQUIRE(!(seen & device_bit(physical_index)), CUDA_ERROR_INVALID_DEVICE);
        seen |= device_bit(physical_index);
        devices[device_count++].physical_index = physical_index;
        list += length;
        if (!*list)
            return CUDA_SUCCESS;
    }
}

CUresult devices_initialize(void)
{
    const char *visible = secure_getenv("CUDA_VISIBLE_DEVICES");
    device_count = 0;
    if (visible)
        TRY(parse_visible_devices(visible));
    else
        for (; device_count < get_configured_device_count(); device_count++)
            devices[device_count].physical_index = device_count;
    return UNLESS(device_count, CUDA_ERROR_NO_DEVICE);
}

CUresult device_check(CUdevice device)
{
    return UNLESS(device >= 0 && device < device_count, CUDA_ERROR_INVALID_DEVICE);
}

CUresult device_get_name(char *name, int size)
{
    VALID(name && size > 0);
    snprintf(name, (size_t)size, "opencudart emulator");
    return CUDA_SUCCESS;
}

CUresult device_get_bus_id(char *text, int size, CUdevice device)
{
    VALID(text && size > 0);
    TRY(device_check(device));
    VALID(snprintf(text, (size_t)size, "0000:%02X:00.0", devices[device].physical_index + 1) <
          size);
    return CUDA_SUCCESS;
}

/* Takes domain:bus:device.function, where the domain or the function may be left out. */
CUresult device_find_by_bus_id(CUdevice *out, const char *text)
{
    unsigned domain = 0, bus, unit, function = 0;
    VALID(out && text);
    if (sscanf(text, "%8x:%8x:%8x.%8x", &domain, &bus, &unit, &function) < 3) {
        domain = 0;
        VALID(sscanf(text, "%8x:%8x.%8x", &bus, &unit, &function) == 3);
    }
    for (CUdevice device = 0; device < device_count; device++)
        if (bus == (unsigned)devices[device].physical_index + 1 && !domain && !unit && !function)
            return PUT(out, device);
    return CUDA_ERROR_INVALID_DEVICE;
}

CUresult device_charge(CUdevice device, size_t size)
{
    ALLOCATED(size <= options_get()->emulate_memory - devices[device].used);
    devices[device].used += size;
    return CUDA_SUCCESS;
}
