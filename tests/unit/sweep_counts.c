/* Sums of counts of every size, against GMP's integers. */
#include "../support/unit.h"
#include "base/random.h"
#include "states/counts.h"

enum {
    SLOTS = 8,
    TERMS = 8,
    MOST_WEIGHT = 4,
    HEADROOM = 6, /* bits for twice so many terms of such a weight */
    MOST_BITS = 450,
    MOST_WORDS = (MOST_BITS + HEADROOM) / WORD_BITS + 1
};

/* Room for an array of any size of count. */
typedef union {
    uint16_t shorts[1];
    uint32_t mediums[1];
    Word words[(1 + SLOTS) * MOST_WORDS];
} Array;

static void *element(Array *array, size_t size, size_t index)
{
    return (char *)array + index * size;
}

/* Adds terms with long runs of ones, which carry far. */
static void add_random_terms(const Sums *sums, uint32_t bits, mpz_t *expected, Random *random,
                             gmp_randstate_t digits)
{
    const size_t size = count_size(bits), part = size < sizeof(Word) ? size : sizeof(Word);
    const Word weight = 1 + random_below(random, 2) * random_below(random, MOST_WEIGHT);
    uint32_t slots[TERMS];
    Array terms = {.words = {0}};
    mpz_t term;
    mpz_init(term);
    for (uint32_t i = 0; i < TERMS; i++) {
        slots[i] = 1 + random_below(random, SLOTS);
        mpz_rrandomb(term, digits, bits);
        mpz_export(element(&terms, size, i), NULL, -1, part, 0, 0, term);
        mpz_addmul_ui(expected[slots[i]], term, weight);
    }
    ktour_sums_add(sums, slots, &terms, size, TERMS, weight);
    mpz_clear(term);
}

static void check_sums(Sums *sums, mpz_t *expected)
{
    uint64_t labels[1 + SLOTS];
    uint32_t bits, used = 0;
    size_t most_bits = 0;
    for (uint32_t slot = 1; slot <= SLOTS; slot++) {
        labels[slot] = slot;
        used += mpz_sgn(expected[slot]) != 0;
        if (mpz_sizeinbase(expected[slot], 2) > most_bits)
            most_bits = mpz_sizeinbase(expected[slot], 2);
    }
    assert_int_equal(ktour_sums_measure(sums, &bits), used);
    assert_int_equal(bits, most_bits);
    ktour_sums_pack(sums, labels, false);
    assert_int_equal(sums->count, used);

    Array copy;
    mpz_t sum;
    mpz_init(sum);
    ktour_sums_copy(sums, 1, used, &copy, count_size(bits));
    for (uint32_t i = 0; i < used; i++) {
        ktour_count_export(element(&copy, count_size(bits), i), count_size(bits), sum);
        assert_true(mpz_sgn(sum) != 0 && mpz_cmp(sum, expected[labels[1 + i]]) == 0);
    }
    mpz_clear(sum);
}

TEST(sums_are_exact_for_all_sizes_of_terms)
{
    Random random = {1};
    gmp_randstate_t digits;
    gmp_randinit_default(digits);
    for (uint32_t bits = 1; bits <= MOST_BITS; bits++)
        for (uint32_t fewer = 1; fewer <= bits; fewer += 7) {
            Array slots = {.words = {0}};
            Sums sums = {&slots, count_size(bits + HEADROOM < 32 ? 32 : bits + HEADROOM), SLOTS};
            mpz_t expected[1 + SLOTS];
            for (uint32_t slot = 1; slot <= SLOTS; slot++)
                mpz_init(expected[slot]);
            add_random_terms(&sums, bits, expected, &random, digits);
            add_random_terms(&sums, fewer, expected, &random, digits);
            check_sums(&sums, expected);
            for (uint32_t slot = 1; slot <= SLOTS; slot++)
                mpz_clear(expected[slot]);
        }
    gmp_randclear(digits);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sums_are_exact_for_all_sizes_of_terms),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
