/* Chooses among the builds for the host's instruction sets. */
#include "../code.h"

extern const struct simt_isa simt_isa_baseline, simt_isa_avx2, simt_isa_avx512;

#ifdef __x86_64__
/* glibc's view of the CPU honors GLIBC_TUNABLES, with which tests select each build. */
#include <sys/platform/x86.h>

const struct simt_isa *simt_get_isa(void)
{
    if (!(CPU_FEATURE_ACTIVE(AVX2) && CPU_FEATURE_ACTIVE(FMA) && CPU_FEATURE_ACTIVE(F16C) &&
          CPU_FEATURE_ACTIVE(BMI1) && CPU_FEATURE_ACTIVE(BMI2) && CPU_FEATURE_ACTIVE(LZCNT) &&
          CPU_FEATURE_ACTIVE(MOVBE)))
        return &simt_isa_baseline;
    const bool has_avx512 = CPU_FEATURE_ACTIVE(AVX512F) && CPU_FEATURE_ACTIVE(AVX512BW) &&
                            CPU_FEATURE_ACTIVE(AVX512CD) && CPU_FEATURE_ACTIVE(AVX512DQ) &&
                            CPU_FEATURE_ACTIVE(AVX512VL);
    return has_avx512 ? &simt_isa_avx512 : &simt_isa_avx2;
}
#else
const struct simt_isa *simt_get_isa(void)
{
    return &simt_isa_baseline;
}
#endif
