/* A pattern's states in a checkpoint. Each run is its size and its bytes, less the link. A size of
 * 0 ends the list. */
#include "states/store.h"

static const size_t LINK = offsetof(Run, count);

void ktour_list_save(const Run *list, Checkpoint *checkpoint)
{
    for (const Run *run = list; run; run = run->next) {
        const uint32_t size = (uint32_t)(run_bytes(run) - LINK);
        ktour_checkpoint_put(checkpoint, &size, sizeof size);
        ktour_checkpoint_put(checkpoint, (const char *)run + LINK, size);
    }
    ktour_checkpoint_put(checkpoint, &(uint32_t){0}, sizeof(uint32_t));
}

bool ktour_list_restore(ListWriter *writer, Checkpoint *checkpoint, Scratch *scratch)
{
    for (uint32_t size; ktour_checkpoint_get(checkpoint, &size, sizeof size);) {
        if (size == 0)
            return true;
        if (!scratch_reserve(scratch, sizeof(Run) + size, writer->cache->pool->budget) ||
            !ktour_checkpoint_get(checkpoint, (char *)scratch->data + LINK, size) ||
            run_bytes(scratch->data) != LINK + size ||
            !ktour_list_add_copy(writer, scratch->data, NULL, 0))
            break;
    }
    return false;
}
