/* The join against following each two pairings round. */
#include <string.h>

#include "../support/unit.h"
#include "base/memory.h"
#include "halves/join.h"
#include "pairing_helpers.h"

enum {
    MOST_STATES = 12,
    MOST_BITS = 100
};

typedef struct {
    uint32_t count;
    Key keys[MOST_STATES];
    mpz_t counts[MOST_STATES];
    const Run *list;
} States;

static bool make_one_cycle(Key first, Key second, uint32_t pairs)
{
    const Mates one = spell(first, pairs), other = spell(second, pairs);
    uint32_t length = 0, end = 2;
    do {
        end = other.of[one.of[end]];
        length++;
    } while (end != 2);
    return length == pairs;
}

/* Different keys, with counts that are all ones as often as not. */
static void draw_states(States *states, uint32_t pairs, PageList *block, PageCache *cache,
                        Random *random)
{
    const uint32_t bits = 1 + random_below(random, MOST_BITS);
    const size_t size = count_size(bits), part = size < sizeof(Word) ? size : sizeof(Word);
    states->count = 0;
    for (uint32_t i = 0; i < MOST_STATES; i++) {
        const Key key = states->keys[states->count] = random_key(random, pairs);
        uint32_t first = 0;
        while (states->keys[first] != key)
            first++;
        states->count += first == states->count;
    }
    Run *run = list_add_run(&(ListWriter){block, cache, .head = NULL}, states->count, 0, bits,
                            key_size_for(pairs));
    assert_int_equal(run->count, states->count);
    memset(run->counts, 0, states->count * size);
    for (uint32_t i = 0; i < states->count; i++) {
        mpz_init(states->counts[i]);
        mpz_ui_pow_ui(states->counts[i], 2, bits);
        mpz_sub_ui(states->counts[i], states->counts[i], 1);
        mpz_fdiv_q_ui(states->counts[i], states->counts[i], 1 + random_below(random, 2) * i);
        mpz_export((char *)run->counts + i * size, NULL, -1, part, 0, 0, states->counts[i]);
    }
    ktour_run_set_keys(run, states->keys, sizeof(Key));
    states->list = run;
}

static void join_at_random(Joiner *joiner, uint32_t pairs, PagePool *pool, Random *random,
                           mpz_t expected)
{
    PageCache cache = {.pool = pool};
    PageList blocks[2] = {{0}};
    States first, second;
    draw_states(&first, pairs, &blocks[0], &cache, random);
    draw_states(&second, pairs, &blocks[1], &cache, random);
    const uint32_t shift = random_below(random, 3);
    assert_true(ktour_join(joiner, first.list, second.list, pairs, shift));
    for (uint32_t i = 0; i < first.count; i++) {
        mpz_mul_2exp(first.counts[i], first.counts[i], shift);
        for (uint32_t j = 0; j < second.count; j++)
            if (make_one_cycle(first.keys[i], second.keys[j], pairs))
                mpz_addmul(expected, first.counts[i], second.counts[j]);
        mpz_clear(first.counts[i]);
    }
    for (uint32_t j = 0; j < second.count; j++)
        mpz_clear(second.counts[j]);
}

/* Every key with the largest count of one piece: the sums of a lane are then at their bound. */
static void join_full_lists(Joiner *joiner, uint32_t pairs, PagePool *pool, mpz_t expected)
{
    static uint32_t counts[1 + BLOCK_KEYS];
    ListWriter writer = {&(PageList){0}, &(PageCache){.pool = pool}, .head = NULL};
    const uint32_t keys = (uint32_t)pairing_count(pairs);
    uint64_t cycles = 0;
    for (uint32_t key = FIRST_KEY; key <= keys; key++) {
        counts[key] = UINT16_MAX;
        cycles += make_one_cycle(FIRST_KEY, key, pairs);
    }
    assert_true(
        ktour_list_add_sums(&writer, &(Sums){counts, MEDIUM_COUNT, keys}, 16, 0, NULL, 0, 0));
    assert_true(ktour_join(joiner, writer.head, writer.head, pairs, 2));
    mpz_add_ui(expected, expected, 4 * cycles * keys * UINT16_MAX * UINT16_MAX);
}

static void try_joins(Variant variant, uint32_t dense_pairs, Random *random)
{
    Budget budget = {.limit = 256 * MEBIBYTE};
    PagePool pool;
    JoinTables tables;
    Gatherer gatherer = {{.pool = &pool}, ktour_splicer_new(&budget, MEBIBYTE), .variant = variant};
    Joiner joiner = {&tables, &gatherer, .control = &(Control){0}};
    ktour_page_pool_init(&pool, &budget, MOST_BITS);
    assert_true(ktour_join_tables_init(&tables, dense_pairs, gatherer.splicer));
    mpz_t expected;
    mpz_inits(expected, joiner.total, NULL);
    for (uint32_t i = 0; i < (dense_pairs < MAX_DENSE_PAIRS ? 3 : 1) * MAX_PAIRS; i++)
        join_at_random(&joiner, 1 + i % MAX_PAIRS, &pool, random, expected);
    join_full_lists(&joiner, MAX_DENSE_PAIRS, &pool, expected);
    ktour_join_flush(&joiner);
    assert_true(mpz_sgn(expected) > 0 && mpz_cmp(joiner.total, expected) == 0);
    mpz_clears(expected, joiner.total, NULL);
    ktour_joiner_trim(&joiner);
    ktour_gatherer_free(&gatherer);
    ktour_join_tables_free(&tables, &budget);
    ktour_splicer_free(gatherer.splicer);
    ktour_page_pool_free(&pool);
    assert_int_equal(budget.used, 0);
}

TEST(joins_are_exact_for_all_pairs_and_sizes_of_counts)
{
    Random random = {1};
    for (Variant variant = VARIANT_PORTABLE; variant <= ktour_best_variant(); variant++) {
        try_joins(variant, 1, &random);
        try_joins(variant, 4, &random);
        try_joins(variant, MAX_DENSE_PAIRS, &random);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(joins_are_exact_for_all_pairs_and_sizes_of_counts),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
