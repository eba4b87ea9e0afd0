/* "opencudart info": the options, the driver and the devices, as our own library sees them. */
#include "commands.h"
#include "common/names.h"
#include "installation.h"
#include "report.h"
#include "settings.h"
#include "util/options.h"

#include <cuda_runtime_api.h>
#include <dlfcn.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>

#define LOOK_UP(function, symbol) (__extension__(__typeof__(function) *) dlsym(runtime, symbol))
#define CALL(function, ...) LOOK_UP(function, #function)(__VA_ARGS__)

#define OR_EMULATE ", or use --emulate to run without a GPU"

static void *runtime;
static int major;

static const struct attribute {
    const char *name;
    enum cudaDeviceAttr attribute;
} attributes[] = {
#define ATTRIBUTE(name, suffix) {#name, cudaDevAttr##suffix},
#include "attributes.def"
};

struct diagnosis {
    const char *status;
    const char *advice;
};

static struct diagnosis diagnose(cudaError_t error, int version)
{
    if (error == cudaErrorInsufficientDriver && !version)
        return (struct diagnosis){"no driver",
                                  "no libcuda.so.1 could be loaded: install NVIDIA's "
                                  "driver (in a container, pass the GPU in)" OR_EMULATE};
    if (error == cudaErrorInsufficientDriver)
        return (struct diagnosis){"driver too old",
                                  "update NVIDIA's driver: CUDA 12 programs need release 525 or "
                                  "later, and CUDA 13 programs 580" OR_EMULATE};
    if (error == cudaErrorStubLibrary)
        return (struct diagnosis){
            "no driver", "this is the Toolkit's stub, which is only for linking: take its "
                         "directory off the library path and install NVIDIA's driver" OR_EMULATE};
    if (error == cudaErrorNoDevice)
        return (struct diagnosis){"no device", "check CUDA_VISIBLE_DEVICES, and that nvidia-smi "
                                               "lists a GPU" OR_EMULATE};
    if (error)
        return (struct diagnosis){"driver error", CALL(cudaGetErrorString, error)};
    if (major < NEWEST_MAJOR)
        return (struct diagnosis){"ok", "this driver runs CUDA 12 programs, but is too old for "
                                        "CUDA 13 programs, which need release 580 or later"};
    return (struct diagnosis){"ok", NULL};
}

static void report_version(const char *name, int before_point, int after_point)
{
    char text[32];
    snprintf(text, sizeof text, "%d.%d", before_point, after_point);
    report_text(name, text);
}

static void report_path(void *library)
{
    struct link_map *object;
    if (!library || dlinfo(library, RTLD_DI_LINKMAP, &object) != 0)
        return;
    char *path = realpath(object->l_name, NULL);
    report_text("path", path ? path : object->l_name);
    free(path);
}

static void report_runtime(void)
{
    report_open_group("runtime");
    report_number("major", major);
    report_path(runtime);
    report_close();
}

static void report_driver(cudaError_t error, int version)
{
    const struct diagnosis diagnosis = diagnose(error, version);
    const char *name = options.driver && !options.emulate ? options.driver : "libcuda.so.1";
    report_open_group("driver");
    report_text("status", diagnosis.status);
    if (diagnosis.advice)
        report_text("advice", diagnosis.advice);
    if (version)
        report_version("cuda_version", version / 1000, version % 1000 / 10);
    report_path(dlopen(name, RTLD_LAZY | RTLD_NOLOAD));
    report_close();
}

static void report_uuid(const cudaUUID_t *uuid)
{
    char text[48] = "GPU", *end = text + 3;
    for (size_t i = 0; i < sizeof uuid->bytes; i++) {
        bool dash = i == 0 || i == 4 || i == 6 || i == 8 || i == 10;
        end += sprintf(end, "%s%02x", dash ? "-" : "", (unsigned char)uuid->bytes[i]);
    }
    report_text("uuid", text);
}

/* CUDA 12's struct is longer, but starts as 13's does. */
static void report_properties(int device)
{
    struct cudaDeviceProp properties[2];
    const char *symbol = major == 12 ? "cudaGetDeviceProperties_v2" : "cudaGetDeviceProperties";
    cudaError_t error = LOOK_UP(cudaGetDeviceProperties, symbol)(properties, device);
    if (error) {
        report_text("error", CALL(cudaGetErrorString, error));
        return;
    }
    report_text("name", properties->name);
    report_uuid(&properties->uuid);
    report_number("memory_bytes", (long long)properties->totalGlobalMem);
}

static void report_device(int device)
{
    char bus[32];
    int value, minor;
    report_open_group(NULL);
    report_properties(device);
    if (!CALL(cudaDeviceGetPCIBusId, bus, sizeof bus, device))
        report_text("pci_bus_id", bus);
    if (!CALL(cudaDeviceGetAttribute, &value, cudaDevAttrComputeCapabilityMajor, device) &&
        !CALL(cudaDeviceGetAttribute, &minor, cudaDevAttrComputeCapabilityMinor, device))
        report_version("compute_capability", value, minor);
    for (size_t i = 0; i < sizeof attributes / sizeof *attributes; i++)
        if (!CALL(cudaDeviceGetAttribute, &value, attributes[i].attribute, device))
            report_number(attributes[i].name, value);
    report_close();
}

static void report_variable(const char *variable)
{
    const char *value = getenv(variable);
    if (value)
        report_text(variable, value);
}

static void report_options(void)
{
    report_open_group("options");
    for (enum flag_index index = 0; index < FLAG_COUNT; index++)
        report_variable(flag_get(index)->variable);
    report_variable("CUDA_VISIBLE_DEVICES");
    report_close();
}

/* Opens the newest runtime that the driver can serve, or else the newest. */
static bool open_runtime(int *driver_version)
{
    major = NEWEST_MAJOR;
    if (!(runtime = installation_open_runtime(major)))
        return false;
    CALL(cudaDriverGetVersion, driver_version);
    if (*driver_version / 1000 < major && major_is_supported(*driver_version / 1000))
        runtime = installation_open_runtime(major = *driver_version / 1000);
    return runtime;
}

static int report_machine(void)
{
    int version = 0, count = 0;
    if (!open_runtime(&version))
        return EXIT_LAUNCHER_ERROR;
    cudaError_t error = CALL(cudaGetDeviceCount, &count);
    report_runtime();
    report_driver(error, version);
    report_open_list("devices");
    for (int device = 0; !error && device < count; device++)
        report_device(device);
    report_close();
    return error ? EXIT_FAILURE : EXIT_SUCCESS;
}

int command_info(const struct arguments *arguments)
{
    if (!settings_apply(arguments) || !installation_get_directory())
        return EXIT_LAUNCHER_ERROR;
    report_begin(arguments->json);
    report_text("opencudart", PACKAGE_VERSION);
    report_options();
    int status = report_machine();
    report_close();
    return status;
}
