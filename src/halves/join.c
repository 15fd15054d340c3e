/* Why nothing overflows. In a batch, counts are cut into pieces of 32 bits, which are joined
 * separately. Each sum in a lane adds up pieces of different states of the first half, which make
 * one cycle with some pairing of the second. With k pairs there are 2^(k-1) (k-1)! such pairings,
 * which for 7 is below 2^16; so sums stay below 2^48. A batch adds up at most 135,135 products of a
 * sum and a piece, which is below 2^98. */
#include "halves/join.h"

#include <string.h>

#include "base/cpu.h"

_Static_assert(MAX_DENSE_PAIRS <= 7, "the sums of a lane fit in 64 bits");

typedef uint64_t Sums4 __attribute__((vector_size(LANES * sizeof(uint64_t)), aligned(8)));
typedef uint32_t Pieces4[LANES];
__extension__ typedef unsigned __int128 Product;

enum {
    PIECE_BITS = 32
};

/* States, with one piece of each count. */
typedef struct {
    Key *keys;
    uint32_t *counts;
    size_t length;
} List;

static Budget *budget_of(const Joiner *joiner)
{
    return joiner->gatherer->splicer->budget;
}

/* The second half's pair of the first end and the one `digit` + 1 after it. */
static Splice splice_for(uint32_t pairs, uint32_t digit)
{
    return (Splice){(uint8_t)pairs, 1, (uint8_t)(2 * digit + 3)};
}

static bool list_origins(uint32_t *origins, uint32_t pairs, Splicer *splicer)
{
    const uint32_t count = (uint32_t)pairing_count(pairs), rest = count / (2 * pairs - 1);
    Scratch scratch = {0};
    if (!scratch_reserve(&scratch, count * sizeof(Key) + rest, splicer->budget))
        return false;
    Key *keys = scratch.data;
    uint8_t *found = (uint8_t *)(keys + count);
    for (uint32_t digit = 0; digit < 2 * pairs - 1; digit++, origins += rest * (2 * pairs - 2)) {
        for (uint32_t i = 0; i < count; i++)
            keys[i] = FIRST_KEY + i;
        ktour_splice(splicer, splice_for(pairs, digit), keys, count);
        memset(found, 0, rest);
        for (uint32_t i = 0; i < count; i++)
            if (keys[i] != LOOP)
                origins[(keys[i] - FIRST_KEY) * (2 * pairs - 2) + found[keys[i] - FIRST_KEY]++] = i;
    }
    ktour_scratch_free(&scratch, splicer->budget);
    return true;
}

bool ktour_join_tables_init(JoinTables *tables, uint32_t dense_pairs, Splicer *splicer)
{
    *tables = (JoinTables){.dense_pairs = dense_pairs};
    for (uint32_t pairs = 3; pairs <= dense_pairs; pairs++)
        if (!scratch_reserve(&tables->origins[pairs],
                             pairing_count(pairs) * (2 * pairs - 2) * sizeof(uint32_t),
                             splicer->budget) ||
            !list_origins(tables->origins[pairs].data, pairs, splicer))
            return false;
    return true;
}

void ktour_join_tables_free(JoinTables *tables, Budget *budget)
{
    for (uint32_t pairs = 0; pairs <= MAX_DENSE_PAIRS; pairs++)
        ktour_scratch_free(&tables->origins[pairs], budget);
}

/* Splices a pair into all pairings. Each that is left has 2 `pairs` - 2 origins. */
FOR_EACH_VARIANT void splice_lanes(const JoinTables *tables, uint32_t pairs, uint32_t digit,
                                   const Sums4 *from, Sums4 *restrict to)
{
    const size_t rest = pairing_count(pairs - 1), terms = 2 * pairs - 2;
    const uint32_t *origin = (const uint32_t *)tables->origins[pairs].data + digit * rest * terms;
    for (size_t i = 0; i < rest; i++, origin += terms) {
        Sums4 sum = from[origin[0]];
#pragma GCC unroll 12
        for (size_t term = 1; term < terms; term++)
            sum += from[origin[term]];
        to[i] = sum;
    }
}

FOR_EACH_VARIANT void join_three_pairs(const JoinTables *tables, Sums4 *firsts, Pieces4 *seconds,
                                       Product totals[LANES])
{
    Sums4 factors[15];
    for (uint32_t digit = 0; digit < 5; digit++) {
        Sums4 left[3];
        splice_lanes(tables, 3, digit, firsts, left);
        for (uint32_t i = 0; i < 3; i++)
            factors[3 * digit + i] = left[(i + 1) % 3] + left[(i + 2) % 3];
    }
    for (uint32_t lane = 0; lane < LANES; lane++) {
        Product sum = totals[lane];
        for (uint32_t i = 0; i < 15; i++)
            sum += (Product)factors[i][lane] * seconds[i][lane];
        totals[lane] = sum;
    }
}

