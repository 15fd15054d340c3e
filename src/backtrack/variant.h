/* Which compiled kernel runs on this CPU. */
#ifndef KTOUR_BACKTRACK_VARIANT_H
#define KTOUR_BACKTRACK_VARIANT_H

#include "backtrack/kernel.h"

typedef enum {
    VARIANT_PORTABLE,
    VARIANT_AVX2 /* with POPCNT, BMI1 and BMI2 */
} Variant;

/* The CPU runs this one, and all before it. */
Variant ktour_best_variant(void);

const char *ktour_variant_name(Variant variant);

/* 1, 2 or 4. */
uint32_t ktour_words_for(const Graph *graph);

/* Whether threads that run this kernel may use one memo. */
bool ktour_kernel_shares_memo(Variant variant, uint32_t words);

Kernel *ktour_kernel(Variant variant, uint32_t words);

#endif
