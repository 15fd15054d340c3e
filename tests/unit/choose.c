/* Symmetry, clues, marks and draws, against filtering every sequence that the reference search
 * finds. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "../support/counting.h"
#include "../support/problems.h"
#include "../support/reference.h"
#include "../support/unit.h"
#include "base/memory.h"
#include "board/checker.h"
#include "find/find.h"
#include "list/list.h"
#include "plan/saved_plan.h"

enum {
    MOST_SQUARES = 64,
    ROUNDS = 240
};

typedef struct {
    uint8_t squares[MOST_SQUARES];
} Tour;

typedef struct {
    const Problem *problem;
    Tour *tours;
    size_t count, room;
} Tours;

static Tour tour_of(const Problem *problem, const Square *squares)
{
    Tour tour = {{0}};
    for (uint32_t i = 0; i < board_squares(&problem->board); i++)
        tour.squares[i] = (uint8_t)squares[i];
    return tour;
}

static void append(Tours *tours, Tour tour)
{
    if (tours->count == tours->room) {
        tours->room = 2 * tours->room + 16;
        Tour *larger = realloc(tours->tours, tours->room * sizeof tour);
        if (!larger)
            abort();
        tours->tours = larger;
    }
    tours->tours[tours->count++] = tour;
}

static int by_squares(const void *a, const void *b)
{
    return memcmp(a, b, sizeof(Tour));
}

static void sort(Tours *tours)
{
    if (tours->count > 0)
        qsort(tours->tours, tours->count, sizeof(Tour), by_squares);
}

static Square turned(const Board *board, Symmetry symmetry, Square square)
{
    return ktour_image(board, &(SymmetryGroup){.rows = board->rows, .cols = board->cols}, symmetry,
                       square);
}

/* By the definition: the image of each move is a move of the tour. */
static bool is_kept_by(const Problem *problem, Symmetry symmetry, const Tour *tour)
{
    const uint32_t length = board_squares(&problem->board);
    const bool closes = problem->kind == TOUR_CLOSED;
    int steps[256];
    for (uint32_t i = 0; i < length; i++)
        steps[tour->squares[i]] = (int)i;
    for (uint32_t i = 0; i + !closes < length; i++) {
        const int gap =
            abs(steps[turned(&problem->board, symmetry, tour->squares[i])] -
                steps[turned(&problem->board, symmetry, tour->squares[(i + 1) % length])]);
        if (gap != 1 && !(closes && gap == (int)length - 1))
            return false;
    }
    return true;
}

static bool makes_move(const Problem *problem, const Tour *tour, const Square *ends)
{
    const uint32_t length = board_squares(&problem->board);
    for (uint32_t i = 0; i + (problem->kind != TOUR_CLOSED) < length; i++) {
        const Square from = tour->squares[i], to = tour->squares[(i + 1) % length];
        if ((from == ends[0] && to == ends[1]) || (from == ends[1] && to == ends[0]))
            return true;
    }
    return false;
}

static void keep_if_chosen(const Square *squares, uint32_t length, void *context)
{
    Tours *tours = context;
    const Problem *problem = tours->problem;
    const Tour tour = tour_of(problem, squares);
    bool is_chosen = is_kept_by(problem, problem->symmetry, &tour);
    for (uint32_t i = 0; i < problem->clued_steps; i++)
        is_chosen &= problem->clues[i] == NO_SQUARE || problem->clues[i] == squares[i];
    EACH_MARK (mark, &problem->board, ANY_RULE)
        is_chosen &= mark->rules ==
                     (makes_move(problem, &tour, mark->ends) ? MOVE_REQUIRED : MOVE_FORBIDDEN);
    assert_int_equal(ktour_check_path(problem, squares, length, &(Verdict){0}, NULL) == KTOUR_OK,
                     is_chosen);
    if (is_chosen)
        append(tours, tour);
}

