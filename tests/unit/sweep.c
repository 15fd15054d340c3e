#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "../support/problems.h"
#include "../support/reference.h"
#include "../support/unit.h"
#include "base/memory.h"
#include "sweep/sweep.h"

static const SweepWishes AMPLE = {
    .memory = 1024 * MEBIBYTE, .unit_seconds = INFINITY, .least_units = 1, .patience = INFINITY};

static Term term_of(const char *size, TourKind kind)
{
    return (Term){make_problem(size, kind, NULL, NULL, NULL), IDENTITY};
}

static SweepPlan *plan_of(const Term *term, SweepWishes wishes)
{
    ktour_error error;
    SweepPlan *plan;
    assert_ok(ktour_sweep_plan(term, &wishes, &(Control){0}, &plan, &error));
    return plan;
}

/* Through text, as a ledger takes it. Frees the plan. */
static SweepPlan *reloaded(const Term *term, SweepPlan *plan)
{
    ktour_error error;
    json_t *saved = ktour_sweep_plan_save(plan);
    char *text = json_dumps(saved, 0);
    json_t *read = json_loads(text, 0, NULL);
    ktour_sweep_plan_free(plan);
    assert_ok(ktour_sweep_plan_load(term, read, &plan, &error));
    json_decref(saved);
    json_decref(read);
    free(text);
    return plan;
}

typedef struct {
    char digits[400];
} Number;

/* Frees the plan. */
static Number total_of(SweepPlan *plan, uint32_t threads, uint64_t memory)
{
    ktour_error error;
    Control control = {0};
    Number number;
    mpz_t total, count;
    mpz_inits(total, count, NULL);
    for (uint64_t unit = 0; unit < ktour_sweep_units(plan); unit++) {
        assert_ok(
            ktour_sweep_count(plan, unit, &(SweepMeans){threads, memory, &control}, count, &error));
        mpz_add(total, total, count);
    }
    assert_in_range(gmp_snprintf(number.digits, sizeof number, "%Zd", total), 1, sizeof number - 1);
    mpz_clears(total, count, NULL);
    ktour_sweep_plan_free(plan);
    return number;
}

static Number count_of(const Term *term, bool other_way, uint32_t threads)
{
    SweepWishes wishes = AMPLE;
    wishes.other_way = other_way;
    return total_of(plan_of(term, wishes), threads, AMPLE.memory);
}

/* The tours of the reference search, sorted into units just as docs/sweep.md says. */
typedef struct {
    const Term *term;
    SymmetryGroup group;
    const json_t *plan;
    bool cycles;
    uint64_t counts[200];
} Sorter;

static bool has_move(const Sorter *sorter, const Square *tour, uint32_t length, Square a, Square b)
{
    for (uint32_t i = sorter->cycles ? 0 : 1; i < length; i++) {
        const Square previous = tour[(i + length - 1) % length];
        if ((previous == a && tour[i] == b) || (previous == b && tour[i] == a))
            return true;
    }
    return false;
}

static bool is_symmetric(const Sorter *sorter, const Square *tour, uint32_t length)
{
    const Board *board = &sorter->term->problem.board;
    const Symmetry symmetry = sorter->term->symmetry;
    for (uint32_t i = 1; i < length + sorter->cycles; i++)
        if (!has_move(sorter, tour, length,
                      ktour_image(board, &sorter->group, symmetry, tour[i - 1]),
                      ktour_image(board, &sorter->group, symmetry, tour[i % length])))
            return false;
    return true;
}

static uint64_t weight_of(const Sorter *sorter, Square start)
{
    const json_t *starts = json_object_get(sorter->plan, "starts");
    for (size_t i = 0; i < json_array_size(starts); i++)
        if (json_integer_value(json_array_get(json_array_get(starts, i), 0)) == start)
            return (uint64_t)json_integer_value(json_array_get(json_array_get(starts, i), 1));
    return json_is_null(starts);
}

static void sort_tour(const Square *tour, uint32_t length, void *context)
{
    Sorter *sorter = context;
    if (sorter->term->symmetry != IDENTITY && !is_symmetric(sorter, tour, length))
        return;
    const json_t *branch = json_object_get(sorter->plan, "tree");
    while (json_is_object(branch)) {
        const json_t *among = json_object_get(branch, "among");
        const Square square = (Square)json_integer_value(json_object_get(branch, "square"));
        size_t moves = 0;
        for (size_t i = 0; i < json_array_size(among); i++)
            moves += has_move(sorter, tour, length, square,
                              (Square)json_integer_value(json_array_get(among, i)));
        branch = json_array_get(json_object_get(branch, "parts"), moves);
    }
    sorter->counts[json_integer_value(branch)] += weight_of(sorter, tour[0]);
}

