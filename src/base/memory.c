#include "base/memory.h"

#include <stdio.h>
#include <sys/mman.h>

#include "base/error.h"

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

BytesText ktour_bytes_text(double bytes)
{
    static const char *const units[] = {"bytes", "KB", "MB", "GB", "TB", "PB"};
    size_t unit = 0;
    for (; bytes >= 1000 && unit + 1 < LENGTH_OF(units); unit++)
        bytes /= 1024;
    BytesText result;
    snprintf(result.text, sizeof result.text, "%.3g %s", bytes, units[unit]);
    return result;
}
