/* How much memory there is, and large blocks of it. */
#ifndef KTOUR_BASE_MEMORY_H
#define KTOUR_BASE_MEMORY_H

#include <stddef.h>
#include <stdint.h>

#define MEBIBYTE (UINT64_C(1) << 20)

/* Bytes that this process can still take: the least that the machine, its control groups and its
 * resource limits allow. Reads several files, so small jobs should not ask. */
uint64_t ktour_memory_available(void);

/* Bytes that this process holds now; a guess where the system does not tell. */
uint64_t ktour_memory_resident(void);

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