/* The least of the sequences that the convention takes as the same. */
static Tour least_of(const Problem *problem, Convention convention, Tour tour)
{
    if (convention == NUMBERED || has_fixed_squares(problem))
        return tour;
    const uint32_t length = board_squares(&problem->board);
    const SymmetryGroup group = reference_symmetries(&problem->board);
    Tour least = tour, rival = {{0}};
    for (uint32_t g = 0; g < (convention == CLASSES ? group.order : 1); g++)
        for (uint32_t start = 0; start < (problem->kind == TOUR_CLOSED ? length : 1); start++)
            for (int reversed = 0; reversed <= (convention != DIRECTED); reversed++) {
                for (uint32_t i = 0; i < length; i++) {
                    const uint32_t step = (start + (reversed ? length - 1 - i : i)) % length;
                    rival.squares[i] =
                        (uint8_t)turned(&problem->board, group.members[g], tour.squares[step]);
                    if (i == 0 && rival.squares[0] > least.squares[0])
                        break;
                }
                least = by_squares(&rival, &least) < 0 ? rival : least;
            }
    return least;
}

static void normalise(Tours *tours, Convention convention)
{
    for (size_t i = 0; i < tours->count; i++)
        tours->tours[i] = least_of(tours->problem, convention, tours->tours[i]);
    sort(tours);
}

static Tours filtered(const Problem *problem, Convention convention)
{
    Tours tours = {problem, .count = 0};
    reference_count(problem, keep_if_chosen, &tours);
    normalise(&tours, convention);
    size_t kept = 0;
    for (size_t i = 0; i < tours.count; i++)
        if (i == 0 || by_squares(&tours.tours[i], &tours.tours[kept - 1]) != 0)
            tours.tours[kept++] = tours.tours[i];
    tours.count = kept;
    return tours;
}

static Text text_of(const Problem *problem)
{
    Text text = problem_text(problem);
    ktour_append(&text, " --symmetry %s", symmetry_name(problem));
    for (uint32_t i = 0; i < problem->clued_steps; i++)
        if (problem->clues[i] != NO_SQUARE)
            ktour_append(&text, " %u@%u", i + 1, problem->clues[i]);
    return text;
}

