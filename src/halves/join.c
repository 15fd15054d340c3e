/* Why nothing overflows. In a batch, counts are cut into pieces of 16 bits, which are joined
 * separately. Each sum in a lane adds up pieces of different states of the first half, which make
 * one cycle with some pairing of the second. With k pairs there are 2^(k-1) (k-1)! such pairings,
 * which for 6 is below 2^12; so sums stay below 2^28. A lane adds up at most 10,395 products of a
 * sum and a piece, which is below 2^58. */
#include "halves/join.h"

#include <string.h>

#include "base/cpu.h"

_Static_assert(MAX_DENSE_PAIRS <= 6, "the sums of a lane fit in 32 bits, and its total in 58");

typedef uint32_t Lanes __attribute__((vector_size(LANES * sizeof(uint32_t)), aligned(4)));
typedef uint16_t Pieces[LANES];
__extension__ typedef unsigned __int128 Wide;

enum {
    PIECE_BITS = 16,
    PART_BITS = 32 /* of the counts in a part of a second list */
};

/* The second half's pair of the first end and the one `digit` + 1 after it. */
static Splice splice_for(uint32_t pairs, uint32_t digit)
{
    return (Splice){(uint8_t)pairs, 1, (uint8_t)(2 * digit + 3)};
}

static void list_origins(uint32_t *origins, uint32_t pairs, Splicer *splicer)
{
    const uint32_t count = (uint32_t)pairing_count(pairs), rest = count / (2 * pairs - 1);
    Key keys[BLOCK_KEYS]; /* as many as six pairs have */
    uint8_t found[BLOCK_KEYS];
    for (uint32_t digit = 0; digit < 2 * pairs - 1; digit++, origins += rest * (2 * pairs - 2)) {
        for (uint32_t i = 0; i < count; i++)
            keys[i] = FIRST_KEY + i;
        ktour_splice(splicer, splice_for(pairs, digit), keys, count);
        memset(found, 0, rest);
        for (uint32_t i = 0; i < count; i++)
            if (keys[i] != LOOP)
                origins[(keys[i] - FIRST_KEY) * (2 * pairs - 2) + found[keys[i] - FIRST_KEY]++] = i;
    }
}

bool ktour_join_tables_init(JoinTables *tables, uint32_t dense_pairs, Splicer *splicer)
{
    *tables = (JoinTables){.dense_pairs = dense_pairs};
    for (uint32_t pairs = 3; pairs <= dense_pairs; pairs++) {
        if (!scratch_reserve(&tables->origins[pairs],
                             pairing_count(pairs) * (2 * pairs - 2) * sizeof(uint32_t),
                             splicer->budget))
            return false;
        list_origins(tables->origins[pairs].data, pairs, splicer);
    }
    return true;
}

void ktour_join_tables_free(JoinTables *tables, Budget *budget)
{
    for (uint32_t pairs = 0; pairs <= MAX_DENSE_PAIRS; pairs++)
        ktour_scratch_free(&tables->origins[pairs], budget);
}

/* Splices a pair into all pairings. Each that is left has 2 `pairs` - 2 origins. */
FOR_EACH_VARIANT void splice_lanes(const JoinTables *tables, uint32_t pairs, uint32_t digit,
                                   const Lanes *from, Lanes *restrict to)
{
    const size_t rest = pairing_count(pairs - 1), terms = 2 * pairs - 2;
    const uint32_t *origin = (const uint32_t *)tables->origins[pairs].data + digit * rest * terms;
    for (size_t i = 0; i < rest; i++, origin += terms) {
        Lanes sum = from[origin[0]];
#pragma GCC unroll 12
        for (size_t term = 1; term < terms; term++)
            sum += from[origin[term]];
        to[i] = sum;
    }
}

FOR_EACH_VARIANT void join_three_pairs(const JoinTables *tables, Lanes *firsts, Pieces *seconds,
                                       uint64_t totals[LANES])
{
    Lanes factors[15];
    for (uint32_t digit = 0; digit < 5; digit++) {
        Lanes left[3];
        splice_lanes(tables, 3, digit, firsts, left);
        for (uint32_t i = 0; i < 3; i++)
            factors[3 * digit + i] = left[(i + 1) % 3] + left[(i + 2) % 3];
    }
    for (uint32_t i = 0; i < 15; i++) {
        uint32_t own[LANES];
        memcpy(own, &factors[i], sizeof own);
#pragma GCC unroll 1
        for (uint32_t lane = 0; lane < LANES; lane++)
            totals[lane] += (uint64_t)own[lane] * seconds[i][lane];
    }
}

/* For three pairs or more. The sums for fewer pairs follow those for more in `firsts`. */
FOR_EACH_VARIANT void join_lanes(const JoinTables *tables, uint32_t most, Lanes *firsts,
                                 Pieces *seconds, uint64_t totals[LANES])
{
    uint32_t digits[MAX_DENSE_PAIRS + 1] = {0};
    Lanes *sums[MAX_DENSE_PAIRS + 1] = {NULL};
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
            else
                splice_lanes(tables, 6, digits[6], sums[6], sums[5]);
            digits[pairs--]++;
        }
    }
}

