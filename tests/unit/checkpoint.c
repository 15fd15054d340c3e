/* Sweeps that are stopped again and again, and go on from their checkpoints. */
#include <string.h>
#include <unistd.h>

#include "sweep/plan.h"
#include "sweep_helpers.h"

static char ledger[] = "checkpoint-test-XXXXXX";

static void refuse_warning(const char *warning, void *context)
{
    (void)context;
    fail_msg("%s", warning);
}

static ktour_status run_once(const Engine *engine, void *plan, Resources resources, uint64_t states,
                             mpz_t count)
{
    Error error;
    Checkpoint checkpoint = {ledger, 7, .warn = refuse_warning};
    void *counter;
    resources.control = &(Control){.most_states = states};
    resources.checkpoint = &checkpoint;
    assert_ok(ktour_checkpoint_attend(&checkpoint, 0, &error));
    assert_ok(engine->open(plan, &resources, &counter, &error));
    const ktour_status status = engine->count(counter, 0, count, &error);
    engine->close(counter);
    return status;
}

/* Each run has other threads, and one of two limits on its memory. Returns how many saved. */
static uint32_t count_with_stops(const char *size, const uint64_t memory[2], uint64_t states,
                                 const char *expected)
{
    const Engine *engine = &ktour_plain_sweep;
    Task *task = task_of(size, TOUR_OPEN);
    void *plan = plan_of(engine, &task->term, AMPLE);
    Number number;
    mpz_t count;
    mpz_init(count);
    uint32_t saves = 0;
    ktour_status status = KTOUR_INCOMPLETE;
    for (uint32_t run = 0; status == KTOUR_INCOMPLETE; run++) {
        assert_in_range(run, 0, 100);
        status = run_once(engine, plan, (Resources){1 + run % 3, .memory = memory[run % 2]}, states,
                          count);
        saves += status == KTOUR_INCOMPLETE && ktour_checkpoint_exists(ledger, 0);
    }
    assert_int_equal(status, KTOUR_OK);
    gmp_snprintf(number.digits, sizeof number, "%Zd", count);
    assert_string_equal(number.digits, expected);
    ktour_checkpoint_remove(ledger, 0);
    mpz_clear(count);
    engine->free(plan);
    free_task(task);
    return saves;
}

TEST(a_plain_sweep_goes_on_with_other_pages_and_threads)
{
    Task *task = task_of("4x150", TOUR_OPEN);
    const Number expected = count_of(&task->term, false, 1);
    free_task(task);
    assert_true(count_with_stops("4x150", (uint64_t[]){16 * MEBIBYTE, AMPLE.memory}, 50000,
                                 expected.digits) > 1);
}

TEST(a_plain_sweep_goes_on_within_its_pieces)
{
    assert_true(count_with_stops("6x7", (uint64_t[]){7 * MEBIBYTE, 7 * MEBIBYTE}, 1500000,
                                 "779938932") > 1);
}

static void count_warning(const char *warning, void *context)
{
    assert_non_null(strstr(warning, "another count is writing it"));
    ++*(uint32_t *)context;
}

static void save_number(Checkpoint *checkpoint, uint32_t number)
{
    ktour_checkpoint_begin(checkpoint);
    ktour_checkpoint_put(checkpoint, &number, sizeof number);
    ktour_checkpoint_commit(checkpoint);
}

TEST(of_two_counts_on_one_unit_the_first_to_save_keeps_the_file)
{
    uint32_t warnings = 0, number = 0;
    Checkpoint first = {ledger, 7, .warn = refuse_warning};
    Checkpoint second = {ledger, 7, count_warning, .context = &warnings};
    assert_false(ktour_checkpoint_open(&first) || ktour_checkpoint_open(&second));
    save_number(&first, 1);
    save_number(&second, 2);
    save_number(&first, 3);
    save_number(&second, 4);
    assert_int_equal(warnings, 1);
    assert_true(ktour_checkpoint_open(&first));
    assert_true(ktour_checkpoint_get(&first, &number, sizeof number));
    assert_int_equal(number, 3);
    ktour_checkpoint_close(&first, true);
    ktour_checkpoint_remove(ledger, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_plain_sweep_goes_on_with_other_pages_and_threads),
        cmocka_unit_test(a_plain_sweep_goes_on_within_its_pieces),

        cmocka_unit_test(of_two_counts_on_one_unit_the_first_to_save_keeps_the_file),
    };
    const int descriptor = mkstemp(ledger);
    const int failures = descriptor < 0 ? 1 : cmocka_run_group_tests(tests, NULL, NULL);
    unlink(ledger);
    return failures;
}
