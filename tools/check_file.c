#include "check_file.h"

#include "common/names.h"
#include "common/redirect_plan.h"
#include "common/runtime_identity.h"
#include "installation.h"
#include "report.h"

#include <dlfcn.h>

static void report_symbols(const char *path, const struct binary *binary, int major,
                           struct findings *findings)
{
    void *runtime = installation_open_runtime(major);
    size_t needed_count = 0, missing_count = 0;
    for (size_t index = 0; runtime && index < binary->import_count; index++) {
        const struct import *import = &binary->imports[index];
        if (!import->name || import->major != major)
            continue;
        needed_count++;
        if (!dlsym(runtime, import->name)) {
            missing_count++;
            print_line("%s: needs %s, which opencudart lacks: update opencudart", path,
                       import->name);
        }
    }
    if (runtime)
        print_line("%s: dynamic runtime, CUDA %d; substituted, and opencudart has %zu of the %zu "
                   "symbols that it needs",
                   path, major, needed_count - missing_count, needed_count);
    findings->has_obstacle |= missing_count > 0;
    findings->is_incomplete |= !runtime;
}

static void report_dynamic_runtime(const char *path, const struct binary *binary,
                                   struct findings *findings)
{
    for (size_t index = 0; index < binary->import_count && !binary->imports[index].name; index++) {
        const int major = binary->imports[index].major;
        if (major_is_supported(major)) {
            report_symbols(path, binary, major, findings);
            continue;
        }
        print_line("%s: dynamic runtime, CUDA %d; opencudart supports only CUDA %d and %d", path,
                   major, OLDEST_MAJOR, NEWEST_MAJOR);
        findings->has_obstacle = true;
    }
}

static void report_static_runtime(const char *path, struct image image, struct findings *findings)
{
    if (!installation_get_directory()) {
        findings->is_incomplete = true;
        return;
    }
    struct redirect_plan plan;
    if (redirect_plan_create(&plan, image, false, installation_get_directory())) {
        print_line("%s: static runtime, CUDA %d.%d; redirected to opencudart", path, plan.major,
                   plan.release % 1000 / 10);
    } else {
        print_line("%s: static runtime, CUDA %s; not redirected, because %s", path,
                   plan.major == 13 ? "13"
                   : plan.major     ? "12"
                                    : "before 12",
                   plan.obstacle);
        print_line("  The interposer gives it the fast paths, but it cannot run under --emulate.");
        print_line("  To have it replaced, %s.", redirect_plan_get_advice(&plan));
        findings->has_obstacle = true;
    }
    redirect_plan_free(&plan);
}

/* Returns false if image contains no runtime. */
static bool report_contained_runtime(const char *path, struct image image,
                                     const struct binary *binary, struct findings *findings)
{
    const elf_header *header = image_get_native_header(image);
    const bool has_nvidia_runtime = image_has_nvidia_runtime(image);
    if (image_has_our_runtime(image)) {
        print_line("%s: static runtime, CUDA %d; it is opencudart's", path,
                   image_get_runtime_major(image));
    } else if (!has_nvidia_runtime) {
        return false;
    } else if (name_is_nvidia_library(path)) {
        print_line(
            "%s: NVIDIA's library; its private runtime works beside opencudart on a GPU, but "
            "not under --emulate",
            path);
    } else if (!binary->has_loader && (header->e_type == ET_EXEC || !binary->has_dependencies)) {
        print_line("%s: static runtime; not redirected in this program, " NO_LOADER_REASON, path);
        findings->has_obstacle = true;
    } else {
        report_static_runtime(path, image, findings);
    }
    return true;
}

void check_file_report(const char *path, struct image image, const struct binary *binary,
                       struct findings *findings)
{
    report_dynamic_runtime(path, binary, findings);
    const bool contains_runtime = report_contained_runtime(path, image, binary, findings);
    if (binary->links_driver)
        print_line("%s: driver API; the interposer sees its calls", path);
    findings->uses_cuda |= binary->import_count || contains_runtime || binary->links_driver;
}
