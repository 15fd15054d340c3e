/* The arithmetic on keys against pairings that are spelt out. Only boards too large for a test
 * reach the most pairs. */
#include "../support/unit.h"
#include "base/memory.h"
#include "base/random.h"
#include "sweep/pairing.h"

enum {
    PLACES = 4 * MAX_PAIRS + 2,
    NO_MATE = UINT8_MAX,
    KEYS = 64
};

/* The mate of each place. A second new end in one gap cannot have a place, so all are doubled. */
typedef struct {
    uint8_t of[2 * PLACES];
} Mates;

static void join(Mates *mates, uint32_t a, uint32_t b)
{
    mates->of[a] = (uint8_t)b;
    mates->of[b] = (uint8_t)a;
}

static Mates spell(Key key, uint32_t pairs)
{
    Mates mates;
    uint32_t ends[2 * MAX_PAIRS], rest = key - FIRST_KEY;
    for (uint32_t i = 0; i < 2 * PLACES; i++)
        mates.of[i] = NO_MATE;
    for (uint32_t i = 0; i < 2 * MAX_PAIRS; i++)
        ends[i] = 2 * (2 * i + 1);
    for (; pairs > 0; rest %= pairing_count(pairs)) {
        const uint32_t mate = 1 + rest / pairing_count(--pairs);
        join(&mates, ends[0], ends[mate]);
        for (uint32_t i = 0; i < 2 * pairs; i++)
            ends[i] = ends[i + 1 + (i + 1 >= mate)];
    }
    return mates;
}

static Key key_of(const Mates *mates)
{
    uint32_t number = 0;
    for (uint32_t end = 0; end < 2 * PLACES; end++) {
        if (mates->of[end] == NO_MATE || mates->of[end] < end)
            continue;
        uint32_t later = 0, before_mate = 0;
        for (uint32_t other = end + 1; other < 2 * PLACES; other++)
            if (mates->of[other] != NO_MATE && mates->of[other] >= end) {
                later++;
                before_mate += other < mates->of[end];
            }
        number = number * later + before_mate;
    }
    return FIRST_KEY + number;
}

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
        before[i] = after[i] = FIRST_KEY + random_below(random, pairing_count(splice.pairs));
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
                    const uint32_t pairs_after = pairs + 1 - is_end(low) - is_end(high);
                    if (pairs_after > 0 && pairs_after <= MAX_PAIRS)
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
