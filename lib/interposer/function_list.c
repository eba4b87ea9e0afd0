#include "interposer/function_list.h"

#include "interposer/rows.h"

__extension__ static const char declarations[] =
#define CALL(symbol, ...) "CUresult " #symbol "\0"
#include "interposer/calls/all.def"
    ;

const struct function_list driver_function_list = {
    .is_driver_api = true, .status_type = "CUresult", .declarations = declarations};
