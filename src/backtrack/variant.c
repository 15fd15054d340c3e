/* Which compiled kernel runs on this CPU. */
#include "backtrack/kernel.h"

const char *ktour_variant_name(Variant variant)
{
    return variant == VARIANT_AVX512 ? "avx512" : variant == VARIANT_AVX2 ? "avx2" : "portable";
}

uint32_t ktour_words_for(const Bitboards *graph)
{
    if (any(graph->crowded))
        return 4;
    return graph->size <= 64 ? 1 : graph->size <= 128 ? 2 : 4;
}

bool ktour_kernel_shares_memo(Variant variant, uint32_t words)
{
#ifdef HAVE_AVX2_VARIANT
    if (!__builtin_cpu_is("intel") && !__builtin_cpu_is("amd"))
        return false;
#endif
    return variant >= VARIANT_AVX2 && words == 1;
}

Kernel *ktour_kernel(Variant variant, uint32_t words)
{
    static Kernel *const kernels[][3] = {
        {ktour_portable_kernel_1, ktour_portable_kernel_2, ktour_portable_kernel_4},
#ifdef HAVE_AVX2_VARIANT
        {ktour_avx2_kernel_1, ktour_avx2_kernel_2, ktour_avx2_kernel_4},
#endif
    };
    return kernels[variant >= VARIANT_AVX2][words / 2];
}