#define expect(condition, problem)                                                                 \
    do {                                                                                           \
        if (!(condition))                                                                          \
            fail_msg("%s: not %s", text_of(problem).text, #condition);                             \
    } while (0)

/* A small board for a piece with symmetric tours, and holes that keep some symmetries. */
static Problem symmetric_board(Random *random)
{
    static const Movement pieces[] = {{{{0, 1}}, WRAP_NONE},         {{{0, 1}, {1, 1}}, WRAP_NONE},
                                      {{{1, 2}}, WRAP_NONE},         {{{0, 1}, {1, 2}}, WRAP_NONE},
                                      {{{1, 1}, {0, 3}}, WRAP_NONE}, {{{1, 1}}, WRAP_NONE}};
    static const uint32_t most_squares[] = {20, 9, 20, 10, 14, 12};
    const uint32_t piece = random_below(random, LENGTH_OF(pieces));
    const uint32_t rows = 1 + random_below(random, 5);
    Problem problem = {.kind = (TourKind)(random_below(random, 5) % 2 + !random_below(random, 5)),
                       .end = NO_SQUARE};
    Board *board = &problem.board;
    assert_int_equal(ktour_board_init_with(
                         board, rows, random_below(random, 2) ? rows : 1 + random_below(random, 6),
                         &pieces[piece], NULL),
                     KTOUR_OK);
    const Subgroup *group;
    do
        group = &ktour_subgroups[1 + random_below(random, SUBGROUP_COUNT - 1)];
    while (!ktour_keeps_board(board, group->first) || !ktour_keeps_board(board, group->second));
    while (board_squares(board) > most_squares[piece]) {
        const Square square = random_below(random, board_area(board));
        for (uint32_t g = 0; g < MAX_SYMMETRIES; g++)
            if (has_symmetry(group->members, g))
                ktour_board_remove(board, turned(board, (Symmetry)g, square), NULL);
    }
    do
        problem.symmetry = ktour_subgroups[random_below(random, 7)].first;
    while (!ktour_keeps_board(board, problem.symmetry));
    return problem;
}

/* Mostly from one of the tours, and now and then with a mistake. */
static void fix_some_squares(Random *random, Problem *problem, const Tour *tour, bool has_clues)
{
    const uint32_t length = board_squares(&problem->board);
    uint32_t steps[256] = {0};
    Square path[MOST_SQUARES] = {0};
    for (uint32_t i = 0; i < length; i++)
        path[i] = tour->squares[i];
    if (random_below(random, 3) == 0)
        ktour_problem_set_prefix(
            problem, path, random_below(random, 2) ? 1 : 1 + random_below(random, length), NULL);
    if (random_below(random, 5) == 0)
        ktour_reverse(path, 1 + random_below(random, length));
    if (random_below(random, 4) == 0)
        problem->end = path[length - 1];
    for (uint32_t i = random_below(random, 5); i > 0; i--) {
        const uint32_t lot = random_below(random, length + 2);
        const uint32_t step = lot < length ? lot : (lot - length) * (length - 1);
        steps[path[step]] = step + 1;
    }
    assert_int_equal(ktour_problem_set_clues(problem, has_clues ? steps : NULL, NULL), KTOUR_OK);
}

static Problem chosen_problem(Random *random)
{
    for (;;) {
        const uint32_t family = random_below(random, 8);
        Problem problem = family < 5    ? symmetric_board(random)
                          : family == 5 ? random_general_problem(random)
                                        : random_free_problem(random);
        Tours all = filtered(&problem, NUMBERED);
        const bool has_clues =
            (family >= 5 && random_below(random, 2)) || random_below(random, 4) == 0;
        const bool is_telling = all.count < 3000 && (all.count > 0 || random_below(random, 8) == 0);
        if (all.count > 0 && (has_clues || random_below(random, 3) == 0))
            fix_some_squares(random, &problem,
                             &all.tours[random_below(random, (uint32_t)all.count)], has_clues);
        free(all.tours);
        if (random_below(random, 2) == 0)
            mark_some_moves(random, &problem);
        if (is_telling)
            return problem;
        ktour_problem_free(&problem);
    }
}

static char *encode(const Square *tour, char *out, void *context)
{
    const Tour own = tour_of(((const Tours *)context)->problem, tour);
    return (char *)memcpy(out, &own, sizeof own) + sizeof own;
}

static bool deliver(const char *bytes, size_t size, void *context)
{
    for (size_t at = 0; at < size; at += sizeof(Tour))
        append(context, *(const Tour *)(bytes + at));
    return true;
}

static Tours listed(const Problem *problem, Convention convention)
{
    Error error;
    Tours tours = {problem, .count = 0};
    const Resources resources = plain_settings(ENGINE_AUTO, 1).resources;
    assert_ok(ktour_list_tours(problem, convention, NO_LIMIT, &resources,
                               &(TourOutlet){sizeof(Tour), encode, deliver, &tours}, &error));
    return tours;
}

static Tours drawn(const Problem *problem, Convention convention, uint64_t count, uint64_t seed,
                   uint32_t threads, uint64_t memory)
{
    Error error;
    Tours tours = {problem, .count = 0};
    Resources resources = plain_settings(ENGINE_AUTO, threads).resources;
    resources.memory = memory;
    const ktour_status status =
        ktour_draw_tours(problem, convention, count, seed, &resources,
                         &(TourOutlet){sizeof(Tour), encode, deliver, &tours}, &error);
    if (status != KTOUR_OK && status != KTOUR_NO)
        fail_msg("%s: %s", text_of(problem).text, error.message);
    return tours;
}

static void expect_rows(const Problem *problem, const Totals *totals, const Tours *classes)
{
    const SymmetryGroup whole = reference_symmetries(&problem->board);
    uint64_t by_name[SUBGROUP_COUNT] = {0}, sum = 0;
    for (size_t i = 0; i < classes->count; i++) {
        SymmetrySet own = 0;
        for (uint32_t g = 0; g < whole.order; g++)
            own |= (uint32_t)is_kept_by(problem, whole.members[g], &classes->tours[i])
                   << whole.members[g];
        for (uint32_t row = 0; row < SUBGROUP_COUNT; row++)
            by_name[row] += ktour_subgroups[row].members == own;
    }
    for (uint32_t row = 0; row < SUBGROUP_COUNT; row++) {
        const Subgroup *fellow = ktour_fellow_subgroup(&problem->board, &ktour_subgroups[row]);
        const uint64_t count = mpz_get_ui(totals->by_symmetry[problem->kind][row]);
        if (!totals->has_row[row])
            continue;
        expect(count == by_name[row] + (fellow ? by_name[fellow - ktour_subgroups] : 0), problem);
        sum += count;
    }
    expect(sum == classes->count, problem);
}

static void expect_totals(const Question *question, const Totals *totals, TourKind kind)
{
    Problem problem = question->problem;
    problem.kind = kind;
    for (Convention convention = DIRECTED; convention < CONVENTION_COUNT; convention++) {
        const mpz_srcptr total = total_of(totals, kind, convention);
        if (!total)
            continue;
        Tours tours = filtered(&problem, convention);
        expect(mpz_cmp_ui(total, tours.count) == 0, &problem);
        if (convention == CLASSES && question->by_symmetry)
            expect_rows(&problem, totals, &tours);
        uint64_t from[256] = {0};
        for (size_t i = 0; i < tours.count; i++)
            from[tours.tours[i].squares[0]]++;
        if (convention == NUMBERED && kind == question->problem.kind)
            for (Square start = 0; start < totals->area; start++)
                expect(mpz_cmp_ui(totals->by_start[start], from[start]) == 0, &problem);
        free(tours.tours);
    }
}

TEST(counts_are_those_of_the_filtered_list)
{
    Random random = {1};
    uint32_t with_tours = 0;
    for (int i = 0; i < ROUNDS; i++) {
        Question question = {chosen_problem(&random), .by_start = i % 3 == 0};
        const Problem *problem = &question.problem;
        question.classes = suits(problem, CLASSES) && i % 5 > 0;
        question.by_symmetry = question.classes && i % 5 > 1;
        const bool can_sweep =
            !problem->clues && problem->prefix_length < 2 && problem->end == NO_SQUARE;
        Settings settings = plain_settings(i % 2 == 0  ? ENGINE_BACKTRACK
                                           : can_sweep ? ENGINE_SWEEP
                                                       : ENGINE_AUTO,
                                           1);
        settings.has_depth = i % 4 == 0;
        settings.depth = 3;
        settings.verify = i % 7 == 0;
        Result answer;
        answer_or_fail(&question, &settings, &answer);
        for (TourKind kind = TOUR_OPEN; kind <= TOUR_STRICTLY_OPEN; kind++)
            expect_totals(&question, &answer.totals, kind);
        with_tours += mpz_sgn(total_of(&answer.totals, problem->kind, DIRECTED)) > 0;
        ktour_totals_free(&answer.totals);
        ktour_problem_free(&question.problem);
    }
    assert_true(with_tours > ROUNDS / 3);
}

static void expect_list(const Problem *problem, Convention convention)
{
    Tours expected = filtered(problem, convention), list = listed(problem, convention);
    for (size_t i = 0; i < list.count; i++)
        expect(is_kept_by(problem, problem->symmetry, &list.tours[i]), problem);
    normalise(&list, convention);
    expect(list.count == expected.count, problem);
    for (size_t i = 0; i < list.count && i < expected.count; i++)
        expect(by_squares(&list.tours[i], &expected.tours[i]) == 0, problem);
    free(expected.tours);
    free(list.tours);
}

static void expect_found(const Problem *problem, uint64_t seed)
{
    Tours all = filtered(problem, NUMBERED);
    FindOptions options = DEFAULT_FIND_OPTIONS;
    options.seeded = seed % 2;
    options.seed = seed;
    Found found;
    expect(ktour_find_tour(problem, &options, &found, NULL) == (all.count ? KTOUR_OK : KTOUR_NO),
           problem);
    ktour_found_free(&found);
    uint32_t reached[256], expected[256] = {0};
    for (size_t i = 0; i < all.count; i++)
        expected[all.tours[i].squares[0]] = board_squares(&problem->board);
    free(all.tours);
    if (problem->prefix_length > 0)
        return;
    expect(ktour_try_all_starts(problem, &options, reached, &(FindStats){0}, NULL) == KTOUR_OK,
           problem);
    expect(memcmp(reached, expected, board_area(&problem->board) * sizeof *reached) == 0, problem);
}

TEST(lists_and_single_tours_are_those_of_the_filtered_list)
{
    Random random = {2};
    for (int i = 0; i < ROUNDS; i++) {
        Problem problem = chosen_problem(&random);
        for (Convention convention = DIRECTED; convention < CONVENTION_COUNT; convention++)
            if (suits(&problem, convention))
                expect_list(&problem, convention);
        expect_found(&problem, (uint64_t)i);
        ktour_problem_free(&problem);
    }
}

static size_t solutions_of(Problem *puzzle, const uint32_t *steps)
{
    assert_int_equal(ktour_problem_set_clues(puzzle, steps, NULL), KTOUR_OK);
    Tours all = filtered(puzzle, NUMBERED);
    free(all.tours);
    return all.count;
}

TEST(puzzles_have_one_solution_and_no_spare_clue)
{
    Random random = {6};
    uint32_t made = 0;
    FindOptions options = DEFAULT_FIND_OPTIONS;
    for (options.seeded = true; options.seed < ROUNDS / 2; options.seed++) {
        Problem problem = chosen_problem(&random), puzzle;
        Found found = {0};
        uint32_t steps[256], clues = 0;
        if (problem.board.graph ||
            ktour_make_puzzle(&problem, &options, 0, &found, steps, NULL) == KTOUR_NO) {
            ktour_problem_free(&problem);
            continue;
        }
        made++;
        const Square *tour = found.path;
        expect(ktour_check_path(&problem, tour, board_squares(&problem.board), &(Verdict){0},
                                NULL) == KTOUR_OK,
               &problem);
        assert_int_equal(ktour_problem_copy(&puzzle, &problem, NULL), KTOUR_OK);
        puzzle.prefix_length = 0;
        puzzle.end = NO_SQUARE;
        expect(solutions_of(&puzzle, steps) == 1, &problem);
        for (Square square = 0; square < board_area(&problem.board); square++)
            clues += steps[square] > 0;
        for (uint32_t step = 0; clues > 1 && step < board_squares(&problem.board); step++) {
            if (!steps[tour[step]] || clue_at(&problem, step) != NO_SQUARE)
                continue;
            steps[tour[step]] = 0;
            expect(solutions_of(&puzzle, steps) > 1, &problem);
            steps[tour[step]] = step + 1;
        }
        ktour_found_free(&found);
        ktour_problem_free(&puzzle);
        ktour_problem_free(&problem);
    }
    assert_true(made > ROUNDS / 8);
}

/* Pearson's statistic for so many draws of each tour that the list prints. Adds its degrees of
 * freedom to `freedom`. */
static double chi_squared(const Problem *problem, Convention convention, uint32_t each,
                          uint64_t seed, double *freedom)
{
    Tours list = listed(problem, convention);
    const size_t count = list.count <= 400 || each == 1 ? each * list.count : 0;
    Tours draws = drawn(problem, convention, list.count ? count : 1, seed, 1, 64 * MEBIBYTE);
    expect(draws.count == count, problem);
    sort(&list);
    sort(&draws);
    double sum = 0;
    size_t next = 0;
    for (size_t i = 0; i < list.count && count > 0; i++) {
        double excess = -(double)each;
        for (; next < draws.count && by_squares(&draws.tours[next], &list.tours[i]) == 0; next++)
            excess++;
        sum += excess * excess / each;
    }
    expect(next == draws.count, problem);
    *freedom += count ? (double)list.count - 1 : 0;
    free(list.tours);
    free(draws.tours);
    return sum;
}

static bool is_plausible(double statistic, double freedom)
{
    return fabs(statistic - freedom) <= 4 * sqrt(2 * freedom);
}

TEST(draws_are_uniform_over_the_list)
{
    Random random = {3};
    double sum = 0, all_freedom = 0;
    for (int i = 0; i < ROUNDS; i++) {
        Problem problem = i % 2       ? chosen_problem(&random)
                          : i % 8 > 0 ? random_problem(&random)
                                      : random_general_problem(&random);
        Convention convention = (Convention)random_below(&random, CONVENTION_COUNT);
        convention = suits(&problem, convention) ? convention : DIRECTED;
        double freedom = 0;
        const double statistic = chi_squared(&problem, convention, 12, (uint64_t)i, &freedom);
        expect(statistic <= freedom + 6 * sqrt(2 * freedom) + 12, &problem);
        sum += statistic;
        all_freedom += freedom;
        ktour_problem_free(&problem);
    }
    assert_true(all_freedom > 1000);
    assert_true(is_plausible(sum, all_freedom));
}

TEST(draws_of_the_closed_tours_of_6x6_are_uniform)
{
    Problem problem = make_problem("6x6", TOUR_CLOSED, NULL, NULL, NULL);
    double freedom = 0;
    const double statistic = chi_squared(&problem, UNDIRECTED, 1, 4, &freedom);
    assert_true(freedom == 9861 && is_plausible(statistic, freedom));
    ktour_problem_free(&problem);
}

/* Every layer fits in the one memory, and few in the other. */
TEST(a_seed_gives_the_same_draws_with_any_threads_and_memory)
{
    Problem problem = make_problem("5x12", TOUR_OPEN, NULL, NULL, NULL);
    Tours ample = drawn(&problem, DIRECTED, 300, 5, 2, 256 * MEBIBYTE);
    Tours scant = drawn(&problem, DIRECTED, 100, 5, 1, 4 * MEBIBYTE);
    assert_int_equal(scant.count, 100);
    assert_memory_equal(ample.tours, scant.tours, 100 * sizeof(Tour));
    free(ample.tours);
    free(scant.tours);
    ktour_problem_free(&problem);
}

TEST(seeds_give_different_tours)
{
    Error error;
    Problem problem = make_problem("8x8", TOUR_OPEN, NULL, "a1", NULL);
    Tours tours = {&problem, .count = 0};
    FindOptions options = DEFAULT_FIND_OPTIONS;
    options.seeded = true;
    for (; options.seed < 500; options.seed++) {
        Found found;
        assert_ok(ktour_find_tour(&problem, &options, &found, &error));
        append(&tours, tour_of(&problem, found.path));
        ktour_found_free(&found);
    }
    sort(&tours);
    for (size_t i = 1; i < tours.count; i++)
        assert_memory_not_equal(&tours.tours[i - 1], &tours.tours[i], sizeof(Tour));
    free(tours.tours);
    ktour_problem_free(&problem);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(counts_are_those_of_the_filtered_list),
        cmocka_unit_test(lists_and_single_tours_are_those_of_the_filtered_list),
        cmocka_unit_test(puzzles_have_one_solution_and_no_spare_clue),
        cmocka_unit_test(draws_are_uniform_over_the_list),
        cmocka_unit_test(draws_of_the_closed_tours_of_6x6_are_uniform),
        cmocka_unit_test(a_seed_gives_the_same_draws_with_any_threads_and_memory),
        cmocka_unit_test(seeds_give_different_tours),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
