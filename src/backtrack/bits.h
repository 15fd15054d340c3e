/* Sets of vertices. `Bits` is as wide as the file that includes this asks with WORDS, and takes
 * the operators & | ^ ~ at every width. */
#ifndef KTOUR_BACKTRACK_BITS_H
#define KTOUR_BACKTRACK_BITS_H

#include <stdbool.h>
#include <stdint.h>

#include "graph/graph.h"

#define INLINE static inline __attribute__((always_inline))

enum {
    MAX_VERTICES = 256
};

__extension__ typedef unsigned __int128 Uint128;

/* The widest Bits, in which sets pass between files. */
typedef uint64_t VertexSet __attribute__((vector_size(32), aligned(8)));

#ifndef WORDS
#define WORDS 4
#endif

#if WORDS == 1
typedef uint64_t Bits;
#define WORD(bits, index) (bits)
#define NARROW(set) ((set)[0])
#elif WORDS == 2
typedef Uint128 Bits;
#define WORD(bits, index) ((uint64_t)((bits) >> 64 * (index)))
#define NARROW(set) ((Bits)(set)[1] << 64 | (set)[0])
#else
typedef VertexSet Bits;
#define WORD(bits, index) ((bits)[index])
#define NARROW(set) (set)
#endif

#define NO_BITS ((Bits){0})

INLINE Bits bit(Vertex vertex)
{
#if WORDS < 4
    return (Bits)1 << vertex;
#else
    const Bits is_its_word = (Bits)((Bits){0, 1, 2, 3} == vertex / 64);
    return is_its_word & UINT64_C(1) << vertex % 64;
#endif
}

INLINE bool any(Bits bits)
{
    uint64_t all_words = 0;
    for (int i = 0; i < WORDS; i++)
        all_words |= WORD(bits, i);
    return all_words != 0;
}

INLINE bool has(Bits bits, Vertex vertex)
{
    return WORD(bits, vertex / 64) >> vertex % 64 & 1;
}

INLINE uint32_t size_of(Bits bits)
{
    uint32_t size = 0;
    for (int i = 0; i < WORDS; i++)
        size += (uint32_t)__builtin_popcountll(WORD(bits, i));
    return size;
}

/* Of a set that is not empty. */
INLINE Vertex lowest(Bits bits)
{
    int i = 0;
    while (i < WORDS - 1 && !WORD(bits, i))
        i++;
    return (Vertex)(64 * i + __builtin_ctzll(WORD(bits, i)));
}

INLINE Bits without_lowest(Bits bits)
{
#if WORDS < 4
    return bits & (bits - 1);
#else
    return any(bits) ? bits ^ bit(lowest(bits)) : bits;
#endif
}

INLINE bool several(Bits bits)
{
    return any(without_lowest(bits));
}

INLINE Vertex pop_lowest(Bits *bits)
{
    const Vertex vertex = lowest(*bits);
    *bits = without_lowest(*bits);
    return vertex;
}

#endif