/* For three pairs or more. The sums for fewer pairs follow those for more in `firsts`. */
FOR_EACH_VARIANT void join_lanes(const JoinTables *tables, uint32_t most, Sums4 *firsts,
                                 Pieces4 *seconds, Product totals[LANES])
{
    uint32_t digits[MAX_DENSE_PAIRS + 1] = {0};
    Sums4 *sums[MAX_DENSE_PAIRS + 1] = {NULL};
    for (uint32_t pairs = most; pairs >= 3; firsts += pairing_count(pairs--))
        sums[pairs] = firsts;
    for (uint32_t pairs = most; pairs <= most;) {
        if (pairs == 3) {
            join_three_pairs(tables, sums[pairs++], seconds, totals);
            seconds += pairing_count(3);
        } else if (digits[pairs] == 2 * pairs - 1) {
            digits[pairs++] = 0;
        } else {
            if (pairs == 4)
                splice_lanes(tables, 4, digits[4], sums[4], sums[3]);
            else if (pairs == 5)
                splice_lanes(tables, 5, digits[5], sums[5], sums[4]);
            else if (pairs == 6)
                splice_lanes(tables, 6, digits[6], sums[6], sums[5]);
            else
                splice_lanes(tables, 7, digits[7], sums[7], sums[6]);
            digits[pairs--]++;
        }
    }
}

AVX2_FUNCTION static void join_lanes_avx2(const JoinTables *tables, uint32_t pairs, Sums4 *firsts,
                                          Pieces4 *seconds, Product totals[LANES])
{
    join_lanes(tables, pairs, firsts, seconds, totals);
}

static void run_batch(Joiner *joiner, uint32_t pairs)
{
    JoinBatch *batch = &joiner->batches[pairs];
    Sums4 *firsts = batch->firsts.data;
    Pieces4 *seconds = batch->seconds.data;
    const size_t count = pairing_count(pairs);
    Product totals[LANES] = {0};
    if (pairs >= 3 && ktour_best_variant() == VARIANT_AVX2)
        join_lanes_avx2(joiner->tables, pairs, firsts, seconds, totals);
    else if (pairs >= 3)
        join_lanes(joiner->tables, pairs, firsts, seconds, totals);
    /* One pair always makes a cycle with itself, and two with any other two. */
    for (size_t i = 0; pairs < 3 && i < count * count; i++)
        for (uint32_t lane = 0; lane < LANES && (pairs == 1 || i / count != i % count); lane++)
            totals[lane] += (Product)firsts[i / count][lane] * seconds[i % count][lane];
    for (uint32_t lane = 0; lane < batch->filled; lane++) {
        /* Shifts within a piece are short, and the total has room for them. */
        const Product total = totals[lane] << batch->shifts[lane] % PIECE_BITS;
        const Word words[2] = {(Word)total, (Word)(total >> WORD_BITS)};
        mpz_t term, shifted;
        mpz_roinit_n(term, words, 2);
        if (batch->shifts[lane] < PIECE_BITS) {
            mpz_add(joiner->total, joiner->total, term);
            continue;
        }
        mpz_init(shifted);
        mpz_mul_2exp(shifted, term, batch->shifts[lane] / PIECE_BITS * PIECE_BITS);
        mpz_add(joiner->total, joiner->total, shifted);
        mpz_clear(shifted);
    }
    memset(firsts, 0, count * sizeof *firsts);
    memset(seconds, 0, count * sizeof *seconds);
    batch->filled = 0;
}

static bool add_to_batch(Joiner *joiner, List first, List second, uint32_t pairs, uint32_t shift)
{
    JoinBatch *batch = &joiner->batches[pairs];
    const size_t count = pairing_count(pairs);
    if (!scratch_reserve(&batch->firsts, (count + count / 4) * sizeof(Sums4), budget_of(joiner)) ||
        !scratch_reserve(&batch->seconds, count * sizeof(Pieces4), budget_of(joiner)))
        return false;
    const uint32_t lane = batch->filled++;
    uint64_t *firsts = (uint64_t *)batch->firsts.data + lane;
    uint32_t *seconds = (uint32_t *)batch->seconds.data + lane;
    for (size_t i = 0; i < first.length; i++)
        firsts[(first.keys[i] - FIRST_KEY) * LANES] += first.counts[i];
    for (size_t i = 0; i < second.length; i++)
        seconds[(second.keys[i] - FIRST_KEY) * LANES] = second.counts[i];
    batch->shifts[lane] = shift;
    if (batch->filled == LANES)
        run_batch(joiner, pairs);
    return true;
}

static bool reserve_list(const Joiner *joiner, ListRoom *room, size_t length, List *list)
{
    if (!scratch_reserve(&room->keys, length * sizeof(Key), budget_of(joiner)) ||
        !scratch_reserve(&room->counts, length * sizeof(uint32_t), budget_of(joiner)))
        return false;
    *list = (List){room->keys.data, room->counts.data, 0};
    return true;
}

