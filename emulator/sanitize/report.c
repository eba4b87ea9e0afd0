#include "report.h"

#include "../core/exit_status.h"
#include "../simt/gang.h"
#include "history.h"
#include "support.h"
#include "util/address_table.h"
#include "util/demangle.h"
#include "util/log.h"
#include "util/options.h"

#include <pthread.h>
#include <stdlib.h>

enum { PRINTED_FRAME_COUNT = 3 };

static const struct finding_type {
    const char *title;
    unsigned check;
    enum suppression_type suppression_type;
    const char *current_label, *previous_label; /* NULL to name the kind of access */
} types[] = {
    [FINDING_DATA_RACE] = {"data race", SANITIZE_RACE, SUPPRESSION_RACE, NULL, NULL},
    [FINDING_STREAM_RACE] = {"race between streams", SANITIZE_STREAM, SUPPRESSION_STREAM, NULL,
                             NULL},
    [FINDING_UNINITIALIZED_READ] = {"uninitialized read", SANITIZE_UNINIT, SUPPRESSION_UNINIT, NULL,
                                    NULL},
    [FINDING_SKIPPED_BARRIER] = {"divergent barrier", SANITIZE_RACE, SUPPRESSION_RACE, "reached",
                                 "skipped"},
    [FINDING_DIFFERENT_BARRIERS] = {"divergent barrier", SANITIZE_RACE, SUPPRESSION_RACE, "reached",
                                    "another barrier reached"},
    [FINDING_SKIPPED_COLLECTIVE] = {"wrong warp mask", SANITIZE_RACE, SUPPRESSION_RACE, "reached",
                                    "named in the mask, but skipped"},
    [FINDING_LANE_OUTSIDE_MASK] = {"wrong warp mask", SANITIZE_RACE, SUPPRESSION_RACE,
                                   "not named in the mask, but reached", NULL},
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static struct task_record *get_record(shadow_cell cell)
{
    return history_get_owner(cell_get_tick(cell)).record;
}

/* A copy is identified by the host code that submitted it. */
SHADOW_ACCESS static uint64_t hash_location(shadow_cell cell)
{
    if (!cell)
        return 0;
    const struct source_location *location = cell_get_site(cell)->location;
    uint64_t hash = (uintptr_t)get_record(cell)->stack;
    if (location)
        hash = (uintptr_t)(location->file ? location->file : location->function) ^ location->line
                                                                                       << 40;
    hash = (hash ^ hash >> 31) * UINT64_C(0x9e3779b97f4a7c15);
    return (hash ^ hash >> 29) * UINT64_C(0xbf58476d1ce4e5b9);
}

static bool matches_suppression(const struct finding *finding, const char *name)
{
    return name &&
           suppressions_find(options.suppressions, types[finding->kind].suppression_type, name);
}

static bool is_symbol_suppressed(const struct finding *finding, const char *symbol)
{
    char *name = symbol ? demangle_symbol(symbol) : NULL;
    const bool is_match = matches_suppression(finding, name);
    free(name);
    return is_match;
}

SHADOW_ACCESS static bool is_access_suppressed(const struct finding *finding, shadow_cell cell)
{
    if (!cell || !options.suppressions)
        return false;
    const struct source_location *location = cell_get_site(cell)->location;
    const struct code_location *frames[HOST_STACK_DEPTH];
    for (size_t i = host_stack_symbolize(get_record(cell)->stack, frames); i--;)
        if (matches_suppression(finding, frames[i]->function) ||
            matches_suppression(finding, frames[i]->module))
            return true;
    return is_symbol_suppressed(finding, get_record(cell)->kernel_name) ||
           (location && (matches_suppression(finding, location->file) ||
                         is_symbol_suppressed(finding, location->function)));
}

/* nvcc gives a kernel's host stub the kernel's name, in another mangling if it is static. */
static bool is_kernel_stub(const struct code_location *frame, const char *kernel_name)
{
    char *name = demangle_symbol(kernel_name);
    const bool is_match = name && strcmp(frame->function, name) == 0;
    free(name);
    return is_match;
}

static void print_stack(const char *verb, const struct host_stack *stack, const char *kernel_name)
{
    const struct code_location *frames[HOST_STACK_DEPTH];
    const size_t count = host_stack_symbolize(stack, frames);
    const size_t first = count > 1 && kernel_name && is_kernel_stub(frames[0], kernel_name);
    for (size_t i = first; i < count && i < first + PRINTED_FRAME_COUNT; i++)
        log_message("    %s %.600s (%s+%#zx)", i == first ? verb : "  from", frames[i]->function,
                    frames[i]->module, (size_t)frames[i]->offset);
}

static void append_index(struct strbuf *line, const char *name, uint64_t index,
                         const uint32_t size[3])
{
    strbuf_printf(line, ", %s (%lu,%lu,%lu)", name, index % size[0], index / size[0] % size[1],
                  index / size[0] / size[1]);
}

static void append_symbol(struct strbuf *line, const char *prefix, const char *symbol)
{
    char *name = demangle_symbol(symbol);
    strbuf_printf(line, "%s%.400s", prefix, name ? name : symbol);
    free(name);
}

static void print_location(const struct source_location *location, const char *kernel_name)
{
    struct strbuf line;
    strbuf_init(&line, false);
    if (location->file)
        strbuf_printf(&line, "at %.500s:%lu", location->file, location->line);
    else
        strbuf_printf(&line, "at line %lu of the PTX", location->line);
    if (location->function != kernel_name)
        append_symbol(&line, " in ", location->function);
    log_message("    %s%s", strbuf_get_string(&line),
                location->file ? "" : " (compile with -lineinfo for the source line)");
}

static void append_stream(struct strbuf *line, const struct task_record *record)
{
    if (!record->is_in_stream)
        strbuf_append(line, ", in a graph");
    else if (record->stream_id)
        strbuf_printf(line, ", in stream %lu", record->stream_id);
    else
        strbuf_append(line, ", in the legacy default stream");
}

SHADOW_ACCESS static void print_access(const struct finding *finding, shadow_cell cell,
                                       const char *label, const char *prefix)
{
    static const char *const kinds[] = {"read", "write", "atomic operation", "free"};
    const struct tick_owner owner = history_get_owner(cell_get_tick(cell));
    const struct task_record *record = owner.record;
    const struct site *site = cell_get_site(cell);
    struct strbuf line;
    strbuf_init(&line, false);
    strbuf_printf(&line, "%s%s", label ? "" : prefix, label ? label : kinds[site->kind]);
    if (record->kernel_name) {
        append_symbol(&line, " by kernel ", record->kernel_name);
        append_index(&line, "block", owner.block_index, record->grid_size);
        append_index(&line, "thread", cell_get_thread(cell), record->block_size);
    } else if (record->operation) {
        strbuf_printf(&line, " by a %s", record->operation);
    }
    if (finding->kind == FINDING_STREAM_RACE)
        append_stream(&line, record);
    log_message("  %s", strbuf_get_string(&line));
    if (site->location)
        print_location(site->location, record->kernel_name);
    if (finding->kind == FINDING_STREAM_RACE)
        print_stack("submitted in", record->stack, record->kernel_name);
}

static void print_variable(const char *prefix, const char *symbol, uint64_t offset, uint64_t size)
{
    struct strbuf name;
    strbuf_init(&name, false);
    append_symbol(&name, prefix, symbol);
    log_message("  location: byte %lu of the %s (%lu bytes)", offset, strbuf_get_string(&name),
                size);
}

static void print_shared_location(const struct simt_grid *grid, uint64_t address)
{
    const struct ptx_variable *variables = simt_get_source(grid->launch->program)->variables;
    for (size_t i = 0; i < grid->kernel->shared_variable_count; i++) {
        const struct shared_variable *entry = &grid->kernel->shared_variables[i];
        const struct ptx_variable *variable = &variables[entry->index];
        if (address - entry->address < variable->size) {
            print_variable("shared variable ", variable->name, address - entry->address,
                           variable->size);
            return;
        }
    }
    log_message("  location: byte %lu of dynamic shared memory (%u bytes)",
                address - grid->kernel->dynamic_shared_address, grid->launch->dynamic_shared_bytes);
}

static void print_memory(const struct shadow *shadow, uint64_t address)
{
    const struct sanitizer_allocation *allocation = &shadow->allocation;
    const uint64_t offset = address - allocation->address;
    if (shadow->grid) {
        print_shared_location(shadow->grid, address);
    } else if (allocation->variable_name) {
        print_variable("variable ", allocation->variable_name, offset, allocation->size);
    } else {
        log_message("  location: byte %lu of a %s allocation (%lu bytes at %#lx)", offset,
                    allocation->type_name, allocation->size, allocation->address);
        print_stack("allocated in", shadow->stack, NULL);
    }
}

static void print_finding(const struct finding *finding)
{
    const struct finding_type *type = &types[finding->kind];
    log_message("sanitizer: %s", type->title);
    print_access(finding, finding->current, type->current_label, "");
    if (finding->previous)
        print_access(finding, finding->previous, type->previous_label, "previous ");
    if (finding->shadow)
        print_memory(finding->shadow, finding->shadow->origin + finding->offset);
    exit_status_override(EXIT_STATUS_SANITIZER);
}

void report_finding(const struct finding *finding)
{
    static struct address_table seen;
    if (!(options.sanitize & types[finding->kind].check))
        return;
    const uint64_t hash = hash_location(finding->current) + hash_location(finding->previous);
    const void *key = (const void *)(uintptr_t)((hash << 8 | finding->kind << 4) | 8);
    if (address_table_find(&seen, key))
        return;
    pthread_mutex_lock(&lock);
    if (!address_table_find(&seen, key)) {
        sanitizer_require_memory(address_table_put(&seen, key, &seen) ? key : NULL);
        if (!is_access_suppressed(finding, finding->current) &&
            !is_access_suppressed(finding, finding->previous))
            print_finding(finding);
    }
    pthread_mutex_unlock(&lock);
}
