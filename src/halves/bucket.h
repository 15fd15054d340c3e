/* The three steps of a stage: following the old patterns' transitions, sorting the links that those
 * give by their targets, and making each target's list. */
#ifndef KTOUR_HALVES_BUCKET_H
#define KTOUR_HALVES_BUCKET_H

#include "halves/layer.h"

typedef struct {
    Transition transition;
    uint32_t origin; /* the old entry's index */
} EntryLink;

typedef struct {
    const EntryLink *at;
    uint32_t count;
} EntryLinks;

/* Some targets in a row, and the entries that are yet to be made for them. */
typedef struct {
    const StageRequest *request;
    Entry *old;
    uint32_t first_target, target_count;
    Entry *entries;
    uint32_t entry_count;
    uint64_t states; /* that were made */
} Bucket;

static inline bool reserve_entries(HalfLayer *layer, size_t count, const Stepper *stepper)
{
    return scratch_reserve(&layer->entries, (count + 1) * sizeof(Entry),
                           budget_of(&stepper->gatherer));
}

/* From here on, the lists of a layer that is consumed give back its pages. */
static inline bool begin_consuming(const StageRequest *request, HalfLayer *from)
{
    if (request->ownership == CONSUMED)
        from->pages = (PageList){0};
    return request->ownership == CONSUMED;
}

/* All three return false if stopped, too wide or out of memory. */

/* Of the old entries from `first` to before `past`. The links are the stepper's. */
bool ktour_follow(const StageRequest *request, const Entry *old, uint32_t first, uint32_t past,
                  Stepper *stepper, EntryLinks *links);

/* Makes an entry for each target that has links, in the order of their numbers. */
bool ktour_sort_bucket(Bucket *bucket, EntryLinks links, Stepper *stepper);

/* Makes the lists of the entries that the stepper has just sorted, until it has made `most_states`.
 * Leaves the others in the bucket. */
bool ktour_gather_bucket(Bucket *bucket, Stepper *stepper, uint64_t most_states);

/* Of a layer that is consumed: notes the uses that these entries' links will make of them, and
 * gives up the lists that have none. */
void ktour_note_uses(Entry *first, const Entry *past, Entry *old, EntryLinks links,
                     Stepper *stepper);

/* shared_stage.c: like ktour_step. */
bool ktour_step_together(const StageRequest *request, HalfLayer *from, HalfLayer *to,
                         Stepper *const *steppers, uint32_t threads);

#endif
