/* Squeezing the zeros out of 32-bit sums, eight at a time. Only for VARIANT_AVX2. */
#include "states/scatter.h"

#ifdef HAVE_AVX2_VARIANT
#include <immintrin.h>

enum {
    WIDTH = 8,
    GROUP = 4 * WIDTH /* of sums that are often all zero */
};

/* For each mask, the numbers of its set bits in order, a byte each. */
#define RANK(mask, bit) __builtin_popcount((mask) & ((1U << (bit)) - 1))
#define PLACED(mask, bit) ((uint64_t)((mask) >> (bit)&1U) * (bit) << 8 * RANK(mask, bit))
#define LANES_1(m)                                                                                 \
    (PLACED(m, 1) | PLACED(m, 2) | PLACED(m, 3) | PLACED(m, 4) | PLACED(m, 5) | PLACED(m, 6) |     \
     PLACED(m, 7))
#define LANES_4(m) LANES_1(m), LANES_1((m) + 1), LANES_1((m) + 2), LANES_1((m) + 3)
#define LANES_16(m) LANES_4(m), LANES_4((m) + 4), LANES_4((m) + 8), LANES_4((m) + 12)
#define LANES_64(m) LANES_16(m), LANES_16((m) + 16), LANES_16((m) + 32), LANES_16((m) + 48)
__extension__ static const uint64_t LANES_OF_MASK[1 << WIDTH] = {LANES_64(0U), LANES_64(64U),
                                                                 LANES_64(128U), LANES_64(192U)};

AVX2_FUNCTION FOR_EACH_VARIANT uint32_t squeeze(const Sums *sums, void *keys, size_t key_size,
                                                Sums *packed)
{
    uint32_t *const slots = sums->slots, *const kept = packed->slots;
    const size_t count = sums->count;
    const __m256i zero = _mm256_setzero_si256();
    __m256i all = zero;
    size_t next = 1;
    slots[LOOP] = 0;
    for (size_t first = 0; first <= count; first += GROUP) {
        __m256i *const group = (void *)(slots + first), values[GROUP / WIDTH], any = zero;
        for (size_t i = 0; i < GROUP / WIDTH; i++)
            any |= values[i] = _mm256_loadu_si256(group + i);
        if (_mm256_testz_si256(any, any))
            continue;
        all |= any;
        __m256i base = _mm256_set1_epi32((int)first);
        __m128i short_base = _mm_set1_epi16((short)first);
        for (size_t i = 0; i < GROUP / WIDTH; i++) {
            const __m256 is_zero = _mm256_castsi256_ps(_mm256_cmpeq_epi32(values[i], zero));
            const uint32_t mask = (uint32_t)_mm256_movemask_ps(is_zero) ^ 0xff;
            const __m128i bytes = _mm_loadl_epi64((const void *)&LANES_OF_MASK[mask]);
            const __m256i lanes = _mm256_cvtepu8_epi32(bytes);
            _mm256_storeu_si256((void *)(kept + next),
                                _mm256_permutevar8x32_epi32(values[i], lanes));
            if (key_size == sizeof(Slot))
                _mm_storeu_si128((void *)((Slot *)keys + next),
                                 _mm_add_epi16(_mm_cvtepu8_epi16(bytes), short_base));
            else
                _mm256_storeu_si256((void *)((NarrowKey *)keys + next),
                                    _mm256_add_epi32(lanes, base));
            short_base = _mm_add_epi16(short_base, _mm_set1_epi16(WIDTH));
            _mm256_storeu_si256(group + i, zero);
            base = _mm256_add_epi32(base, _mm256_set1_epi32(WIDTH));
            next += (size_t)__builtin_popcount(mask);
        }
    }
    packed->count = (uint32_t)next - 1;
    const uint64_t halves = (uint64_t)(all[0] | all[1] | all[2] | all[3]);
    return bit_length((uint32_t)(halves | halves >> 32));
}

AVX2_FUNCTION uint32_t ktour_squeeze(const Sums *sums, NarrowKey *keys, Sums *packed)
{
    return squeeze(sums, keys, sizeof *keys, packed);
}

AVX2_FUNCTION uint32_t ktour_squeeze_block(const Sums *sums, Slot *slots, Sums *packed)
{
    return squeeze(sums, slots, sizeof *slots, packed);
}
#endif
