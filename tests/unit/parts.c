/* Units of the halves that are divided, ceded, stopped and resumed at random. */
#include <sched.h>

#include "halves_helpers.h"
#include "ledger/division.h"

/* In place of the C library's, so that pages come from three sockets. */
int getcpu(unsigned *cpu, unsigned *node) // NOLINT(readability-non-const-parameter)
{
    static _Thread_local unsigned calls;
    (void)cpu;
    *node = calls++ / 7 % 3;
    return 0;
}

/* One unit, and the parts of it that wait. */
typedef struct {
    Random *random;
    PartSink sink;
    Division division;
    PinCode waiting[1 << 14];
    uint32_t waiting_count, places;
    uint32_t ceded, stops;
} Scene;

static ktour_status add_waiting(void *context, Subunit subunit, Error *error)
{
    (void)error;
    Scene *scene = context;
    assert_in_range(scene->waiting_count, 0, LENGTH_OF(scene->waiting) - 1);
    scene->waiting[scene->waiting_count++] = subunit.pins;
    return KTOUR_OK;
}

static void ask_at_random(Scene *scene)
{
    scene->sink.wants_counts = random_below(scene->random, 3) == 0;
    scene->sink.price = scene->ceded < 30 && random_below(scene->random, 2) ? HUGE_VAL : 0;
}

/* The division refuses any part that overlaps another. */
static void take(void *context, PinCode pins, mpz_srcptr count)
{
    Error error;
    Scene *scene = context;
    UnitResult result = {.pins = pins};
    if (count) {
        mpz_init_set(result.count, count);
        assert_ok(ktour_division_add(&scene->division, &result, 1, &error));
        mpz_clear(result.count);
    } else {
        scene->ceded++;
        add_waiting(scene, (Subunit){0, pins}, &error);
    }
    ask_at_random(scene);
}

/* Any waiting part, after dividing it now and then on any free place. */
static PinCode next_part(Scene *scene)
{
    PinCode *chosen = &scene->waiting[random_below(scene->random, scene->waiting_count)];
    const PinCode pins = *chosen;
    *chosen = scene->waiting[--scene->waiting_count];
    const uint32_t place = random_below(scene->random, 4 * scene->places + 1);
    if (place >= scene->places || degree_at(pins, place) != FREE_PLACE)
        return pins;
    for (uint32_t degree = 0; degree <= 2; degree++)
        add_waiting(scene, (Subunit){0, with_pin(pins, place, degree)}, NULL);
    return next_part(scene);
}

/* Begins with the gaps, as a resumed count does. Returns whether it came to the end. */
static bool run_once(Scene *scene, HalvesPlan *plan, uint64_t unit, Resources resources)
{
    Error error;
    void *counter;
    scene->waiting_count = 0;
    assert_ok(ktour_division_gaps(&scene->division, (Subunit){0}, add_waiting, scene, &error));
    assert_ok(ktour_halves.open(plan, &resources, &counter, &error));
    ktour_status status = KTOUR_OK;
    while (status == KTOUR_OK && scene->waiting_count > 0) {
        ask_at_random(scene);
        status = ktour_halves.count_parts(counter, (Subunit){unit, next_part(scene)}, &scene->sink,
                                          &error);
    }
    ktour_halves.close(counter);
    assert_true(status == KTOUR_OK || status == KTOUR_INCOMPLETE);
    return status == KTOUR_OK;
}

/* Adds the unit to the sum. Runs have ever more states, and may have little memory. A kill loses
 * the last few parts. */
static void count_in_parts(Scene *scene, HalvesPlan *plan, uint64_t unit, uint64_t little,
                           UnitResult *sum)
{
    scene->sink = (PartSink){.take = take, .context = scene};
    scene->division = (Division){0};
    scene->places = ktour_halves.places(plan, unit);
    for (uint64_t states = 100;; states *= 3) {
        const Resources resources = {1 + random_below(scene->random, 3),
                                     random_below(scene->random, 3) ? little : AMPLE.memory,
                                     .control = &(Control){.most_states = states}};
        if (run_once(scene, plan, unit, resources))
            break;
        scene->stops++;
        while (scene->division.count > 0 && random_below(scene->random, 3) == 0) {
            UnitResult *lost = &scene->division.at[--scene->division.count].result;
            scene->division.size -= size_of_part(lost->pins);
            mpz_clear(lost->count);
        }
    }
    assert_true(ktour_division_sum(&scene->division, sum));
    ktour_division_free(&scene->division);
}

static Scene scene;

