/* Which compiled variant of a hot loop runs on this CPU. */
#ifndef KTOUR_BASE_CPU_H
#define KTOUR_BASE_CPU_H

typedef enum {
    VARIANT_PORTABLE,
    VARIANT_AVX2,  /* with POPCNT, BMI1 and BMI2 */
    VARIANT_AVX512 /* with BW, VL and VBMI2: Ice Lake, Zen 4 and later */
} Variant;

/* A body that is written once, and compiled again wherever it is used. */
#define FOR_EACH_VARIANT static inline __attribute__((always_inline))

#ifdef HAVE_AVX2_VARIANT
#define AVX2_FUNCTION __attribute__((target("avx2,popcnt,bmi,bmi2")))
#else
#define AVX2_FUNCTION
#endif
#ifdef HAVE_AVX512_VARIANT
#define AVX512_FUNCTION __attribute__((target("avx512bw,avx512vl,avx512vbmi2,popcnt,bmi,bmi2")))
#else
#define AVX512_FUNCTION
#endif

/* The CPU runs this one, and all before it. */
static inline Variant ktour_best_variant(void)
{
#ifdef HAVE_AVX512_VARIANT
    if (__builtin_cpu_supports("avx512vbmi2") && __builtin_cpu_supports("avx512bw") &&
        __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("bmi2"))
        return VARIANT_AVX512;
#endif
#ifdef HAVE_AVX2_VARIANT
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("popcnt") &&
        __builtin_cpu_supports("bmi") && __builtin_cpu_supports("bmi2"))
        return VARIANT_AVX2;
#endif
    return VARIANT_PORTABLE;
}

#endif
