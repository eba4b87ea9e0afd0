/* Generates one kernel for each form: load the sources, run the form, store the results. */
#include "instructions.h"

#include <string.h>

static const char prologue[] = "(.param .u64 operand_table, .param .u64 result_table)\n"
                               "{\n"
                               ".reg .b32 thread, block, index, word;\n"
                               ".reg .b64 input, output, offset, value;\n"
                               "mov.u32 thread, %tid.x;\n"
                               "mov.u32 block, %ctaid.x;\n"
                               "mad.lo.u32 index, block, 256, thread;\n"
                               "mul.wide.u32 offset, index, 8;\n"
                               "ld.param.u64 input, [operand_table];\n"
                               "ld.param.u64 output, [result_table];\n"
                               "add.u64 input, input, offset;\n"
                               "add.u64 output, output, offset;\n";
_Static_assert(BLOCK_THREAD_COUNT == 256, "the PTX text has the block size");

static const char tile_prologue[] = ".shared .align 128 .b8 tiles[8192];\n"
                                    ".reg .b32 tile, slice;\n"
                                    "mov.u32 slice, tiles;\n"
                                    "and.b32 tile, thread, 224;\n"
                                    "mad.lo.u32 tile, tile, 32, slice;\n"
                                    "mad.lo.u32 slice, thread, 32, slice;\n";

static void declare_register(FILE *output, const char *name, unsigned index,
                             const struct operand_type *type)
{
    if (type->distribution == PREDICATES)
        fprintf(output, ".reg .pred %%%s%u;\n", name, index);
    else
        fprintf(output, ".reg .b%u %%%s%u;\n", type->register_bits, name, index);
}

static void load_source(FILE *output, unsigned index, const struct operand_type *type)
{
    size_t offset = operands_get_column_index(type, index) * sizeof(column);
    declare_register(output, "source", index, type);
    if (type->distribution == PREDICATES)
        fprintf(output, "ld.global.b32 word, [input+%zu];\nsetp.ne.b32 %%source%u, word, 0;\n",
                offset, index);
    else
        fprintf(output, "ld.global.b%u %%source%u, [input+%zu];\n", type->register_bits, index,
                offset);
}

static void store_result(FILE *output, unsigned index, const struct operand_type *type)
{
    if (type->distribution == PREDICATES)
        fprintf(output, "selp.b64 value, 1, 0, %%result%u;\n", index);
    else
        fprintf(output, "cvt.u64.u%u value, %%result%u;\n", type->register_bits, index);
    fprintf(output, "st.global.b64 [output+%zu], value;\n", index * sizeof(column));
}

static void write_kernel(FILE *output, const struct form *form, size_t index)
{
    fprintf(output, ".visible .entry form_%zu%s", index, prologue);
    if (strstr(form->text, "slice"))
        fputs(tile_prologue, output);
    for (unsigned i = 0; i < form->source_count; i++)
        load_source(output, i, form->sources[i]);
    for (unsigned i = 0; i < form->result_count; i++)
        declare_register(output, "result", i, form->results[i]);
    fprintf(output, "%s;\n", form->instructions);
    for (unsigned i = 0; i < form->result_count; i++)
        store_result(output, i, form->results[i]);
    fputs("ret;\n}\n", output);
}

void module_write_ptx(FILE *output, struct form_list list)
{
    fputs(".version 8.8\n.target sm_90\n.address_size 64\n", output);
    for (size_t i = 0; i < list.count; i++)
        write_kernel(output, &list.forms[i], i);
}
