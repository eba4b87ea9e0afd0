#include "release.h"

#include "common/names.h"
#include "object.h"
#include "util/launcher_sections.h"

#include <sys/param.h>

static struct {
    int oldest, newest;
} ranges[MAJOR_COUNT];

void release_record(int release)
{
    const int index = release / 1000 - OLDEST_MAJOR;
    ranges[index].oldest = ranges[index].oldest ? MIN(ranges[index].oldest, release) : release;
    ranges[index].newest = MAX(ranges[index].newest, release);
}

void release_publish(const struct link_map *runtime, int major)
{
    const int index = major - OLDEST_MAJOR;
    struct release_range *published =
        runtime && ranges[index].oldest ? object_find_section(runtime, RELEASE_SECTION) : NULL;
    if (!published)
        return;
    published->newest = ranges[index].newest;
    published->oldest = ranges[index].oldest;
}
