/* The arithmetic on keys against pairings that are spelt out. */
#include "../support/unit.h"
#include "base/memory.h"
#include "pairing_helpers.h"

enum {
    KEYS = 64
};

static Key spliced_slowly(Key key, Splice splice)
{
    Mates mates = spell(key, splice.pairs);
    uint32_t tips[2] = {2U * splice.low, 2U * splice.high + !is_end(splice.high)};
    if (mates.of[tips[0]] == tips[1])
        return LOOP;
    for (uint32_t i = 0; i < 2; i++) {
        const uint32_t far_end = mates.of[tips[i]];
        mates.of[tips[i]] = NO_MATE;
        tips[i] = far_end == NO_MATE ? tips[i] : far_end;
    }
    join(&mates, tips[0], tips[1]);
    return key_of(&mates);
}

static void check_splice(Splicer *splicer, Splice splice, Random *random)
{
    Key before[KEYS], after[KEYS];
    for (uint32_t i = 0; i < KEYS; i++)
        before[i] = after[i] = random_key(random, splice.pairs);
    ktour_splice(splicer, splice, after, KEYS);
    for (uint32_t i = 0; i < KEYS; i++)
        assert_int_equal(after[i], spliced_slowly(before[i], splice));
}

TEST(every_splice_is_right_with_and_without_tables)
{
    Random random = {1};
    for (uint64_t allowance = 0; allowance <= MEBIBYTE; allowance += MEBIBYTE) {
        Budget budget = {.limit = 2 * MEBIBYTE};
        Splicer *splicer = ktour_splicer_new(&budget, allowance);
        for (uint32_t pairs = 0; pairs <= MAX_PAIRS; pairs++)
            for (uint32_t high = 0; high <= 4 * pairs; high++)
                for (uint32_t low = 0; low + is_end(high) <= high; low++) {
                    const uint32_t left = pairs + 1 - is_end(low) - is_end(high);
                    if (left > 0 && left <= MAX_PAIRS)
                        check_splice(splicer, (Splice){(uint8_t)pairs, (uint8_t)low, (uint8_t)high},
                                     &random);
                }
        ktour_splicer_free(splicer);
        assert_int_equal(budget.used, 0);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_splice_is_right_with_and_without_tables),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
