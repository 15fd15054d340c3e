/* Whatever one accident does to a ledger, no unit is ever credited with a wrong count. */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "../support/counting.h"
#include "../support/problems.h"
#include "../support/unit.h"
#include "ledger/ledger.h"

enum {
    MOST_BYTES = 4096,
    MOST_UNITS = 16
};

typedef struct {
    char bytes[MOST_BYTES];
    size_t size;
} Bytes;

/* What a ledger vouches for: nothing, if it is refused. */
typedef struct {
    uint64_t finished;
    uint64_t signatures[MOST_UNITS];
} Credit;

static Bytes ledger_of(EngineChoice engine)
{
    char path[] = "ledger-XXXXXX";
    const int file = mkstemp(path);
    assert_true(file >= 0);
    Question question = {.problem = make_problem("3x4", TOUR_OPEN, NULL, NULL, NULL),
                         .by_start = true};
    Settings settings = plain_settings(engine, 1);
    settings.ledger = path;
    Result answer;
    answer_or_fail(&question, &settings, &answer);
    ktour_totals_free(&answer.totals);
    ktour_problem_free(&question.problem);
    close(file);

    Bytes text;
    FILE *stream = fopen(path, "rb");
    assert_non_null(stream);
    text.size = fread(text.bytes, 1, sizeof text.bytes, stream);
    fclose(stream);
    unlink(path);
    assert_in_range(text.size, 1, MOST_BYTES - 1);
    return text;
}

static Credit credit_of(Bytes *text)
{
    FILE *stream = fmemopen(text->bytes, text->size, "r");
    Error error;
    LedgerReader reader;
    Plan plan = {0};
    Tally tally = {0};
    Credit credit = {0};
    if (ktour_ledger_reader_init(&reader, stream, "ledger", &error) == KTOUR_OK) {
        assert_ok(ktour_ledger_read_plan(&reader, UINT64_MAX, &plan, &error));
        assert_in_range(plan.unit_count, 1, MOST_UNITS);
        assert_ok(ktour_tally_init(&tally, &plan, &error));
        assert_ok(ktour_ledger_read_records(&reader, &tally, &(Observer){0}, &error));
        credit.finished = tally.finished;
        memcpy(credit.signatures, tally.signatures, plan.unit_count * sizeof *tally.signatures);
    }
    ktour_tally_free(&tally);
    ktour_plan_free(&plan);
    ktour_ledger_reader_free(&reader);
    fclose(stream);
    return credit;
}

static void assert_less_but_right(Bytes *damaged, const Credit *whole)
{
    const Credit credit = credit_of(damaged);
    assert_true(credit.finished < whole->finished);
    for (size_t unit = 0; unit < MOST_UNITS; unit++)
        if (credit.signatures[unit])
            assert_int_equal(credit.signatures[unit], whole->signatures[unit]);
}

TEST(each_flipped_bit_lost_byte_and_cut_is_noticed)
{
    for (EngineChoice engine = ENGINE_BACKTRACK; engine <= ENGINE_SWEEP; engine++) {
        Bytes sound = ledger_of(engine);
        const Credit whole = credit_of(&sound);
        assert_true(whole.finished > 1);
        /* The last byte is a newline, without which nothing is lost. */
        for (size_t at = 0; at + 1 < sound.size; at++) {
            Bytes text = sound;
            for (int bit = 0; bit < 8; bit++) {
                text.bytes[at] = (char)(sound.bytes[at] ^ 1 << bit);
                assert_less_but_right(&text, &whole);
            }
            memcpy(text.bytes + at, sound.bytes + at + 1, --text.size - at);
            assert_less_but_right(&text, &whole);
            text.size = at;
            assert_less_but_right(&text, &whole);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_flipped_bit_lost_byte_and_cut_is_noticed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