AVX2_FUNCTION static void join_lanes_avx2(const JoinTables *tables, uint32_t pairs, Lanes *firsts,
                                          Pieces *seconds, uint64_t totals[LANES])
{
    join_lanes(tables, pairs, firsts, seconds, totals);
}

AVX512_FUNCTION static void join_lanes_avx512(const JoinTables *tables, uint32_t pairs,
                                              Lanes *firsts, Pieces *seconds,
                                              uint64_t totals[restrict LANES])
{
    join_lanes(tables, pairs, firsts, seconds, totals);
}

static void add_shifted(mpz_t total, Wide term, uint32_t shift)
{
    const Word words[2] = {(Word)term, (Word)(term >> WORD_BITS)};
    mpz_t value, shifted;
    mpz_init(shifted);
    mpz_mul_2exp(shifted, mpz_roinit_n(value, words, 2), shift);
    mpz_add(total, total, shifted);
    mpz_clear(shifted);
}

static Lanes *firsts_of(const JoinBatch *batch)
{
    return (Lanes *)(void *)((char *)batch->firsts.data +
                             -(uintptr_t)batch->firsts.data % sizeof(Lanes));
}

static void run_batch(Joiner *joiner, uint32_t pairs)
{
    JoinBatch *batch = &joiner->batches[pairs];
    Lanes *firsts = firsts_of(batch);
    Pieces *seconds = batch->seconds.data;
    const size_t count = pairing_count(pairs);
    uint64_t totals[LANES] = {0};
    if (pairs >= 3 && joiner->gatherer->variant == VARIANT_AVX512)
        join_lanes_avx512(joiner->tables, pairs, firsts, seconds, totals);
    else if (pairs >= 3 && joiner->gatherer->variant == VARIANT_AVX2)
        join_lanes_avx2(joiner->tables, pairs, firsts, seconds, totals);
    else if (pairs >= 3)
        join_lanes(joiner->tables, pairs, firsts, seconds, totals);
    /* One pair always makes a cycle with itself, and two with any other two. */
    for (size_t i = 0; pairs < 3 && i < count * count; i++)
        for (uint32_t lane = 0; lane < LANES && (pairs == 1 || i / count != i % count); lane++)
            totals[lane] += (uint64_t)firsts[i / count][lane] * seconds[i % count][lane];
    Wide sum = 0; /* of 16 terms below 2^(58 + 63) */
    for (uint32_t lane = 0; lane < batch->filled; lane++)
        if (batch->shifts[lane] < WORD_BITS)
            sum += (Wide)totals[lane] << batch->shifts[lane];
        else
            add_shifted(joiner->total, totals[lane], batch->shifts[lane]);
    add_shifted(joiner->total, sum, 0);
    memset(firsts, 0, count * sizeof *firsts);
    memset(seconds, 0, count * sizeof *seconds);
    batch->filled = 0;
}

/* A count from bit `from` on, to the end of that word. The run has so many bits. */
static inline Word bits_from(const Run *run, uint32_t i, uint32_t from)
{
    const size_t size = count_size(run->bits);
    return (size <= sizeof(Word) ? array_get(run->counts, size, i)
                                 : run->counts[i * (size / sizeof(Word)) + from / WORD_BITS]) >>
           from % WORD_BITS;
}

/* Writes a piece of each count to the lane's entry for its key. */
FOR_EACH_VARIANT void fill_lane(void *restrict lane, size_t size, const Run *list, uint32_t from)
{
    for (const Run *run = list; run; run = run->next) {
        const uint16_t *counts = (const void *)run->counts, *keys = listed_keys(run);
        const size_t count = from < run->bits ? run->count : 0,
                     first = (size_t)run->first - FIRST_KEY;
        if (run->bits <= PIECE_BITS && run->key_size == 0)
            for (size_t i = 0; i < count; i++)
                array_set(lane, size, (first + i) * LANES, counts[i]);
        else if (run->bits <= PIECE_BITS && run->key_size == sizeof *keys)
            for (size_t i = 0; i < count; i++)
                array_set(lane, size, (first + keys[i]) * LANES, counts[i]);
        else
            for (uint32_t i = 0; i < count; i++)
                array_set(lane, size, (key_at(run, i) - FIRST_KEY) * LANES,
                          (uint16_t)bits_from(run, i, from));
    }
}

