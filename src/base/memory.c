#include "base/memory.h"

#include <sys/mman.h>

void *ktour_map(size_t bytes)
{
    void *block = mmap(NULL, bytes, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (block == MAP_FAILED)
        return NULL;
#ifdef MADV_HUGEPAGE
    if (bytes >= 2 * MEBIBYTE)
        (void)madvise(block, bytes, MADV_HUGEPAGE); /* only advice */
#endif
    return block;
}

void ktour_unmap(void *block, size_t bytes)
{
    if (block)
        munmap(block, bytes);
}

ktour_status ktour_check_room(uint64_t bytes, uint64_t room, const char *what, Error *error)
{
    if (bytes <= room)
        return KTOUR_OK;
    return REFUSE(error, CAUSE_MEMORY, "too little memory: %s needs more than the %s that are left",
                  what, ktour_bytes_text((double)room).text);
}
