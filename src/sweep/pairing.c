#include "sweep/pairing.h"

enum {
    FIRST_END = 1, /* its place */
    BATCH = 315
};

static size_t table_bytes(uint32_t pairs)
{
    return (FIRST_KEY + pairing_count(pairs)) * sizeof(NarrowKey);
}

Splicer *ktour_splicer_new(Budget *budget, uint64_t allowance)
{
    Splicer *splicer = ktour_budget_take(budget, sizeof *splicer);
    if (splicer) {
        splicer->budget = budget;
        splicer->allowance = (int64_t)allowance;
    }
    return splicer;
}

void ktour_splicer_free(Splicer *splicer)
{
    if (!splicer)
        return;
    for (uint32_t pairs = 0; pairs <= MAX_TABLE_PAIRS; pairs++)
        for (uint32_t high = 0; high <= 4 * pairs; high++)
            for (uint32_t low = 0; low <= high; low++)
                ktour_budget_give(splicer->budget, splicer->tables[pairs][low][high].keys,
                                  table_bytes(pairs));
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

/* For keys whose first end has the same mate, and which have lost that top digit. */
static void splice_rest(Splicer *splicer, Splice splice, uint32_t mate, Key *keys, size_t count)
{
    const uint32_t pairs = splice.pairs - 1U;
    uint32_t places[2] = {splice.low, splice.high};
    if (places[0] == FIRST_END && places[1] == mate) {
        for (size_t i = 0; i < count; i++)
            keys[i] = LOOP;
        return;
    }
    /* A path that meets the first pair takes it in, and so reaches to that pair's far end. */
    bool meets = false;
    for (uint32_t i = 0; i < 2; i++)
        if (places[i] == FIRST_END || places[i] == mate) {
            places[i] = FIRST_END + mate - places[i];
            meets = true;
        }
    ktour_splice(splicer,
                 splice_between(pairs, without_first_pair(places[0], mate),
                                without_first_pair(places[1], mate)),
                 keys, count);
    /* Otherwise the first pair has to be put back. */
    const uint32_t ends_used = (uint32_t)is_end(splice.low) + is_end(splice.high);
    if (!meets && pairs + 1 >= ends_used)
        ktour_splice(splicer,
                     splice_between(pairs + 1 - ends_used, gap_after(splice, FIRST_END, mate),
                                    gap_after(splice, mate, mate)),
                     keys, count);
}

/* Keys tend to come in order, so they are taken in stretches with the same top digit. */
static void splice_by_digits(Splicer *splicer, Splice splice, Key *keys, size_t count)
{
    const Key unit = pairing_count(splice.pairs - 1U);
    for (size_t from = 0, to = 1; from < count; from = to++) {
        if (keys[from] == LOOP)
            continue;
        const Key digit = (keys[from] - FIRST_KEY) / unit, top = digit * unit;
        for (to = from; to < count && keys[to] - FIRST_KEY - top < unit; to++)
            keys[to] -= top;
        splice_rest(splicer, splice, FIRST_END + 2 * (uint32_t)(digit + 1), keys + from, to - from);
    }
}

/* Makes the table once the splice has cost about as much without it. */
static const NarrowKey *earn_table(Splicer *splicer, Splice splice, size_t count)
{
    if (splice.pairs > MAX_TABLE_PAIRS)
        return NULL;
    SpliceTable *table = &splicer->tables[splice.pairs][splice.low][splice.high];
    const uint32_t size = (uint32_t)pairing_count(splice.pairs), price = size / 16;
    const uint32_t uses = count <= price ? (uint32_t)count : price + 1;
    const int64_t bytes = (int64_t)table_bytes(splice.pairs);
    if (table->uses > price)
        return NULL;
    const uint32_t earlier = atomic_fetch_add(&table->uses, uses);
    if (earlier > price || earlier + uses <= price)
        return NULL; /* just one thread passes the price */
    NarrowKey *keys = NULL;
    if (atomic_fetch_sub(&splicer->allowance, bytes) >= bytes)
        keys = ktour_budget_take(splicer->budget, (size_t)bytes);
    if (!keys) {
        splicer->allowance += bytes;
        return NULL;
    }
    for (uint32_t first = FIRST_KEY; first <= size; first += BATCH) {
        Key batch[BATCH];
        const uint32_t length = size + 1 - first < BATCH ? size + 1 - first : BATCH;
        for (uint32_t i = 0; i < length; i++)
            batch[i] = first + i;
        splice_by_digits(splicer, splice, batch, length);
        for (uint32_t i = 0; i < length; i++)
            keys[first + i] = (NarrowKey)batch[i];
    }
    table->keys = keys;
    return keys;
}

void ktour_splice(Splicer *splicer, Splice splice, Key *keys, size_t count)
{
    if (splice.low == 0 && !is_end(splice.high)) {
        /* A new first pair is a new top digit. */
        const Key top = splice.high / 2 * pairing_count(splice.pairs);
        for (size_t i = 0; i < count; i++)
            keys[i] += keys[i] == LOOP ? 0 : top;
        return;
    }
    const NarrowKey *table = splice_table(splicer, splice);
    if (!table)
        table = earn_table(splicer, splice, count);
    if (!table) {
        splice_by_digits(splicer, splice, keys, count);
        return;
    }
    for (size_t i = 0; i < count; i++)
        keys[i] = table[keys[i]];
}