TEST(random_problems_add_up_in_any_parts)
{
    Random random = {52};
    uint32_t with_tours = 0;
    for (uint32_t i = 0; i < 200; i++) {
        Task *task = task_for(random_problem(&random));
        task->term.kind = task->term.kind == TOUR_CLOSED ? TOUR_CLOSED : TOUR_OPEN;
        HalvesPlan *plan = random_halves(&task->term, &random);
        UnitResult sum = {0};
        mpz_init(sum.count);
        scene.random = &random;
        for (uint32_t unit = 0; plan && unit < plan->unit_count; unit++)
            count_in_parts(&scene, plan, unit, AMPLE.memory, &sum);
        if (plan)
            assert_int_equal(mpz_get_ui(sum.count),
                             strtoull(count_of(&task->term, false, 1).digits, NULL, 10));
        with_tours += mpz_sgn(sum.count);
        mpz_clear(sum.count);
        ktour_halves.free(plan);
        free_task(task);
    }
    assert_in_range(with_tours, 40, 200);
}

TEST(parts_are_ceded_and_resumed_whether_or_not_they_fit)
{
    Task *task = task_of("6x9", TOUR_CLOSED);
    HalvesPlan *plan = plan_of(&ktour_halves, &task->term, AMPLE);
    for (uint64_t seed = 0; seed < 12; seed++) {
        UnitResult sum = {0};
        mpz_init(sum.count);
        scene.random = &(Random){seed};
        scene.ceded = scene.stops = 0;
        count_in_parts(&scene, plan, 0, 2 * MEBIBYTE, &sum);
        assert_int_equal(mpz_get_ui(sum.count), 3374967940);
        assert_true(scene.ceded > 0 && scene.stops > 0);
        mpz_clear(sum.count);
    }
    ktour_halves.free(plan);
    free_task(task);
}

static ktour_status add(Division *division, const char *pins, uint64_t count, uint32_t source)
{
    UnitResult result = {.pins = ktour_parse_pins(pins, 3)};
    mpz_init_set_ui(result.count, count);
    const ktour_status status = ktour_division_add(division, &result, source, &(Error){0});
    mpz_clear(result.count);
    return status;
}

/* 0 unless it is covered. */
static uint64_t total_of(const Division *division)
{
    UnitResult sum = {0};
    mpz_init(sum.count);
    const uint64_t total = ktour_division_sum(division, &sum) ? mpz_get_ui(sum.count) : 0;
    mpz_clear(sum.count);
    return total;
}

TEST(parts_must_cover_a_unit_once)
{
    Division division = {0};
    static const char *const PARTS[] = {"0", "1.0", "1.1", "2", "102", "112"};
    for (size_t i = 0; i < LENGTH_OF(PARTS); i++)
        assert_int_equal(add(&division, PARTS[i], 1, 1), KTOUR_OK);
    assert_int_equal(total_of(&division), 0);
    scene.waiting_count = 0;
    ktour_division_gaps(&division, (Subunit){0}, add_waiting, &scene, NULL);
    assert_int_equal(scene.waiting_count, 1);
    assert_string_equal(ktour_pin_text(scene.waiting[0]).text, "122");
    static const char *const OVERLAPPING[] = {"0", "12", ".2", "", "21"};
    for (size_t i = 0; i < LENGTH_OF(OVERLAPPING); i++)
        assert_int_equal(add(&division, OVERLAPPING[i], 1, 1), KTOUR_FAILURE);
    assert_int_equal(add(&division, "0", 2, 2), KTOUR_FAILURE);
    assert_int_equal(add(&division, "1", 10, 2), KTOUR_OK);
    assert_int_equal(total_of(&division), 12);
    ktour_division_free(&division);
    assert_int_equal(
        ktour_parse_pins("0120", 3) | ktour_parse_pins("03", 3) | ktour_parse_pins("..", 3), 0);
}

/* A count that lacks memory pins places in any order, and begins with degree 1 at each. */
TEST(the_gaps_are_the_parts_that_a_stopped_count_had_waiting)
{
    Division division = {0};
    static const char *const DONE_PARTS[] = {"011", "211", "111"};
    static const char *const GAPS[] = {".0", ".10", ".12", ".2"};
    for (size_t i = 0; i < LENGTH_OF(DONE_PARTS); i++)
        assert_int_equal(add(&division, DONE_PARTS[i], 1, 1), KTOUR_OK);
    scene.waiting_count = 0;
    ktour_division_gaps(&division, (Subunit){0}, add_waiting, &scene, NULL);
    assert_int_equal(scene.waiting_count, LENGTH_OF(GAPS));
    for (size_t i = 0; i < LENGTH_OF(GAPS); i++)
        assert_string_equal(ktour_pin_text(scene.waiting[i]).text, GAPS[i]);
    ktour_division_free(&division);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_problems_add_up_in_any_parts),
        cmocka_unit_test(parts_are_ceded_and_resumed_whether_or_not_they_fit),
        cmocka_unit_test(parts_must_cover_a_unit_once),
        cmocka_unit_test(the_gaps_are_the_parts_that_a_stopped_count_had_waiting),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
