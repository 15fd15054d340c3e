/* A stage for all threads. They share out the old layer in chunks, to count its links and then to
 * deal them into buckets by their targets; then the buckets; and last the pieces of those that turn
 * out to have many states. */
#include "halves/bucket.h"

#include <string.h>

#include "base/parallel.h"

enum {
    PATTERNS_FOR_A_CHUNK = 1024,
    STATES_FOR_A_BUCKET = 8192,
    MOST_CHUNKS = 256,
    MOST_BUCKET_BITS = 10,
    PIECES_OF_A_BUCKET = 32
};

typedef struct {
    const StageRequest *request;
    HalfLayer *from, *to;
    Stepper *const *steppers;
    uint32_t chunks, buckets, shift; /* a target's bucket is its number, shifted */
    uint32_t *places; /* for each chunk and bucket: its links, then where the next one goes */
    uint32_t first_links[(1 << MOST_BUCKET_BITS) + 1], first_entries[(1 << MOST_BUCKET_BITS) + 1];
    Bucket *pieces;
    _Atomic uint32_t piece_count;
    _Atomic uint64_t states;
    atomic_bool failed;
} SharedStage;

static uint32_t start_of_chunk(const SharedStage *stage, size_t chunk)
{
    return (uint32_t)(chunk * stage->from->count / stage->chunks);
}

static EntryLinks links_of_chunk(SharedStage *stage, size_t chunk, uint32_t thread)
{
    EntryLinks links = {0};
    if (!ktour_follow(stage->request, stage->from->entries.data, start_of_chunk(stage, chunk),
                      start_of_chunk(stage, chunk + 1), stage->steppers[thread], &links))
        stage->failed = true;
    return links;
}

static void count_chunk(void *context, size_t chunk, uint32_t thread)
{
    SharedStage *stage = context;
    const EntryLinks links = links_of_chunk(stage, chunk, thread);
    uint32_t *restrict places = stage->places + chunk * stage->buckets;
    memset(places, 0, stage->buckets * sizeof *places);
    for (uint32_t i = 0, shift = stage->shift; i < links.count; i++)
        places[links.at[i].transition.target >> shift]++;
}

static void deal_chunk(void *context, size_t chunk, uint32_t thread)
{
    SharedStage *stage = context;
    const EntryLinks links = links_of_chunk(stage, chunk, thread);
    uint32_t *restrict places = stage->places + chunk * stage->buckets;
    EntryLink *dealt = stage->steppers[0]->dealt.data;
    for (uint32_t i = 0, shift = stage->shift; i < links.count; i++)
        dealt[places[links.at[i].transition.target >> shift]++] = links.at[i];
    Entry *old = stage->from->entries.data;
    if (stage->request->ownership == CONSUMED)
        ktour_note_uses(old + start_of_chunk(stage, chunk), old + start_of_chunk(stage, chunk + 1),
                        old, links, stage->steppers[thread]);
}

/* A bucket gets room for as many entries as it could have. Those that it leaves have no list. */
static void place_buckets(SharedStage *stage)
{
    uint32_t *links = stage->first_links + 1;
    uint32_t *const past = stage->places + (size_t)stage->chunks * stage->buckets;
    for (uint32_t *places = stage->places; places < past; places += stage->buckets)
        for (uint32_t i = 0; i < stage->buckets; i++) {
            const uint32_t own = places[i];
            places[i] = links[i];
            links[i] += own;
        }
    for (uint32_t i = 0; i < stage->buckets; i++) {
        const uint32_t targets = 1U << stage->shift;
        stage->first_entries[i + 1] =
            stage->first_entries[i] + (links[i] < targets ? links[i] : targets);
        links[i] += stage->first_links[i];
    }
    for (uint32_t *places = stage->places; places < past; places += stage->buckets)
        for (uint32_t i = 0; i < stage->buckets; i++)
            places[i] += stage->first_links[i];
}

static EntryLinks links_of_bucket(const SharedStage *stage, size_t index)
{
    const uint32_t *first = stage->first_links + index;
    return (EntryLinks){(EntryLink *)stage->steppers[0]->dealt.data + first[0],
                        first[1] - first[0]};
}

