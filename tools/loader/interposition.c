#include "interposition.h"

#include "libraries.h"
#include "link_map_edits.h"
#include "object.h"
#include "util/launcher_sections.h"

#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

/* One driver file for the process. Any other is what a forwarding driver opens, and is left alone.
 */
static struct {
    char path[PATH_MAX];
    /* The same file under a name that only the interposer knows. */
    char private_path[PATH_MAX + 2];
    struct stat status;
    bool is_active;
    /* In the interposer that was mapped last. */
    struct driver_entry_points *entry_points;
} driver;

/* A driver that reaches its own functions through the loader would get our wrappers instead. */
static bool imports_wrapped_function(struct image image, struct symbol_table wrappers,
                                     const char *section_name)
{
    const struct symbol_table symbols = image_get_symbols(image, ".dynsym");
    const struct relocation_table table = image_get_relocations(image, section_name);
    for (size_t index = 0; index < table.count; index++) {
        const size_t symbol_index = ELF64_R_SYM(table.relocations[index].r_info);
        if (symbol_index &&
            symbol_table_find_definition(wrappers, symbol_table_get_name(symbols, symbol_index)))
            return true;
    }
    return false;
}

static bool is_supported_driver(const char *path)
{
    const struct image image = image_open(path), interposer = image_open(libraries.interposer);
    const struct symbol_table exports = image_get_symbols(image, ".dynsym");
    const struct symbol_table wrappers = image_get_symbols(interposer, ".dynsym");
    const bool is_supported = wrappers.count &&
                              symbol_table_find_definition(exports, "cuDriverGetVersion") &&
                              symbol_table_find_definition(exports, "cuGetProcAddress_v2") &&
                              !imports_wrapped_function(image, wrappers, ".rela.plt") &&
                              !imports_wrapped_function(image, wrappers, ".rela.dyn");
    image_close(image);
    image_close(interposer);
    return is_supported;
}

bool interposition_accepts_driver(const char *driver_path)
{
    struct stat status;
    if (stat(driver_path, &status) != 0)
        return false;
    if (driver.is_active)
        return status.st_dev == driver.status.st_dev && status.st_ino == driver.status.st_ino;
    const char *file_name = basename(driver_path);
    driver.status = status;
    snprintf(driver.path, sizeof driver.path, "%s", driver_path);
    snprintf(driver.private_path, sizeof driver.private_path, "%.*s./%s",
             (int)(file_name - driver_path), driver_path, file_name);
    return is_supported_driver(driver_path);
}

bool interposition_is_active(void)
{
    return driver.is_active;
}

/* A program may probe for a newer function with dlsym. The loader skips a symbol whose value is 0.
 */
static void hide_unsupported_wrappers(const struct link_map *interposer, struct image image,
                                      struct symbol_table exports)
{
    const struct symbol_table wrappers = image_get_symbols(image, ".dynsym");
    elf_symbol *symbols = object_find_section(interposer, ".dynsym");
    const elf_segment *segment =
        symbols ? image_find_load_segment(image, (uintptr_t)symbols - interposer->l_addr, 1) : NULL;
    if (!segment || !object_set_writable(segment, symbols, symbols + wrappers.count, true))
        return;
    for (size_t index = 0; index < wrappers.count; index++) {
        const char *name = symbol_table_get_name(wrappers, index);
        if (strncmp(name, "cu", 2) == 0 && !symbol_table_find_definition(exports, name))
            symbols[index].st_value = 0;
    }
    object_set_writable(segment, symbols, symbols + wrappers.count, false);
}

void interposition_configure_interposer(struct link_map *interposer)
{
    const struct image image = image_open(libraries.interposer);
    const struct image driver_image = image_open(driver.path);
    hide_unsupported_wrappers(interposer, image, image_get_symbols(driver_image, ".dynsym"));
    image_close(driver_image);
    image_close(image);
    driver.entry_points = object_find_section(interposer, DRIVER_SECTION);
    /* The interposer precedes the driver, so it now matches a dlopen of what dladdr reports. */
    link_map_set_soname(interposer, driver.path);
    driver.is_active = link_map_replace_last_dependency(interposer, driver.private_path);
}

static void *find_export(const struct link_map *object, struct image image, const char *name)
{
    const elf_symbol *symbol =
        symbol_table_find_definition(image_get_symbols(image, ".dynsym"), name);
    return symbol ? (void *)(object->l_addr + symbol->st_value) : NULL;
}

void interposition_configure_driver(struct link_map *object)
{
    const struct image image = image_open(driver.path);
    if (driver.entry_points)
        *driver.entry_points =
            (struct driver_entry_points){find_export(object, image, "cuDriverGetVersion"),
                                         find_export(object, image, "cuGetProcAddress_v2")};
    image_close(image);
    link_map_set_name(object, driver.path);
}