/* Compares every unit with the reference search, and returns their sum. Frees the plan. */
static uint64_t check_units(const Term *term, SweepPlan *plan)
{
    const Problem *problem = &term->problem;
    const bool closed = problem->kind == TOUR_CLOSED;
    const bool undirected = term->symmetry != IDENTITY || (closed && !has_fixed_squares(problem));
    const uint64_t readings = !undirected ? 1 : closed ? 2 * board_squares(&problem->board) : 2;
    json_t *saved = ktour_sweep_plan_save(plan);
    Sorter sorter = {term,
                     ktour_symmetries(&problem->board),
                     saved,
                     closed && problem->prefix_length + (problem->end != NO_SQUARE) <= 1,
                     {0}};
    assert_in_range(ktour_sweep_units(plan), 1, LENGTH_OF(sorter.counts));
    reference_count(problem, sort_tour, &sorter);

    ktour_error error;
    uint64_t total = 0;
    mpz_t count;
    mpz_init(count);
    for (uint64_t unit = 0; unit < ktour_sweep_units(plan); unit++) {
        const SweepMeans means = {2, AMPLE.memory, &(Control){0}};
        assert_ok(ktour_sweep_count(plan, unit, &means, count, &error));
        if (mpz_get_ui(count) * readings != sorter.counts[unit])
            fail_msg("%s, symmetry %d: unit %d has %lu tours, not %lu; plan %s",
                     problem_text(problem).message, term->symmetry, (int)unit, mpz_get_ui(count),
                     (unsigned long)(sorter.counts[unit] / readings), json_dumps(saved, 0));
        total += mpz_get_ui(count);
    }
    mpz_clear(count);
    json_decref(saved);
    ktour_sweep_plan_free(plan);
    return total;
}

/* Checks a plan with random wishes, and the same term in one unit. Returns the count. */
static uint64_t check_term(const Term *term, Random *random)
{
    SweepWishes wishes = AMPLE;
    wishes.other_way = random_below(random, 2);
    wishes.least_units = 1 + random_below(random, 12);
    const uint64_t total = check_units(term, reloaded(term, plan_of(term, wishes)));
    assert_int_equal(strtoull(count_of(term, !wishes.other_way, 1).digits, NULL, 10), total);
    return total;
}

TEST(random_terms_agree_with_the_reference_unit_by_unit)
{
    Random random = {1};
    uint32_t with_tours = 0;
    for (uint32_t i = 0; i < 700; i++) {
        Term term = {random_problem(&random), IDENTITY};
        if (term.problem.kind == TOUR_STRICTLY_OPEN && !has_fixed_squares(&term.problem))
            term.problem.kind = TOUR_OPEN;
        with_tours += check_term(&term, &random) > 0;
        ktour_problem_free(&term.problem);
    }
    assert_in_range(with_tours, 250, 700);
}

/* Returns how many of the terms have tours. */
static uint32_t check_symmetric_terms(const Problem *problem, Random *random)
{
    const SymmetryGroup group = ktour_symmetries(&problem->board);
    uint32_t with_tours = 0;
    for (uint32_t i = 1; i < group.order; i++)
        for (uint32_t kind = TOUR_OPEN; kind <= TOUR_STRICTLY_OPEN; kind++) {
            Term term = {*problem, group.members[i]};
            term.problem.kind = (TourKind)kind;
            with_tours += check_term(&term, random) > 0;
        }
    return with_tours;
}

TEST(random_symmetric_terms_agree_with_the_reference)
{
    Random random = {2};
    uint32_t with_tours = 0;
    for (uint32_t i = 0; i < 300; i++) {
        Problem problem = random_free_problem(&random);
        with_tours += check_symmetric_terms(&problem, &random);
        ktour_problem_free(&problem);
    }
    assert_true(with_tours > 100);
}

/* Keeps the squares whose orbits under a quarter turn have a bit in `orbits`. */
static Problem turnable_problem(uint32_t side, Leaper leaper, uint32_t orbits)
{
    ktour_error error;
    Problem problem;
    assert_ok(ktour_problem_init(&problem, side, side, leaper, &error));
    const SymmetryGroup group = ktour_symmetries(&problem.board);
    for (uint32_t i = 0; i < side / 2 * ((side + 1) / 2); i++) {
        Square square = square_at(&problem.board, i % (side / 2), i / (side / 2));
        for (uint32_t turn = 0; turn < 4 && !(orbits >> i & 1); turn++) {
            assert_ok(ktour_board_remove(&problem.board, square, &error));
            square = ktour_image(&problem.board, &group, TRANSPOSE | FLIP_COLS, square);
        }
    }
    if (side % 2)
        assert_ok(ktour_board_remove(&problem.board, side * side / 2, &error));
    return problem;
}

