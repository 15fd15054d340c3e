/* Gathering by blocks against splicing each key and sorting, in every variant that the CPU runs. */
#include <stdlib.h>
#include <string.h>

#include "../support/unit.h"
#include "base/memory.h"
#include "pairing_helpers.h"
#include "states/gather.h"

enum {
    MOST_SOURCES = 3,
    MOST_STATES = 1 << 20
};

typedef struct {
    Key key;
    uint64_t count;
} State;

static uint32_t most_bits; /* of a count, in this round */
static State expected[MOST_STATES], found[MOST_STATES];

static int by_key(const void *one, const void *other)
{
    const Key a = ((const State *)one)->key, b = ((const State *)other)->key;
    return (a > b) - (a < b);
}

/* Sorted, without loops and zeros, and each key once. */
static size_t tidy(State *states, size_t count)
{
    qsort(states, count, sizeof *states, by_key);
    size_t kept = 0;
    for (size_t i = 0; i < count; i++)
        if (kept > 0 && states[kept - 1].key == states[i].key)
            states[kept - 1].count += states[i].count;
        else if (states[i].key != LOOP && states[i].count > 0)
            states[kept++] = states[i];
    return kept;
}

/* Appends the states of a source, as its splice leaves them. */
static size_t read_source(Splicer *splicer, const Source *source, State *states, size_t count)
{
    static Key keys[1 << 15];
    for (const Run *run = source->list; run; run = run->next) {
        ktour_run_keys(run, NULL, keys);
        if (source->spliced)
            ktour_splice(splicer, source->splice, keys, run->count);
        for (uint32_t i = 0; i < run->count; i++) {
            states[count] = (State){keys[i], array_get(run->counts, count_size(run->bits), i)};
            assert_in_range(bit_length(states[count++].count), 0, run->bits);
        }
    }
    return count;
}

/* Whole stretches of keys, slots of a block in any order, or narrow keys. */
static void add_states(ListWriter *writer, uint32_t pairs, NarrowKey base, uint32_t span,
                       Random *random)
{
    static uint32_t counts[BLOCK_KEYS + 1], keys[BLOCK_KEYS + 1];
    const uint32_t form = random_below(random, 4), bits = 1 + random_below(random, most_bits);
    const uint32_t one_in = form == 0 ? 1 : 1U << random_below(random, 7);
    const bool is_narrow = form == 1 && pairs > BLOCK_PAIRS;
    Sums sums = {counts, MEDIUM_COUNT, 0};
    for (uint32_t i = 0; i < span; i++)
        if (random_below(random, one_in) == 0) {
            /* Counts that are all ones try the bound on their sums. */
            counts[++sums.count] =
                (uint32_t)(random_next(random) | (form == 2 ? UINT64_MAX : 0)) >> (32 - bits) |
                (form > 0);
            keys[sums.count] =
                (is_narrow ? base : 0) + FIRST_KEY + (form == 2 ? i * 101 % span : i);
        }
    assert_true(ktour_list_add_sums(writer, &sums, bits, is_narrow ? 0 : base, form ? keys : NULL,
                                    sizeof *keys, is_narrow ? sizeof(NarrowKey) : sizeof(Slot)));
}

static Source random_source(Gatherer *gatherer, uint32_t target_pairs, Random *random)
{
    Source source = {.weight = 1, .spliced = random_below(random, 5) > 0};
    const uint32_t pairs =
        target_pairs - source.spliced + (source.spliced ? random_below(random, 3) : 0);
    while (source.spliced &&
           (source.splice.pairs != pairs || pairs_after(source.splice) != target_pairs ||
            source.splice.low + is_end(source.splice.high) > source.splice.high ||
            (pairs > BLOCK_PAIRS && !keeps_first_pair(source.splice))))
        source.splice = (Splice){(uint8_t)pairs, (uint8_t)random_below(random, 4 * pairs + 1),
                                 (uint8_t)random_below(random, 4 * pairs + 1)};
    ListWriter writer = {&gatherer->pages, &gatherer->cache, .head = NULL};
    const uint32_t keys = (uint32_t)pairing_count(pairs),
                   span = keys < BLOCK_KEYS ? keys : BLOCK_KEYS;
    for (uint32_t block = 0; !writer.head || block < keys / span;) {
        add_states(&writer, pairs, block % (keys / span) * span, span, random);
        block += 1 + random_below(random, 1 + keys / span / 6);
    }
    source.list = writer.head;
    return source;
}

TEST(blocks_add_up_as_single_keys_do)
{
    Random random = {1};
    uint32_t by_blocks = 0, in_one_block = 0;
    Budget budget = {.limit = 512 * MEBIBYTE};
    Splicer *plain = ktour_splicer_new(&budget, 0);
    for (uint32_t round = 0; round < 600; round++) {
        most_bits = 6 + random_below(&random, round < 120 ? 17 : 27);
        PagePool pool;
        ktour_page_pool_init(&pool, &budget, 64);
        Gatherer gatherer = {{.pool = &pool},
                             .splicer = ktour_splicer_new(&budget, round % 8 ? MEBIBYTE : 0),
                             .variant = round % (1 + ktour_best_variant())};
        const uint32_t pairs = round < 120 ? BLOCK_PAIRS + round % 7 % 4 : 2 + round % 5,
                       count = 1 + random_below(&random, MOST_SOURCES);
        Source sources[MOST_SOURCES], result = {0};
        Inflow inflow = {sources, count, .bits = 32};
        size_t wanted = 0;
        for (uint32_t i = 0; i < count; i++) {
            sources[i] = random_source(&gatherer, pairs, &random);
            wanted = read_source(plain, &sources[i], expected, wanted);
            inflow.states += sources[i].list->total;
        }
        by_blocks += round < 120 && ktour_suits_blocks(&inflow, pairs);
        /* The first gathering earns the tables for the second. */
        assert_true(ktour_gather(&gatherer, sources, count, pairs, &result.list));
        in_one_block += pairs <= BLOCK_PAIRS && ktour_gather_one_block(&gatherer, sources, count,
                                                                       pairs, &result.list) == DONE;
        assert_true(ktour_gather(&gatherer, sources, count, pairs, &result.list));
        const size_t listed = read_source(plain, &result, found, 0);
        assert_int_equal(listed, result.list ? result.list->total : 0);
        wanted = tidy(expected, wanted);
        assert_int_equal(tidy(found, listed), wanted);
        assert_true(memcmp(found, expected, wanted * sizeof(State)) == 0);
        ktour_gatherer_free(&gatherer);
        ktour_splicer_free(gatherer.splicer);
        ktour_page_pool_free(&pool);
    }
    ktour_splicer_free(plain);
    assert_int_equal(budget.used, 0);
    assert_true(by_blocks > 90 && in_one_block > 250);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(blocks_add_up_as_single_keys_do),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
