/* Which compiled kernel runs on this CPU. */
#ifndef KTOUR_BACKTRACK_VARIANT_H
#define KTOUR_BACKTRACK_VARIANT_H

#include "backtrack/kernel.h"
#include "base/cpu.h"

const char *ktour_variant_name(Variant variant);

/* 1, 2 or 4. */
uint32_t ktour_words_for(const Bitboards *graph);

/* Whether threads that run this kernel may use one memo. */
bool ktour_kernel_shares_memo(Variant variant, uint32_t words);

Kernel *ktour_kernel(Variant variant, uint32_t words);

#endif