TEST(quarter_turns_and_tiny_quotients_are_right)
{
    static const Leaper leapers[] = {{0, 1}, {1, 1}, {1, 2}, {1, 3}, {0, 2}};
    Random random = {3};
    uint32_t with_tours = 0;
    for (uint32_t side = 2; side <= 5; side++)
        for (uint32_t orbits = 1; orbits < 1U << (side / 2 * ((side + 1) / 2)); orbits++)
            for (uint32_t i = 0; i < LENGTH_OF(leapers) && __builtin_popcount(orbits) < 5; i++) {
                Problem problem = turnable_problem(side, leapers[i], orbits);
                with_tours += check_symmetric_terms(&problem, &random);
                ktour_problem_free(&problem);
            }
    assert_true(with_tours > 100);
}

TEST(the_smallest_rectangles_are_right)
{
    ktour_error error;
    Random random = {4};
    for (uint32_t shape = 0; shape < 4 * 5 * 2; shape++) {
        Term term = {0};
        assert_ok(ktour_problem_init(&term.problem, 1 + shape % 4, 1 + shape / 4 % 5,
                                     shape < 20 ? (Leaper){0, 1} : KNIGHT, &error));
        check_symmetric_terms(&term.problem, &random);
        check_term(&term, &random);
        term.problem.kind = TOUR_CLOSED;
        check_term(&term, &random);
        ktour_problem_free(&term.problem);
    }
}

/* The counts are those of tests/data/published-counts.tsv. */
TEST(long_counts_are_exact_on_any_threads_and_either_way)
{
    static const struct {
        const char *size;
        TourKind kind;
        const char *count;
    } rows[] = {
        {"6x7", TOUR_OPEN, "779938932"},
        {"46x3", TOUR_CLOSED, "10145938076107491328"},
        {"5x16", TOUR_OPEN, "1300913780682552676"},
        {"5x38", TOUR_CLOSED, "2352622444655438705806553391345493395131580"},
    };
    for (uint32_t i = 0; i < LENGTH_OF(rows); i++) {
        Term term = term_of(rows[i].size, rows[i].kind);
        assert_string_equal(count_of(&term, false, 1 + i % 2).digits, rows[i].count);
        assert_string_equal(count_of(&term, true, 3).digits, rows[i].count);
        ktour_problem_free(&term.problem);
    }
}

TEST(a_plan_for_little_memory_has_units_that_fit)
{
    Term term = term_of("6x7", TOUR_OPEN);
    SweepWishes wishes = AMPLE;
    wishes.memory = 5 * MEBIBYTE;
    SweepPlan *plan = plan_of(&term, wishes);
    assert_true(ktour_sweep_units(plan) > 2);
    assert_true(ktour_sweep_cost(plan).unit_bytes <= (double)wishes.memory);
    assert_string_equal(total_of(plan, 2, wishes.memory).digits, "779938932");
    ktour_problem_free(&term.problem);
}

TEST(a_unit_that_is_too_large_is_done_in_pieces)
{
    Term term = term_of("6x7", TOUR_OPEN);
    for (uint64_t memory = 5 * MEBIBYTE; memory < 12 * MEBIBYTE; memory += 3 * MEBIBYTE)
        assert_string_equal(total_of(plan_of(&term, AMPLE), 2, memory).digits, "779938932");
    ktour_problem_free(&term.problem);
}

TEST(units_are_as_many_and_as_short_as_wished)
{
    Term term = term_of("6x8", TOUR_CLOSED);
    SweepPlan *whole = plan_of(&term, AMPLE);
    SweepWishes wishes = AMPLE;
    wishes.unit_seconds = ktour_sweep_cost(whole).seconds / 2;
    SweepPlan *short_units = plan_of(&term, wishes);
    assert_true(ktour_sweep_cost(short_units).unit_seconds <= wishes.unit_seconds);
    wishes = AMPLE;
    wishes.least_units = 20;
    SweepPlan *many_units = plan_of(&term, wishes);
    assert_in_range(ktour_sweep_units(many_units), 20, 22);
    assert_int_equal(ktour_sweep_units(whole), 1);
    assert_string_equal(total_of(whole, 1, AMPLE.memory).digits, "55488142");
    assert_string_equal(total_of(short_units, 2, AMPLE.memory).digits, "55488142");
    assert_string_equal(total_of(many_units, 2, AMPLE.memory).digits, "55488142");
    ktour_problem_free(&term.problem);
}