/* Leaves what is left of a bucket to all threads, in pieces of `length` entries or more. */
static void leave_pieces(SharedStage *stage, Bucket rest, uint32_t length)
{
    length += rest.entry_count / PIECES_OF_A_BUCKET;
    for (uint32_t done = 0; done < rest.entry_count; done += length) {
        Entry *entries = rest.entries + done;
        const uint32_t last =
            (length < rest.entry_count - done ? length : rest.entry_count - done) - 1;
        stage->pieces[stage->piece_count++] =
            (Bucket){rest.request, rest.old, entries->pattern,
                     entries[last].pattern + 1 - entries->pattern, .entries = entries};
    }
}

static void begin_bucket(void *context, size_t index, uint32_t thread)
{
    SharedStage *stage = context;
    Stepper *stepper = stage->steppers[thread];
    const uint32_t *entries = stage->first_entries + index;
    Entry *const first = (Entry *)stage->to->entries.data + entries[0];
    Bucket bucket = {stage->request, stage->from->entries.data, (uint32_t)index << stage->shift,
                     1U << stage->shift, .entries = first};
    const bool is_sorted =
        !stage->failed && ktour_sort_bucket(&bucket, links_of_bucket(stage, index), stepper);
    memset(first + bucket.entry_count, 0,
           (entries[1] - entries[0] - bucket.entry_count) * sizeof(Entry));
    const uint64_t fair = 2 * STATES_FOR_A_BUCKET + (stage->from->states >> MOST_BUCKET_BITS);
    if (is_sorted && ktour_gather_bucket(&bucket, stepper, fair))
        leave_pieces(stage, bucket, (uint32_t)(bucket.entries - first));
    else
        stage->failed = true;
    stage->states += bucket.states;
}

/* Its links are picked from those of its bucket, and sorted again. */
static void gather_piece(void *context, size_t index, uint32_t thread)
{
    SharedStage *stage = context;
    Stepper *stepper = stage->steppers[thread];
    Bucket piece = stage->pieces[index];
    const EntryLinks all = links_of_bucket(stage, piece.first_target >> stage->shift);
    const bool has_room =
        !stage->failed &&
        scratch_reserve(&stepper->links, (all.count + (size_t)1) * sizeof(EntryLink),
                        budget_of(&stepper->gatherer));
    EntryLink *links = stepper->links.data;
    uint32_t count = 0;
    for (uint32_t i = 0; has_room && i < all.count; i++) {
        links[count] = all.at[i];
        count += all.at[i].transition.target - piece.first_target < piece.target_count;
    }
    if (!has_room || !ktour_sort_bucket(&piece, (EntryLinks){links, count}, stepper) ||
        !ktour_gather_bucket(&piece, stepper, UINT64_MAX))
        stage->failed = true;
    stage->states += piece.states;
}

bool ktour_step_together(const StageRequest *request, HalfLayer *from, HalfLayer *to,
                         Stepper *const *steppers, uint32_t threads)
{
    const uint32_t targets = request->table->target_count;
    const uint32_t chunks = 1 + from->count / PATTERNS_FOR_A_CHUNK;
    SharedStage stage = {request, from, to, steppers,
                         .chunks = chunks < MOST_CHUNKS ? chunks : MOST_CHUNKS};
    while (targets >> stage.shift >= 1U << MOST_BUCKET_BITS ||
           targets >> stage.shift > from->states / STATES_FOR_A_BUCKET)
        stage.shift++;
    stage.buckets = (targets >> stage.shift) + 1;
    Budget *budget = budget_of(&steppers[0]->gatherer);
    if (!scratch_reserve(&steppers[0]->places, sizeof(uint32_t) * stage.chunks * stage.buckets,
                         budget) ||
        !scratch_reserve(&steppers[0]->pieces, sizeof(Bucket) * PIECES_OF_A_BUCKET * stage.buckets,
                         budget))
        return false;
    stage.places = steppers[0]->places.data;
    stage.pieces = steppers[0]->pieces.data;
    ktour_share_tasks(threads, stage.chunks, count_chunk, &stage);
    place_buckets(&stage);
    if (stage.failed || !reserve_entries(to, stage.first_entries[stage.buckets], steppers[0]) ||
        !scratch_reserve(&steppers[0]->dealt,
                         (stage.first_links[stage.buckets] + (size_t)1) * sizeof(EntryLink),
                         budget))
        return false;
    begin_consuming(request, from);
    ktour_share_tasks(threads, stage.chunks, deal_chunk, &stage);
    ktour_share_tasks(threads, stage.buckets, begin_bucket, &stage);
    ktour_share_tasks(threads, stage.piece_count, gather_piece, &stage);
    to->count = stage.first_entries[stage.buckets];
    to->states = stage.states;
    return !stage.failed;
}
