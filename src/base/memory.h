/* Large blocks of memory. */
#ifndef KTOUR_BASE_MEMORY_H
#define KTOUR_BASE_MEMORY_H

#include <stddef.h>
#include <stdint.h>

#include "base/error.h"

#define MEBIBYTE (UINT64_C(1) << 20)

/* Zeroed memory that costs nothing until touched, in huge pages where the system has them and the
 * block is large. NULL on failure. */
void *ktour_map(size_t bytes);
void ktour_unmap(void *block, size_t bytes);

/* Refuses, as CAUSE_MEMORY, to make something of more than `room` bytes. */
ktour_status ktour_check_room(uint64_t bytes, uint64_t room, const char *what, Error *error);

#endif