static void assert_refused(const char *size, TourKind kind, SweepWishes wishes, const char *cause)
{
    ktour_error error;
    SweepPlan *plan;
    Term term = term_of(size, kind);
    assert_int_equal(ktour_sweep_plan(&term, &wishes, &(Control){0}, &plan, &error),
                     KTOUR_BAD_INPUT);
    assert_null(plan);
    if (!strstr(error.message, cause))
        fail_msg("%s: %s", size, error.message);
    ktour_problem_free(&term.problem);
}

TEST(what_cannot_be_done_is_refused_with_its_cause)
{
    assert_refused("3x400000", TOUR_CLOSED, AMPLE, "at most 1000000 squares");
    assert_refused("1000x1000", TOUR_CLOSED, AMPLE, "too wide");
    assert_refused("14x14", TOUR_CLOSED, AMPLE, "too wide");
    assert_refused("5x5", TOUR_STRICTLY_OPEN, AMPLE, "such a term");
    SweepWishes wishes = AMPLE;
    wishes.patience = 0.01;
    assert_refused("8x8", TOUR_OPEN, wishes, "over 0.01 core-seconds");
    wishes.patience = 1;
    assert_refused("6x200", TOUR_CLOSED, wishes, "would take about");
    wishes = AMPLE;
    wishes.memory = 8 * MEBIBYTE;
    assert_refused("6x100", TOUR_CLOSED, wishes, "cannot be split to fit in 8 MB");
    wishes.memory = 100000;
    assert_refused("6x6", TOUR_OPEN, wishes, "tables alone");
}

TEST(a_damaged_plan_is_refused)
{
    static const char *const changes[] = {
        "{\"version\": 2}",
        "{\"way\": \"sideways\"}",
        "{\"way\": \"other\"}",
        "{\"units\": 1}",
        "{\"units\": -1}",
        "{\"starts\": null}",
        "{\"starts\": [[0, 1]]}",
        "{\"cost\": {}}",
        "{\"more\": 1}",
        "{\"tree\": 99}",
        "{\"tree\": {\"square\": 99, \"among\": [1], \"parts\": [0, 1, 2]}}",
        "{\"tree\": {\"square\": 12, \"among\": [], \"parts\": [0, 1, 2]}}",
        "{\"tree\": {\"square\": 12, \"among\": [3], \"parts\": [0, 1, 2]}}",
        "{\"tree\": {\"square\": 12, \"among\": [1, 23], \"parts\": [0, 1, 2]}}",
        "{\"tree\": {\"square\": 12, \"among\": [1], \"parts\": [0, 1]}}",
    };
    ktour_error error;
    Term term = term_of("5x5", TOUR_OPEN);
    SweepWishes wishes = AMPLE;
    wishes.least_units = 3;
    SweepPlan *plan = plan_of(&term, wishes), *loaded;
    for (uint32_t i = 0; i < LENGTH_OF(changes); i++) {
        json_t *saved = ktour_sweep_plan_save(plan);
        assert_int_equal(json_object_update_new(saved, json_loads(changes[i], 0, NULL)), 0);
        if (ktour_sweep_plan_load(&term, saved, &loaded, &error) != KTOUR_BAD_INPUT)
            fail_msg("%s", changes[i]);
        json_decref(saved);
    }
    assert_int_equal(ktour_sweep_plan_load(&term, NULL, &loaded, &error), KTOUR_BAD_INPUT);
    ktour_sweep_plan_free(plan);
    ktour_problem_free(&term.problem);
}

/* A ledger of this release must stay valid. */
TEST(a_plan_written_by_hand_has_the_documented_units)
{
    ktour_error error;
    Term term = term_of("5x5", TOUR_OPEN);
    json_t *saved =
        json_loads("{\"version\": 1, \"way\": \"usual\", \"units\": 3,"
                   " \"starts\": [[0, 4], [2, 4], [6, 4], [12, 1]],"
                   " \"tree\": {\"square\": 16, \"among\": [7, 5], \"parts\": [1, 0,"
                   "            {\"square\": 12, \"among\": [1], \"parts\": [2, 1, 2]}]},"
                   " \"cost\": {\"ms\": 3, \"unit_ms\": 1, \"unit_bytes\": 500000}}",
                   0, NULL);
    SweepPlan *plan;
    assert_ok(ktour_sweep_plan_load(&term, saved, &plan, &error));
    assert_int_equal(check_units(&term, plan), 1728);
    json_decref(saved);
    ktour_problem_free(&term.problem);
}

