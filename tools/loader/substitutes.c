#include "substitutes.h"

#include "common/runtime_identity.h"
#include "interposition.h"
#include "libraries.h"
#include "link_map_edits.h"
#include "object.h"
#include "release.h"
#include "util/options.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* A Toolkit's file is named for its release. A wheel's is not. */
static int get_release(const char *path, struct image image, int major)
{
    char real_path[PATH_MAX];
    const int named_release = realpath(path, real_path) ? name_get_release(real_path) : 0;
    if (image_has_our_runtime(image))
        return 0;
    return named_release / 1000 == major ? named_release : image_get_runtime_release(image, major);
}

/* The search continues past a missing file, to find the release that the loader would have chosen.
 * A linked runtime need not be installed, so it is replaced when the search reaches the default
 * directories. A dlopen that would fail must still fail: programs probe for each major version in
 * turn, and some abort if they find two. */
static char *choose_runtime(const char *path, const struct link_map *requester,
                            unsigned search_flag)
{
    const struct image image = image_open(path);
    const bool exists = image_get_native_header(image);
    const bool is_last_resort =
        search_flag & (LA_SER_ORIG | LA_SER_DEFAULT) && object_needs_library(requester, path);
    const int major = name_get_major(path) ? name_get_major(path) : image_get_runtime_major(image);
    char *runtime = major_is_supported(major) ? libraries_get_runtime(major) : NULL;
    if (runtime && (!(exists || is_last_resort) || access(runtime, R_OK) != 0))
        runtime = NULL;
    const int release = runtime && exists ? get_release(path, image, major) : 0;
    image_close(image);
    if (release) {
        release_record(release);
        release_publish(object_find_in_namespace(requester, runtime), major);
    }
    return runtime;
}

/* With no workers and no observer, the interposer would only forward. */
static char *choose_driver(const char *path)
{
    const char *driver = options.emulate ? libraries.emulator : path;
    const bool is_requested = options.emulate || options.runtime == RUNTIME_NVIDIA;
    if (((options.threads && is_requested) || options_has_observer()) &&
        interposition_accepts_driver(driver))
        return libraries.interposer;
    return options.emulate ? libraries.emulator : NULL;
}

/* A bare name is left until the search offers a path for it. Only then can we test whether it
 * exists, and only then does the loader keep it as an alias, which symbol versions refer to. */
char *substitute_choose(const char *path, const struct link_map *requester, unsigned search_flag)
{
    char expanded[PATH_MAX];
    if (!strchr(path, '/'))
        return interposition_is_active() && strcmp(path, "libcuda.so.1") == 0 ? libraries.interposer
                                                                              : NULL;
    if (!name_is_driver(path) && !(name_is_runtime(path) && options.runtime == RUNTIME_OPENCUDART))
        return NULL;
    object_expand_origin(requester, path, expanded);
    return name_is_driver(path) ? choose_driver(expanded)
                                : choose_runtime(expanded, requester, search_flag);
}

void substitute_configure(struct link_map *object, char *path)
{
    link_map_set_name(object, path);
    if (path == libraries.interposer)
        interposition_configure_interposer(object);
    else if (name_is_runtime(path))
        release_publish(object, name_get_major(path));
}

/* An added runtime must not make a program's probe for libcudart succeed, and a request for
 * libcuda.so.1 must not reach the driver behind the interposer. */
void substitute_configure_dependency(struct link_map *object)
{
    link_map_set_soname(object, "");
    if (name_is_driver(object->l_name))
        interposition_configure_driver(object);
}
