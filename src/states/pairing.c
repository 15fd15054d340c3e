#include "states/pairing.h"

#include "base/cpu.h"

enum {
    FIRST_END = 1, /* its place */
    BATCH = 315
};

Splicer *ktour_splicer_new(Budget *budget, uint64_t allowance)
{
    Splicer *splicer = ktour_budget_take(budget, sizeof *splicer);
    if (splicer) {
        splicer->budget = budget;
        splicer->allowance = allowance;
        pthread_mutex_init(&splicer->lock, NULL);
    }
    return splicer;
}

void ktour_splicer_free(Splicer *splicer)
{
    if (!splicer)
        return;
    while (splicer->newest) {
        SpliceTable *table = splicer->newest;
        splicer->newest = table->older;
        ktour_budget_give(splicer->budget, table, table->bytes);
    }
    pthread_mutex_destroy(&splicer->lock);
    ktour_budget_give(splicer->budget, splicer, sizeof *splicer);
}

static Splice splice_between(uint32_t pairs, uint32_t a, uint32_t b)
{
    return (Splice){(uint8_t)pairs, (uint8_t)(a < b ? a : b), (uint8_t)(a < b ? b : a)};
}

/* What a place becomes when the first end and its mate are taken out. Theirs become gaps. */
static uint32_t without_first_pair(uint32_t place, uint32_t mate)
{
    return place - (place > FIRST_END ? 2 : place == FIRST_END) -
           (place > mate ? 2 : place == mate);
}

/* The gap for an end that was taken out, once the splice has been made among the others. */
static uint32_t gap_after(Splice splice, uint32_t place, uint32_t mate)
{
    uint32_t gap = without_first_pair(place, mate);
    if (splice.low < place)
        gap = is_end(splice.low) ? gap - 2 : gap + 2;
    if (splice.high < place)
        gap = is_end(splice.high) ? gap - 2 : gap + 2;
    return gap;
}

/* A splice in two steps, for keys whose first end has the same mate. */
typedef struct {
    bool closes_loop;
    Splice inner; /* on the other ends, without the top digit */
    bool puts_back;
    Splice first_pair;
} Steps;

FOR_EACH_VARIANT Steps steps_of(Splice splice, uint32_t digit)
{
    const uint32_t pairs = splice.pairs - 1U, mate = FIRST_END + 2 * (digit + 1);
    uint32_t places[2] = {splice.low, splice.high};
    if (places[0] == FIRST_END && places[1] == mate)
        return (Steps){.closes_loop = true};
    /* A path that meets the first pair takes it in, and so reaches to that pair's far end. */
    bool meets = false;
    for (uint32_t i = 0; i < 2; i++)
        if (places[i] == FIRST_END || places[i] == mate) {
            places[i] = FIRST_END + mate - places[i];
            meets = true;
        }
    const Splice inner = splice_between(pairs, without_first_pair(places[0], mate),
                                        without_first_pair(places[1], mate));
    /* Otherwise the first pair has to be put back. */
    if (meets || pairs + 1 < (uint32_t)is_end(inner.low) + is_end(inner.high))
        return (Steps){.inner = inner};
    return (Steps){false, inner, true,
                   splice_between(pairs_after(inner), gap_after(splice, FIRST_END, mate),
                                  gap_after(splice, mate, mate))};
}

static Key top_digit_of(Splice splice)
{
    return splice.high / 2 * pairing_count(splice.pairs);
}

static void splice_keys(Splicer *splicer, Splice splice, Key *keys, size_t count);

/* Keys tend to come in order, so they are taken in stretches with the same top digit. */
static void splice_by_digits(Splicer *splicer, Splice splice, Key *keys, size_t count)
{
    const Key unit = pairing_count(splice.pairs - 1U);
    for (size_t from = 0, to = 1; from < count; from = to++) {
        if (keys[from] == LOOP)
            continue;
        const Key digit = (keys[from] - FIRST_KEY) / unit, top = digit * unit;
        const Steps steps = steps_of(splice, (uint32_t)digit);
        for (to = from; to < count && keys[to] - FIRST_KEY - top < unit; to++)
            keys[to] = steps.closes_loop ? LOOP : keys[to] - top;
        if (!steps.closes_loop)
            splice_keys(splicer, steps.inner, keys + from, to - from);
        if (steps.puts_back)
            splice_keys(splicer, steps.first_pair, keys + from, to - from);
    }
}

/* With the tables that there are. */
static void splice_keys(Splicer *splicer, Splice splice, Key *keys, size_t count)
{
    const NarrowKey *table = splice_table(splicer, splice);
    if (adds_top_digit(splice))
        for (size_t i = 0; i < count; i++)
            keys[i] += keys[i] == LOOP ? 0 : top_digit_of(splice);
    else if (!table)
        splice_by_digits(splicer, splice, keys, count);
    else
        for (size_t i = 0; i < count; i++)
            keys[i] = table[keys[i]];
}

/* With the lock held. NULL if there is no room. */
static void *new_table(Splicer *splicer, Splice splice, size_t entry_size)
{
    const size_t bytes =
        sizeof(SpliceTable) + (FIRST_KEY + pairing_count(splice.pairs)) * entry_size;
    SpliceTable *table =
        bytes <= splicer->allowance ? ktour_budget_take(splicer->budget, bytes) : NULL;
    if (!table)
        return NULL;
    splicer->allowance -= table->bytes = bytes;
    table->older = splicer->newest;
    splicer->newest = table;
    return table->entries;
}