typedef struct {
    Leaper leaper;
    TourKind kind;
    uint32_t width, next, stride;
    uint32_t stop_at, fail_at;
    Control control;
} Range;

static ktour_status check_length(uint32_t length, const mpz_t count, void *context,
                                 ktour_error *error)
{
    Range *range = context;
    Term term = {0};
    Number number;
    assert_int_equal(length, range->next);
    range->next += range->stride;
    TRY(ktour_problem_init(&term.problem, range->width, length, range->leaper, error));
    term.problem.kind = range->kind;
    gmp_snprintf(number.digits, sizeof number, "%Zd", count);
    assert_string_equal(number.digits, count_of(&term, false, 1).digits);
    ktour_problem_free(&term.problem);
    range->control.stop = length == range->stop_at;
    return length == range->fail_at ? FAIL(error, KTOUR_FAILURE, "enough") : KTOUR_OK;
}

static ktour_status sweep_range(Range *range, uint32_t last, ktour_error *error)
{
    return ktour_sweep_lengths(range->leaper, range->kind, range->width, range->next, last,
                               range->stride, &(SweepMeans){2, AMPLE.memory, &range->control},
                               check_length, range, error);
}

TEST(one_sweep_gives_every_length)
{
    ktour_error error;
    for (uint32_t i = 0; i < 5 * 2 * 2; i++) {
        const uint32_t width = 1 + i % 5, last = width == 5 ? 8 : 40;
        Range range = {.leaper = i < 10 ? KNIGHT : (Leaper){0, 1},
                       .kind = i % 2 ? TOUR_CLOSED : TOUR_OPEN,
                       .width = width,
                       .next = width + i % 4 / 3,
                       .stride = 1 + i % 3};
        assert_ok(sweep_range(&range, last, &error));
        assert_in_range(range.next, last + 1, last + range.stride);
    }
}

TEST(a_sweep_ends_when_told)
{
    ktour_error error;
    Range range = {.leaper = KNIGHT, .width = 3, .next = 4, .stride = 1, .stop_at = 9};
    assert_int_equal(sweep_range(&range, 30, &error), KTOUR_INCOMPLETE);
    assert_int_equal(range.next, 10);
    assert_true(range.control.done > 0 && range.control.done < 0.5);
    range.control.stop = false;
    range.fail_at = 12;
    assert_int_equal(sweep_range(&range, 30, &error), KTOUR_FAILURE);
    assert_string_equal(error.message, "enough");

    Term term = term_of("5x6", TOUR_OPEN);
    SweepPlan *plan = plan_of(&term, AMPLE), *other;
    Control stopped = {.stop = true};
    mpz_t count;
    mpz_init(count);
    assert_int_equal(
        ktour_sweep_count(plan, 0, &(SweepMeans){1, AMPLE.memory, &stopped}, count, &error),
        KTOUR_INCOMPLETE);
    assert_int_equal(ktour_sweep_plan(&term, &AMPLE, &stopped, &other, &error), KTOUR_INCOMPLETE);
    assert_string_equal(total_of(plan, 1, AMPLE.memory).digits, "37568");
    mpz_clear(count);
    ktour_problem_free(&term.problem);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_terms_agree_with_the_reference_unit_by_unit),
        cmocka_unit_test(random_symmetric_terms_agree_with_the_reference),
        cmocka_unit_test(quarter_turns_and_tiny_quotients_are_right),
        cmocka_unit_test(the_smallest_rectangles_are_right),
        cmocka_unit_test(long_counts_are_exact_on_any_threads_and_either_way),
        cmocka_unit_test(a_plan_for_little_memory_has_units_that_fit),
        cmocka_unit_test(a_unit_that_is_too_large_is_done_in_pieces),
        cmocka_unit_test(units_are_as_many_and_as_short_as_wished),
        cmocka_unit_test(what_cannot_be_done_is_refused_with_its_cause),
        cmocka_unit_test(a_damaged_plan_is_refused),
        cmocka_unit_test(a_plan_written_by_hand_has_the_documented_units),
        cmocka_unit_test(one_sweep_gives_every_length),
        cmocka_unit_test(a_sweep_ends_when_told),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
