/* Squeezing the zeros out of a group of numbers of 2 or 4 bytes each: the two steps for which each
 * variant has instructions of its own. */
#ifndef KTOUR_STATES_SQUEEZE_H
#define KTOUR_STATES_SQUEEZE_H

#include "states/counts.h"

enum {
    GROUP = 32
};

/* A bit for each number that is not zero. */
typedef uint32_t GroupMask(const void *group, size_t size);

/* Copies the numbers of the mask, in order. It may write a whole group. */
typedef void GroupPack(const void *group, size_t size, uint32_t mask, void *packed);

static inline uint32_t mask_portable(const void *group, size_t size)
{
    uint32_t mask = 0;
    Word any = 0;
    for (size_t i = 0; i < GROUP; i++)
        any |= array_get(group, size, i);
    for (size_t i = 0; any && i < GROUP; i++)
        mask |= (uint32_t)(array_get(group, size, i) != 0) << i;
    return mask;
}

static inline void pack_portable(const void *group, size_t size, uint32_t mask, void *packed)
{
    for (size_t next = 0; mask; mask &= mask - 1)
        array_set(packed, size, next++, array_get(group, size, (size_t)__builtin_ctz(mask)));
}

#ifdef HAVE_AVX2_VARIANT
#include <immintrin.h>

/* For each mask of 8 bits, the numbers of its set bits in order, a byte each. */
#define RANK(mask, bit) __builtin_popcount((mask) & ((1U << (bit)) - 1))
#define PLACED(mask, bit) ((uint64_t)((mask) >> (bit)&1U) * (bit) << 8 * RANK(mask, bit))
#define LANES_1(m)                                                                                 \
    (PLACED(m, 1) | PLACED(m, 2) | PLACED(m, 3) | PLACED(m, 4) | PLACED(m, 5) | PLACED(m, 6) |     \
     PLACED(m, 7))
#define LANES_4(m) LANES_1(m), LANES_1((m) + 1), LANES_1((m) + 2), LANES_1((m) + 3)
#define LANES_16(m) LANES_4(m), LANES_4((m) + 4), LANES_4((m) + 8), LANES_4((m) + 12)
#define LANES_64(m) LANES_16(m), LANES_16((m) + 16), LANES_16((m) + 32), LANES_16((m) + 48)
__extension__ static const uint64_t LANES_OF_MASK[256] = {LANES_64(0U), LANES_64(64U),
                                                          LANES_64(128U), LANES_64(192U)};

/* Packing saturates, so it keeps what is not zero. It interleaves, which the permutation undoes. */
AVX2_FUNCTION static inline uint32_t mask_avx2(const void *group, size_t size)
{
    const __m256i_u *at = group;
    const __m256i bytes =
        size == SHORT_COUNT
            ? _mm256_permute4x64_epi64(_mm256_packs_epi16(at[0], at[1]), 0xd8)
            : _mm256_permutevar8x32_epi32(_mm256_packs_epi16(_mm256_packs_epi32(at[0], at[1]),
                                                             _mm256_packs_epi32(at[2], at[3])),
                                          _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7));
    return ~(uint32_t)_mm256_movemask_epi8(_mm256_cmpeq_epi8(bytes, _mm256_setzero_si256()));
}

AVX2_FUNCTION static inline void pack_avx2(const void *group, size_t size, uint32_t mask,
                                           void *packed)
{
    char *next = packed;
    for (size_t i = 0; i < GROUP / 8; i++, mask >>= 8) {
        const __m128i lanes = _mm_loadl_epi64((const void *)&LANES_OF_MASK[mask & 0xff]);
        const __m128i low = _mm_add_epi8(lanes, lanes), high = _mm_add_epi8(low, _mm_set1_epi8(1));
        if (size == SHORT_COUNT)
            _mm_storeu_si128((void *)next, _mm_shuffle_epi8(((const __m128i_u *)group)[i],
                                                            _mm_unpacklo_epi8(low, high)));
        else
            _mm256_storeu_si256((void *)next,
                                _mm256_permutevar8x32_epi32(((const __m256i_u *)group)[i],
                                                            _mm256_cvtepu8_epi32(lanes)));
        next += size * (size_t)__builtin_popcount(mask & 0xff);
    }
}
#else
#define mask_avx2 mask_portable
#define pack_avx2 pack_portable
#endif

#ifdef HAVE_AVX512_VARIANT
AVX512_FUNCTION static inline uint32_t mask_avx512(const void *group, size_t size)
{
    const __m512i_u *at = group;
    return size == SHORT_COUNT ? _mm512_test_epi16_mask(at[0], at[0])
                               : _mm512_kunpackw(_mm512_test_epi32_mask(at[1], at[1]),
                                                 _mm512_test_epi32_mask(at[0], at[0]));
}

/* In registers, so that the stores are plain ones. */
AVX512_FUNCTION static inline void pack_avx512(const void *group, size_t size, uint32_t mask,
                                               void *packed)
{
    const __m512i_u *at = group;
    if (size == SHORT_COUNT) {
        _mm512_storeu_si512(packed, _mm512_mask_compress_epi16(at[0], mask, at[0]));
        return;
    }
    _mm512_storeu_si512(packed, _mm512_mask_compress_epi32(at[0], (__mmask16)mask, at[0]));
    _mm512_storeu_si512((uint32_t *)packed + __builtin_popcount(mask & UINT16_MAX),
                        _mm512_mask_compress_epi32(at[1], (__mmask16)(mask >> 16), at[1]));
}
#else
#define mask_avx512 mask_portable
#define pack_avx512 pack_portable
#endif

#endif
