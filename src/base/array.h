/* Arrays that grow. */
#ifndef KTOUR_BASE_ARRAY_H
#define KTOUR_BASE_ARRAY_H

#include <stdint.h>
#include <stdlib.h>

#include "base/error.h"

/* Room for `count` items of `size` bytes. Returns the block, or NULL with the old one intact. */
static inline void *ktour_reserve(void *block, size_t *capacity, size_t count, size_t size)
{
    if (block && count <= *capacity)
        return block;
    const size_t wanted = count + count / 2 + 4;
    void *grown = wanted > SIZE_MAX / size ? NULL : realloc(block, wanted * size);
    if (grown)
        *capacity = wanted;
    return grown;
}

/* Grows `array`, or returns from the calling function with the array intact. */
#define RESERVE(array, capacity, count, error)                                                     \
    do {                                                                                           \
        void *const grown_ =                                                                       \
            ktour_reserve(array, &(capacity), count, sizeof(__typeof__(*(array))));                \
        if (!grown_)                                                                               \
            return OUT_OF_MEMORY(error);                                                           \
        (array) = grown_;                                                                          \
    } while (0)

#endif