static bool take_piece(const Joiner *joiner, const Run *runs, uint32_t piece, ListRoom *room,
                       List *list)
{
    if (!reserve_list(joiner, room, runs->total, list))
        return false;
    for (const Run *run = runs; run; list->length += run->count, run = run->next) {
        ktour_run_keys(run, NULL, list->keys + list->length);
        ktour_counts_piece(run->counts, count_size(run->bits), run->count, piece,
                           list->counts + list->length);
    }
    return true;
}

static bool join_densely(Joiner *joiner, const Run *first, List second, uint32_t pairs,
                         uint32_t shift)
{
    List one;
    for (uint32_t piece = 0, bits = list_bits(first); piece * PIECE_BITS < bits; piece++)
        if (!take_piece(joiner, first, piece, &joiner->first, &one) ||
            !add_to_batch(joiner, one, second, pairs, shift + piece * PIECE_BITS))
            return false;
    return true;
}

/* Sorts the states by their top digits, and takes those off. Those of a digit begin at its
 * `starts`. Most come in long stretches with one digit. */
static void sort_by_digit(List list, uint32_t pairs, List sorted, size_t starts[2 * MAX_PAIRS + 1])
{
    const Key rest = pairing_count(pairs - 1);
    Key digit = 0;
    for (size_t i = 0; i < list.length; i++) {
        if (list.keys[i] - FIRST_KEY - digit * rest >= rest)
            digit = (list.keys[i] - FIRST_KEY) / rest;
        starts[digit + 2]++;
    }
    for (uint32_t i = 2; i <= 2 * pairs; i++)
        starts[i] += starts[i - 1];
    for (size_t i = 0; i < list.length; i++) {
        if (list.keys[i] - FIRST_KEY - digit * rest >= rest)
            digit = (list.keys[i] - FIRST_KEY) / rest;
        const size_t place = starts[digit + 1]++;
        sorted.keys[place] = list.keys[i] - digit * rest;
        sorted.counts[place] = list.counts[i];
    }
}

/* A splice makes many pairings into one, so the first list is added up anew, as in a stage. */
static bool join_lists(Joiner *joiner, const Run *first, List second, uint32_t pairs,
                       uint32_t shift)
{
    if (pairs <= joiner->tables->dense_pairs)
        return join_densely(joiner, first, second, pairs, shift);
    Gatherer *gatherer = joiner->gatherer;
    List sorted;
    size_t starts[2 * MAX_PAIRS + 1] = {0};
    bool fits = reserve_list(joiner, &joiner->seconds[pairs - 1], second.length, &sorted);
    if (fits)
        sort_by_digit(second, pairs, sorted, starts);
    for (uint32_t digit = 0; fits && digit < 2 * pairs - 1; digit++) {
        const List block = {sorted.keys + starts[digit], sorted.counts + starts[digit],
                            starts[digit + 1] - starts[digit]};
        if (block.length == 0)
            continue;
        const Run *spliced;
        PageList pages = {0};
        fits = ktour_gather(gatherer, &(Source){first, 1, true, splice_for(pairs, digit)}, 1,
                            pairs - 1, &spliced) &&
               !should_stop(joiner->control);
        pages_take_over(&pages, &gatherer->pages);
        fits = fits && (!spliced || join_lists(joiner, spliced, block, pairs - 1, shift));
        ktour_pages_release(&pages, &gatherer->cache);
    }
    return fits;
}

bool ktour_join(Joiner *joiner, const Run *first, const Run *second, uint32_t pairs, uint32_t shift)
{
    List other;
    for (uint32_t piece = 0, bits = list_bits(second); piece * PIECE_BITS < bits; piece++)
        if (!take_piece(joiner, second, piece, &joiner->seconds[pairs], &other) ||
            !join_lists(joiner, first, other, pairs, shift + piece * PIECE_BITS))
            return false;
    return true;
}

void ktour_join_flush(Joiner *joiner)
{
    for (uint32_t pairs = 1; pairs <= MAX_DENSE_PAIRS; pairs++)
        if (joiner->batches[pairs].filled > 0)
            run_batch(joiner, pairs);
}

void ktour_joiner_trim(Joiner *joiner)
{
    Budget *budget = budget_of(joiner);
    for (JoinBatch *batch = joiner->batches; batch <= joiner->batches + MAX_DENSE_PAIRS; batch++) {
        ktour_scratch_free(&batch->firsts, budget);
        ktour_scratch_free(&batch->seconds, budget);
        batch->filled = 0;
    }
    for (uint32_t pairs = 0; pairs <= MAX_PAIRS + 1; pairs++) {
        ListRoom *room = pairs <= MAX_PAIRS ? &joiner->seconds[pairs] : &joiner->first;
        ktour_scratch_free(&room->keys, budget);
        ktour_scratch_free(&room->counts, budget);
    }
}
