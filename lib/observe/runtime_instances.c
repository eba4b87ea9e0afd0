/* The libraries export only what NVIDIA's do, so an ELF note locates each copy's published_ops. */
#include "observe/runtime_instances.h"

#include <dlfcn.h>
#include <link.h>
#include <stdint.h>
#include <string.h>

/* Increment this when observer_ops, struct driver or a struct in event/ changes between releases.
 * Copies that differ in it do not share observers. */
#define NOTE_TYPE 2
#define STRINGIFY(value) #value
#define EXPAND_TO_STRING(value) STRINGIFY(value)

static const struct {
    ElfW(Nhdr) header;
    char name[12];
} note_prefix = {{sizeof "opencudart", sizeof(int32_t), NOTE_TYPE}, "opencudart"};

/* The note contains the offset of this variable. */
__attribute__((used)) _Atomic(const struct observer_ops *) published_ops;

/* clang-format off */
__asm__(".pushsection .note.opencudart, \"a\", %note\n"
        ".balign 4\n"
        ".long 11, 4, " EXPAND_TO_STRING(NOTE_TYPE) "\n"
        ".asciz \"opencudart\"\n"
        ".balign 4\n"
        ".long published_ops - .\n"
        ".popsection");
/* clang-format on */

static const struct observer_ops *read_note(const char *notes, size_t size)
{
    int32_t offset;
    const char *note = memmem(notes, size, &note_prefix, sizeof note_prefix);
    if (!note)
        return NULL;
    memcpy(&offset, note + sizeof note_prefix, sizeof offset);
    const uintptr_t address = (uintptr_t)note + sizeof note_prefix + (uintptr_t)offset;
    return *(_Atomic(const struct observer_ops *) const *)address;
}

static int find_published_ops(struct dl_phdr_info *object, size_t size, void *data)
{
    (void)size;
    for (size_t i = 0; i < object->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &object->dlpi_phdr[i];
        const char *start = (const char *)(object->dlpi_addr + segment->p_vaddr);
        const struct observer_ops *ops =
            segment->p_type == PT_NOTE ? read_note(start, segment->p_memsz) : NULL;
        if (ops) {
            *(const struct observer_ops **)data = ops;
            return 1;
        }
    }
    return 0;
}

/* dl_iterate_phdr holds a recursive lock around its callback, which makes the election atomic. */
static int elect_under_lock(struct dl_phdr_info *object, size_t size, void *data)
{
    (void)object, (void)size;
    if (!dl_iterate_phdr(find_published_ops, data))
        published_ops = *(const struct observer_ops **)data;
    return 1;
}

/* The reports at exit read this copy's signatures and run its code. */
static void prevent_unloading(void)
{
    Dl_info info;
    struct link_map *object;
    if (dladdr1(&note_prefix, &info, (void **)&object, RTLD_DL_LINKMAP) && *object->l_name)
        dlopen(object->l_name, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE);
}

const struct observer_ops *runtime_instances_elect(const struct observer_ops *own_ops)
{
    const struct observer_ops *elected = own_ops;
    prevent_unloading();
    dl_iterate_phdr(elect_under_lock, &elected);
    return elected;
}
