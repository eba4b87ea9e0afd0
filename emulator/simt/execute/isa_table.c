/* The entry points of the code for one instruction set of the host. */
#include "../gang.h"

#define FAMILY(name) FAMILY_SYMBOL(SIMT_FOR_ISA(simt_##name##_family))
#define PORTABLE_FAMILY(name) FAMILY_SYMBOL(simt_##name##_family_baseline)

#define FAMILY_SYMBOL(symbol) extern const struct simt_family symbol;
#include "../families.def"
#undef FAMILY_SYMBOL

static const struct simt_family *const families[] = {
#define FAMILY_SYMBOL(symbol) &symbol,
#include "../families.def"
#undef FAMILY_SYMBOL
    NULL};

const struct simt_isa SIMT_FOR_ISA(simt_isa) = {
#define EXECUTOR(name) .name = SIMT_FOR_ISA(simt_execute_##name),
#include "../executors.def"
#undef EXECUTOR
    .run_gang = simt_run_gang, .families = families};
