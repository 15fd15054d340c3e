/* Large blocks of memory, and their sizes in words. */
#ifndef KTOUR_BASE_MEMORY_H
#define KTOUR_BASE_MEMORY_H

#include <stddef.h>
#include <stdint.h>

#define MEBIBYTE (UINT64_C(1) << 20)

/* Zeroed memory that costs nothing until touched, in huge pages where the system has them and the
 * block is large. NULL on failure. */
void *ktour_map(size_t bytes);
void ktour_unmap(void *block, size_t bytes);

typedef struct {
    char text[24];
} BytesText;

/* "1.5 GB", in powers of 1024 like --memory. */
BytesText ktour_bytes_text(double bytes);

#endif
