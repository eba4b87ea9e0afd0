#include "redirect_plan.h"

#include "jump.h"
#include "names.h"
#include "runtime_identity.h"

#include <ctype.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

struct function {
    const char *name;
    elf_address address;
    size_t size;
};

struct function_list {
    struct function *items;
    size_t count;
};

bool redirect_plan_reject(struct redirect_plan *plan, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(plan->obstacle, sizeof plan->obstacle, format, arguments);
    va_end(arguments);
    return false;
}

static bool is_api_name(const char *name)
{
    name += strncmp(name, "__", 2) == 0 ? 2 : 0;
    return strncmp(name, "cuda", 4) == 0 && isupper((unsigned char)name[4]) && !strchr(name, '.');
}

static int compare_names(const void *left, const void *right)
{
    return strcmp(((const struct function *)left)->name, ((const struct function *)right)->name);
}

static int compare_addresses(const void *left, const void *right)
{
    const struct function *first = left, *second = right;
    return (first->address > second->address) - (first->address < second->address);
}

/* Lists the functions that start in [start, end). The list is empty if memory runs out. */
static struct function_list list_functions(struct symbol_table table, elf_address start,
                                           elf_address end)
{
    struct function_list list = {calloc(table.count + 1, sizeof *list.items), 0};
    for (size_t index = 0; list.items && index < table.count; index++) {
        const elf_symbol *symbol = &table.symbols[index];
        if (ELF64_ST_TYPE(symbol->st_info) == STT_FUNC && symbol->st_shndx != SHN_UNDEF &&
            symbol->st_value >= start && symbol->st_value < end)
            list.items[list.count++] = (struct function){symbol_table_get_name(table, index),
                                                         symbol->st_value, symbol->st_size};
    }
    return list;
}

static const struct function *find_export(struct function_list exports, const char *name)
{
    const struct function key = {.name = name};
    return is_api_name(name)
               ? bsearch(&key, exports.items, exports.count, sizeof key, compare_names)
               : NULL;
}

/* Lists, by address, every function from the first to the last that our runtime also exports. The
 * runtime is one section, so a program's own cudaCheckError lies outside that range. */
static struct function_list list_runtime_functions(struct symbol_table table,
                                                   struct function_list exports)
{
    elf_address start = UINT64_MAX, end = 0;
    for (size_t index = 0; index < table.count; index++) {
        const elf_symbol *symbol = &table.symbols[index];
        if (symbol->st_shndx != SHN_UNDEF && ELF64_ST_TYPE(symbol->st_info) == STT_FUNC &&
            find_export(exports, symbol_table_get_name(table, index))) {
            start = MIN(start, symbol->st_value);
            end = MAX(end, symbol->st_value + 1);
        }
    }
    const struct function_list list = list_functions(table, start, end);
    if (list.count)
        qsort(list.items, list.count, sizeof *list.items, compare_addresses);
    return list;
}

/* `strip --discard-all` removes only some symbols. Each removed one leaves a gap in the range. */
static bool is_contiguous(struct function_list list)
{
    elf_address end = list.count ? list.items[0].address : 0;
    for (size_t index = 0; index < list.count; index++) {
        if (list.items[index].address >= end + FUNCTION_ALIGNMENT_BYTES)
            return false;
        end = MAX(end, list.items[index].address + list.items[index].size);
    }
    return list.count > 0;
}

static bool add_function(struct redirect_plan *plan, const struct function *function,
                         struct function_list exports)
{
    const struct function *export = find_export(exports, function->name);
    if (!export)
        return redirect_plan_reject(plan, "opencudart lacks its function %s", function->name);
    /* This one returns null in both runtimes, in 3 bytes of code. */
    if (function->size < NEAR_JUMP_BYTES)
        return strcmp(function->name, "__cudaGetProcAddress") == 0 ||
               redirect_plan_reject(plan, "its %s is shorter than a jump", function->name);
    struct redirection *added = &plan->functions[plan->function_count++];
    *added = (struct redirection){function->address, function->size, export->address};
    if (!plan->largest || added->size > plan->largest->size)
        plan->largest = added;
    return true;
}

