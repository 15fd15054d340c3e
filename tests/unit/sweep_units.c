/* Every unit of a sweep against the reference search. */
#include <stdlib.h>

#include "../support/reference.h"
#include "sweep_helpers.h"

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

/* A ledger of this release must stay valid. */
TEST(a_plan_written_by_hand_has_the_documented_units)
{
    ktour_error error;
    Term term = term_of("5x5", TOUR_OPEN);
    json_t *saved =
        json_loads("{\"version\": 1, \"way\": \"usual\", \"units\": 3,"
                   " \"starts\": [[0, 4], [2, 4], [8, 4], [12, 1]],"
                   " \"tree\": {\"square\": 16, \"among\": [7, 5], \"parts\": [1, 0,"
                   "            {\"square\": 12, \"among\": [3], \"parts\": [2, 1, 2]}]},"
                   " \"cost\": {\"ms\": 3, \"unit_ms\": 1, \"unit_bytes\": 500000}}",
                   0, NULL);
    SweepPlan *plan;
    assert_ok(ktour_sweep_plan_load(&term, saved, &plan, &error));
    assert_int_equal(check_units(&term, plan), 1728);
    json_decref(saved);
    ktour_problem_free(&term.problem);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_terms_agree_with_the_reference_unit_by_unit),
        cmocka_unit_test(random_symmetric_terms_agree_with_the_reference),
        cmocka_unit_test(quarter_turns_and_tiny_quotients_are_right),
        cmocka_unit_test(the_smallest_rectangles_are_right),
        cmocka_unit_test(a_plan_written_by_hand_has_the_documented_units),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
