#include "../arithmetic/floating_point.h"

#include <fenv.h>

/* fesetround also sets the x87 control word, which takes longer than most handlers. */
static void set_host_mode(int mode)
{
#ifdef __x86_64__
    _MM_SET_ROUNDING_MODE((unsigned)mode << 3);
#else
    fesetround(mode);
#endif
    __asm__ volatile("" ::: "memory"); /* in case link-time optimization inlines this */
}

void simt_set_rounding_mode(const struct simt_form *form)
{
    if (form->modifiers >> SIMT_RZ & 1)
        set_host_mode(FE_TOWARDZERO);
    else
        set_host_mode(form->modifiers >> SIMT_RM & 1 ? FE_DOWNWARD : FE_UPWARD);
}

void simt_reset_rounding_mode(void)
{
    set_host_mode(FE_TONEAREST);
}