static bool add_functions(struct redirect_plan *plan, struct function_list list,
                          struct function_list exports)
{
    plan->functions = calloc(list.count + 1, sizeof *plan->functions);
    if (!plan->functions)
        return redirect_plan_reject(plan, "memory ran out");
    for (size_t index = 0; index < list.count; index++)
        if (is_api_name(list.items[index].name) && !add_function(plan, &list.items[index], exports))
            return false;
    return true;
}

/* Checks that the jumps stay inside their own functions and one executable segment. */
static bool check_layout(struct redirect_plan *plan, struct image object)
{
    size_t far_jump_count = 1;
    if (!plan->largest)
        return redirect_plan_reject(plan, "it defines none of the runtime's functions");
    const struct redirection *first = plan->functions, *last = first + plan->function_count - 1;
    const size_t span_bytes = last->address + last->size - first->address;
    bool is_valid = span_bytes < NEAR_JUMP_RANGE_BYTES && last->size <= span_bytes;
    for (const struct redirection *function = first; function <= last; function++) {
        far_jump_count += function->size < FAR_JUMP_BYTES;
        is_valid &= function == last || function->size <= function[1].address - function->address;
    }
    plan->segment = image_find_load_segment(object, first->address, span_bytes);
    return (is_valid && plan->segment && plan->segment->p_flags & PF_X &&
            far_jump_count * FAR_JUMP_BYTES <= plan->largest->size) ||
           redirect_plan_reject(plan, "the layout of its functions leaves no space for jumps");
}

static bool match_functions(struct redirect_plan *plan, struct symbol_table table, bool is_shared,
                            struct function_list exports)
{
    qsort(exports.items, exports.count, sizeof *exports.items, compare_names);
    const struct function_list list = list_runtime_functions(table, exports);
    plan->is_stripped = !is_shared && !is_contiguous(list);
    const bool is_matched = plan->is_stripped ? redirect_plan_reject(plan, "it is stripped")
                                              : add_functions(plan, list, exports);
    free(list.items);
    return is_matched;
}

bool redirect_plan_create(struct redirect_plan *plan, struct image object, bool is_shared,
                          const char *library_directory)
{
    *plan = (struct redirect_plan){.major = image_get_runtime_major(object)};
    const struct symbol_table table = image_get_symbols(object, is_shared ? ".dynsym" : ".symtab");
    /* A program's own strings may name functions of both major versions. */
    if (symbol_table_find_definition(table, "cudaMemGetDefaultMemPool"))
        plan->major = 13;
    if (!plan->major)
        return redirect_plan_reject(plan, "opencudart supports only CUDA %d and %d", OLDEST_MAJOR,
                                    NEWEST_MAJOR);
    plan->release = image_get_runtime_release(object, plan->major);

    char path[PATH_MAX];
    name_format_runtime_path(path, library_directory, plan->major);
    const struct image runtime = image_open(path);
    const struct function_list exports =
        list_functions(image_get_symbols(runtime, ".dynsym"), 0, UINT64_MAX);
    const bool is_matched = exports.count
                                ? match_functions(plan, table, is_shared, exports)
                                : redirect_plan_reject(plan, "%.100s cannot be read", path);
    free(exports.items);
    image_close(runtime);
    return is_matched && check_layout(plan, object);
}

void redirect_plan_free(struct redirect_plan *plan)
{
    free(plan->functions);
}

const char *redirect_plan_get_advice(const struct redirect_plan *plan)
{
    if (!plan->major)
        return "rebuild it with a supported CUDA Toolkit";
    return plan->is_stripped
               ? "keep its symbol table (`strip --strip-debug` does), or " RELINK_ADVICE
               : RELINK_ADVICE;
}