/* One of the two tables is NULL. */
static void fill_table(Splicer *splicer, Splice splice, NarrowKey *keys, Slot *slots)
{
    const uint32_t size = (uint32_t)pairing_count(splice.pairs);
    for (uint32_t first = FIRST_KEY; first <= size; first += BATCH) {
        Key batch[BATCH];
        const uint32_t length = size + 1 - first < BATCH ? size + 1 - first : BATCH;
        for (uint32_t i = 0; i < length; i++)
            batch[i] = first + i;
        splice_keys(splicer, splice, batch, length);
        for (uint32_t i = 0; keys && i < length; i++)
            keys[first + i] = (NarrowKey)batch[i];
        for (uint32_t i = 0; slots && i < length; i++)
            slots[first + i] = (Slot)(batch[i] == LOOP ? LOOP_SLOT + i % LOOP_SLOTS : batch[i]);
    }
}

/* A splice that keeps the first pair does to each block what a smaller one does, whose table stays
 * in the cache where its own would not. */
static bool deserves_table(Splice splice)
{
    return splice.pairs <= (keeps_first_pair(splice) ? BLOCK_PAIRS : MAX_TABLE_PAIRS);
}

static void make_table(Splicer *splicer, Splice splice);

static void make_inner_tables(Splicer *splicer, Splice splice)
{
    for (uint32_t digit = 0; splice.pairs > 2 && digit + 1 < 2U * splice.pairs; digit++) {
        const Steps steps = steps_of(splice, digit);
        if (!adds_top_digit(splice) && !steps.closes_loop && !adds_top_digit(steps.inner))
            make_table(splicer, steps.inner);
    }
}

/* With the lock held; if there is room. */
static void make_table(Splicer *splicer, Splice splice)
{
    if (splice_table(splicer, splice))
        return;
    make_inner_tables(splicer, splice);
    NarrowKey *keys = deserves_table(splice) ? new_table(splicer, splice, sizeof *keys) : NULL;
    if (!keys)
        return;
    fill_table(splicer, splice, keys, NULL);
    splicer->of[splice.pairs][splice_index(splice)].keys = keys;
}

const Slot *ktour_slot_table(Splicer *splicer, Splice splice)
{
    const Slot *_Atomic *known = &splicer->of[splice.pairs][splice_index(splice)].slots;
    const Slot *ready = atomic_load(known);
    if (ready)
        return ready;
    pthread_mutex_lock(&splicer->lock);
    Slot *slots = atomic_load(known) ? NULL : new_table(splicer, splice, sizeof *slots);
    if (slots) {
        make_inner_tables(splicer, splice);
        fill_table(splicer, splice, NULL, slots);
        *known = slots;
    }
    pthread_mutex_unlock(&splicer->lock);
    return *known;
}

Peeled ktour_peel(Peeler *peeler, NarrowKey key, uint32_t pairs)
{
    const Peeled *last = &peeler->steps[peeler->depth];
    while (last > peeler->steps && key - FIRST_KEY - last->base >= pairing_count(last->inner.pairs))
        last--;
    peeler->depth = (uint32_t)(last - peeler->steps);
    Peeled peeled = *last;
    while (!adds_top_digit(peeled.inner)) {
        if (peeled.inner.pairs <= pairs || !keeps_first_pair(peeled.inner))
            return peeled;
        const NarrowKey unit = (NarrowKey)pairing_count(peeled.inner.pairs - 1U);
        const uint32_t digit = (key - FIRST_KEY - peeled.base) / unit;
        const Steps steps = steps_of(peeled.inner, digit);
        peeled.base += digit * unit;
        peeled.offset += steps.puts_back ? (NarrowKey)top_digit_of(steps.first_pair) : 0;
        peeled.inner = steps.inner;
        peeler->steps[++peeler->depth] = peeled;
    }
    peeled.offset += (NarrowKey)top_digit_of(peeled.inner);
    peeled.stays = true;
    return peeled;
}

/* Makes the table once the splice has cost about as much without it. */
static void earn_table(Splicer *splicer, Splice splice, size_t count)
{
    _Atomic uint32_t *uses = &splicer->of[splice.pairs][splice_index(splice)].uses;
    const uint32_t price = (uint32_t)pairing_count(splice.pairs) / 16;
    const uint32_t more = count <= price ? (uint32_t)count : price + 1;
    if (*uses > price)
        return;
    const uint32_t earlier = atomic_fetch_add(uses, more);
    if (earlier > price || earlier + more <= price)
        return; /* just one thread passes the price */
    pthread_mutex_lock(&splicer->lock);
    make_table(splicer, splice);
    pthread_mutex_unlock(&splicer->lock);
}

void ktour_splice(Splicer *splicer, Splice splice, Key *keys, size_t count)
{
    if (splice.pairs <= MAX_TABLE_PAIRS && !splice_table(splicer, splice))
        earn_table(splicer, splice, count);
    splice_keys(splicer, splice, keys, count);
}
