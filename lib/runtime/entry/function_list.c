#include "runtime/entry/function_list.h"

#include "runtime/entry/rows.h"

#define FUNCTION(type, name, ...) #type " " #name "\0"
#define PROCEDURE(name, ...) "void " #name "\0"

#undef OPENCUDART_MAJOR
#define OPENCUDART_MAJOR 13

__extension__ static const char declarations[] =
#include "runtime/entry/cuda12.def"
#include "runtime/entry/entries.def"
    ;

const struct function_list runtime_function_list = {.status_type = "cudaError_t",
                                                    .declarations = declarations};