static bool join_densely(Joiner *joiner, const Run *first, const Run *second, uint32_t pairs,
                         uint32_t shift)
{
    JoinBatch *batch = &joiner->batches[pairs];
    const size_t count = pairing_count(pairs);
    if (!scratch_reserve(&batch->firsts, (count + count / 4 + 1) * sizeof(Lanes),
                         budget_of(joiner->gatherer)) ||
        !scratch_reserve(&batch->seconds, count * sizeof(Pieces), budget_of(joiner->gatherer)))
        return false;
    const uint32_t first_bits = list_bits(first), second_bits = list_bits(second);
    for (uint32_t one = 0; one < first_bits; one += PIECE_BITS)
        for (uint32_t other = 0; other < second_bits; other += PIECE_BITS) {
            fill_lane((uint32_t *)firsts_of(batch) + batch->filled, sizeof(uint32_t), first, one);
            fill_lane((uint16_t *)batch->seconds.data + batch->filled, sizeof(uint16_t), second,
                      other);
            batch->shifts[batch->filled++] = shift + one + other;
            if (batch->filled == LANES)
                run_batch(joiner, pairs);
        }
    return true;
}

/* Keys mostly come in long stretches with one top digit, so the last is tried first. */
static inline Key top_digit(Key key, Key rest, Key last)
{
    return key - FIRST_KEY - last * rest < rest ? last : (key - FIRST_KEY) / rest;
}

/* Sorts the states into a run for each top digit, which is taken off. Their counts are PART_BITS of
 * the list's, from bit `from` on. */
static bool sort_by_digit(Joiner *joiner, const Run *list, uint32_t pairs, uint32_t from,
                          Run **parts)
{
    const Key rest = pairing_count(pairs - 1);
    const uint32_t left = list_bits(list) - from, bits = left < PART_BITS ? left : PART_BITS;
    uint32_t sizes[2 * MAX_PAIRS] = {0};
    Key digit = 0;
    for (const Run *run = list; run; run = run->next)
        for (uint32_t i = 0; from < run->bits && i < run->count; i++)
            sizes[digit = top_digit(key_at(run, i), rest, digit)]++;
    if (!scratch_reserve(&joiner->parts[pairs],
                         list->total * (MEDIUM_COUNT + sizeof(Key)) +
                             2 * pairs * (sizeof(Run) + sizeof(Key)),
                         budget_of(joiner->gatherer)))
        return false;
    char *free = joiner->parts[pairs].data;
    Key *keys[2 * MAX_PAIRS];
    for (uint32_t i = 0; i < 2 * pairs - 1; free += run_bytes(parts[i++])) {
        parts[i] = (Run *)(void *)free;
        *parts[i] = run_of(sizes[i], 0, bits, sizeof(Key));
        keys[i] = (Key *)(void *)((char *)parts[i]->counts + keys_offset(parts[i]));
    }
    for (const Run *run = list; run; run = run->next)
        for (uint32_t i = 0; from < run->bits && i < run->count; i++) {
            const Key key = key_at(run, i);
            digit = top_digit(key, rest, digit);
            Run *part = parts[digit]; // NOLINT: every digit has its part
            array_set(part->counts, count_size(bits), part->total, bits_from(run, i, from));
            keys[digit][part->total++] = key - digit * rest;
        }
    return true;
}

/* A splice makes many pairings into one, so the first list is added up anew, as in a stage. */
static bool join_part(Joiner *joiner, const Run *first, const Run *part, Splice splice,
                      uint32_t shift)
{
    Gatherer *gatherer = joiner->gatherer;
    const Run *spliced;
    PageList pages = {0};
    bool fits =
        ktour_gather(gatherer, &(Source){first, 1, true, splice}, 1, splice.pairs - 1U, &spliced) &&
        !should_stop(joiner->control);
    pages_take_over(&pages, &gatherer->pages);
    fits = fits && (!spliced || ktour_join(joiner, spliced, part, splice.pairs - 1U, shift));
    ktour_pages_release(&pages, &gatherer->cache);
    return fits;
}

bool ktour_join(Joiner *joiner, const Run *first, const Run *second, uint32_t pairs, uint32_t shift)
{
    if (pairs <= joiner->tables->dense_pairs)
        return join_densely(joiner, first, second, pairs, shift);
    Run *parts[2 * MAX_PAIRS];
    bool fits = true;
    for (uint32_t from = 0, bits = list_bits(second); fits && from < bits; from += PART_BITS) {
        fits = sort_by_digit(joiner, second, pairs, from, parts);
        for (uint32_t digit = 0; fits && digit < 2 * pairs - 1; digit++)
            fits = parts[digit]->count == 0 ||
                   join_part(joiner, first, parts[digit], splice_for(pairs, digit), shift + from);
    }
    return fits;
}

void ktour_join_flush(Joiner *joiner)
{
    for (uint32_t pairs = 1; pairs <= MAX_DENSE_PAIRS; pairs++)
        if (joiner->batches[pairs].filled > 0)
            run_batch(joiner, pairs);
}

void ktour_joiner_trim(Joiner *joiner)
{
    Budget *budget = budget_of(joiner->gatherer);
    for (JoinBatch *batch = joiner->batches; batch <= joiner->batches + MAX_DENSE_PAIRS; batch++) {
        ktour_scratch_free(&batch->firsts, budget);
        ktour_scratch_free(&batch->seconds, budget);
        batch->filled = 0;
    }
    for (uint32_t pairs = 0; pairs <= MAX_PAIRS; pairs++)
        ktour_scratch_free(&joiner->parts[pairs], budget);
}
