/* Most patterns have two or three links and a short list, so the time goes to branches that are
 * mispredicted and to the cache. The loops here therefore run over all links, and fetch ahead. */
#include "halves/bucket.h"

enum {
    AHEAD = 8
};

bool ktour_follow(const StageRequest *request, const Entry *old, uint32_t first, uint32_t past,
                  Stepper *stepper, EntryLinks *found)
{
    const Table table = *request->table;
    uint32_t count = 0;
    for (uint32_t origin = first; origin < past; origin++) {
        if (!scratch_extend(&stepper->links,
                            (count + (size_t)MAX_CHOICES + AT_ONCE) * sizeof(EntryLink),
                            budget_of(&stepper->gatherer)))
            return false;
        if (origin + 6 * AHEAD < past) {
            __builtin_prefetch(table.first + old[origin + 6 * AHEAD].pattern);
            const Transition *later =
                table.transitions + table.first[old[origin + 3 * AHEAD].pattern];
            __builtin_prefetch(later);
            __builtin_prefetch(later + AT_ONCE - 1);
        }
        const uint32_t *range = table.first + old[origin].pattern;
        const uint32_t own = old[origin].list ? range[1] - range[0] : 0;
        const Transition *transitions = table.transitions + range[0];
        EntryLink *links = (EntryLink *)stepper->links.data + count;
        size_t done = 0;
        do
            for (size_t i = done; i != done + AT_ONCE; i++) {
                links[i].transition = transitions[i];
                links[i].origin = origin;
            }
        while ((done += AT_ONCE) < own);
        count += own;
    }
    EntryLink *links = stepper->links.data;
    const uint8_t *is_live = request->table->is_live.data;
    const uint32_t all = table.is_branching || is_live ? count : 0, degree = request->degree;
    count -= all;
    for (uint32_t i = 0; i < all; i++) {
        const EntryLink link = links[i];
        links[count] = link;
        count += (link.transition.degree == degree) & (!is_live || is_live[link.transition.target]);
    }
    *found = (EntryLinks){links, count};
    return true;
}

static Source source_of(Transition transition, const Run *list, uint32_t finished)
{
    return (Source){list,
                    1,
                    transition.low != NO_PLACE,
                    {(uint8_t)((finished + transition.ends) / 2),
                     (uint8_t)(transition.low + 2 * finished),
                     (uint8_t)(transition.high + 2 * finished)}};
}

bool ktour_sort_bucket(Bucket *bucket, EntryLinks links, Stepper *stepper)
{
    Budget *budget = budget_of(&stepper->gatherer);
    const size_t targets = bucket->target_count, room = (size_t)links.count + AHEAD;
    const bool consumes = bucket->request->ownership == CONSUMED;
    if (!scratch_reserve(&stepper->sources, room * sizeof(Source), budget) ||
        !scratch_reserve(&stepper->origins, consumes * room * sizeof(uint32_t), budget) ||
        !scratch_reserve(&stepper->sources_of_pattern, targets * sizeof(uint32_t), budget) ||
        !scratch_reserve(&stepper->has_sources, (targets / 64 + 1) * sizeof(uint64_t), budget))
        return false;
    uint32_t *restrict ends = stepper->sources_of_pattern.data, *origins = stepper->origins.data;
    uint64_t *restrict has_sources = stepper->has_sources.data;
    const uint32_t base = bucket->first_target, finished = bucket->request->finished_ends;
    for (const EntryLink *link = links.at; link < links.at + links.count; link++) {
        const uint32_t target = link->transition.target - base;
        ends[target]++;
        has_sources[target / 64] |= UINT64_C(1) << target % 64;
    }
    Entry *entry = bucket->entries;
    for (uint32_t word = 0, placed = 0; placed < links.count; has_sources[word++] = 0)
        for (uint64_t left = has_sources[word]; left; left &= left - 1) {
            const uint32_t target = 64 * word + (uint32_t)__builtin_ctzll(left);
            *entry++ = (Entry){base + target, .source_count = (uint16_t)ends[target]};
            ends[target] = placed += ends[target];
        }
    bucket->entry_count = (uint32_t)(entry - bucket->entries);
    Source *restrict sources = stepper->sources.data;
    const Entry *old = bucket->old;
    for (const EntryLink *link = links.at; link < links.at + links.count; link++) {
        const uint32_t place = --ends[link->transition.target - base];
        sources[place] = source_of(link->transition, old[link->origin].list, finished);
        if (consumes)
            origins[place] = link->origin;
    }
    while (entry-- > bucket->entries)
        ends[entry->pattern - base] = 0;
    return true;
}

static void release(Entry *entry, Stepper *stepper)
{
    ktour_list_release(entry->list, &stepper->gatherer.cache);
    entry->list = NULL;
}

void ktour_note_uses(Entry *first, const Entry *past, Entry *old, EntryLinks links,
                     Stepper *stepper)
{
    for (uint32_t i = 0; i < links.count; i++)
        old[links.at[i].origin].uses++;
    for (Entry *entry = first; entry < past; entry++)
        if (entry->uses == 0)
            release(entry, stepper);
}

static bool gather_entry(const StageRequest *request, const Source *first, Gatherer *gatherer,
                         Entry *entry)
{
    for (uint32_t i = 0; i < AT_ONCE; i++) {
        const Run *later = first[AHEAD - AT_ONCE + i].list; /* past the last, NULL or stale */
        __builtin_prefetch(later);
        __builtin_prefetch((const void *)((uintptr_t)later + CACHE_LINE)); // NOLINT: it is not read
    }
    if (request->ownership == BORROWED && entry->source_count == 1 && !first->spliced) {
        entry->list = first->list;
        return true;
    }
    const uint32_t pairs = first->spliced ? pairs_after(first->splice) : first->splice.pairs;
    if (pairs > MAX_PAIRS) {
        *request->is_too_wide = true;
        return false;
    }
    return ktour_gather(gatherer, first, entry->source_count, pairs, &entry->list);
}

bool ktour_gather_bucket(Bucket *bucket, Stepper *stepper, uint64_t most_states)
{
    const StageRequest *request = bucket->request;
    const Source *sources = stepper->sources.data;
    const uint32_t *origin = stepper->origins.data;
    Entry *entry = bucket->entries, *const past = entry + bucket->entry_count;
    uint64_t states = 0;
    for (; entry < past && states < most_states; sources += entry++->source_count) {
        if (!gather_entry(request, sources, &stepper->gatherer, entry) ||
            should_stop(request->control))
            return false;
        states += entry->list ? entry->list->total : 0;
        for (uint32_t i = 0; request->ownership == CONSUMED && i < entry->source_count; i++) {
            Entry *used = &bucket->old[*origin++];
            if (__atomic_sub_fetch(&used->uses, 1, __ATOMIC_ACQ_REL) == 0)
                release(used, stepper);
        }
    }
    bucket->entries = entry;
    bucket->entry_count = (uint32_t)(past - entry);
    bucket->states = states;
    return true;
}
