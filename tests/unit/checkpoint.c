/* Sweeps that are stopped again and again, and go on from their checkpoints. */
#include <pthread.h>
#include <unistd.h>

#include "halves_helpers.h"
#include "sweep/plan.h"

static char ledger[] = "checkpoint-test-XXXXXX";

typedef struct {
    Control control;
    uint64_t states; /* after so many, it is stopped */
    double done;     /* or with so much progress */
    atomic_bool has_ended;
} Watch;

static void *stop_in_time(void *untyped)
{
    Watch *watch = untyped;
    while (!watch->has_ended && watch->control.states < watch->states &&
           watch->control.done < watch->done)
        usleep(20);
    watch->control.stop = true;
    return NULL;
}

static void refuse_warning(const ktour_error *warning, void *context)
{
    (void)context;
    fail_msg("%s", warning->message);
}

static ktour_status run_once(const Engine *engine, void *plan, Resources resources, Watch *watch,
                             mpz_t count)
{
    ktour_error error;
    Checkpoint checkpoint = {ledger, 7, .warn = refuse_warning};
    pthread_t watcher;
    void *counter;
    resources.control = &watch->control;
    resources.checkpoint = &checkpoint;
    ktour_checkpoint_attend(&checkpoint, 0);
    assert_ok(engine->open(plan, &resources, &counter, &error));
    assert_int_equal(pthread_create(&watcher, NULL, stop_in_time, watch), 0);
    const ktour_status status = engine->count(counter, 0, count, &error);
    watch->has_ended = true;
    pthread_join(watcher, NULL);
    engine->close(counter);
    return status;
}

/* Each run has other threads, and one of two limits on its memory. Returns how many saved. */
static uint32_t count_with_stops(const Engine *engine, const char *size, const uint64_t memory[2],
                                 uint64_t states, const char *expected)
{
    Task *task = task_of(size, TOUR_OPEN);
    PlanLimits limits = AMPLE;
    limits.memory = engine == &ktour_halves ? 36 * MEBIBYTE : limits.memory;
    void *plan = plan_of(engine, &task->term, limits);
    Number number;
    mpz_t count;
    mpz_init(count);
    uint32_t saves = 0;
    ktour_status status = KTOUR_INCOMPLETE;
    for (uint32_t run = 0; status == KTOUR_INCOMPLETE; run++) {
        Watch watch = {.states = states, .done = engine == &ktour_halves ? 0.07 * (run + 1) : 2};
        status = run_once(engine, plan, (Resources){1 + run % 3, .memory = memory[run % 2]}, &watch,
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
    assert_true(count_with_stops(&ktour_plain_sweep, "4x150",
                                 (uint64_t[]){16 * MEBIBYTE, AMPLE.memory}, 50000,
                                 expected.digits) > 1);
}

TEST(a_plain_sweep_goes_on_within_its_pieces)
{
    assert_true(count_with_stops(&ktour_plain_sweep, "6x7",
                                 (uint64_t[]){7 * MEBIBYTE, 7 * MEBIBYTE}, 1500000,
                                 "779938932") > 1);
}

TEST(the_halves_go_on_whether_or_not_they_fit)
{
    const uint64_t memory[] = {AMPLE.memory, AMPLE.memory, 20 * MEBIBYTE, 20 * MEBIBYTE,
                               AMPLE.memory};
    for (uint32_t i = 0; i < 4; i++)
        assert_true(count_with_stops(&ktour_halves, "7x7", memory + i, UINT64_MAX, "165575218320") >
                    0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_plain_sweep_goes_on_with_other_pages_and_threads),
        cmocka_unit_test(a_plain_sweep_goes_on_within_its_pieces),
        cmocka_unit_test(the_halves_go_on_whether_or_not_they_fit),
    };
    const int descriptor = mkstemp(ledger);
    const int failures = descriptor < 0 ? 1 : cmocka_run_group_tests(tests, NULL, NULL);
    unlink(ledger);
    return failures;
}
