/* A pattern's states in a checkpoint. */
#ifndef KTOUR_SWEEP_SAVED_LIST_H
#define KTOUR_SWEEP_SAVED_LIST_H

#include "base/checkpoint.h"
#include "sweep/store.h"

/* `list` may be NULL. */
void ktour_list_save(const Run *list, Checkpoint *checkpoint);

/* False if the checkpoint ends, or memory does. The pages may have another size than before. */
bool ktour_list_restore(ListWriter *writer, Checkpoint *checkpoint, Scratch *scratch);

#endif
