/* The default method: every tour is checked here afresh, and every "no" against another source. */
#include <math.h>
#include <stdlib.h>

#include "../support/problems.h"
#include "../support/reference.h"
#include "../support/unit.h"
#include "board/proof.h"
#include "find/find.h"
#include "find/methods.h"
#include "solver/solver.h"

static bool is_tour(const Problem *problem, const Square *path)
{
    const Board *board = &problem->board;
    const uint32_t length = board_squares(board);
    bool *seen = calloc(board_area(board), sizeof *seen), sound = seen != NULL;
    for (uint32_t i = 0; sound && i < length; i++) {
        sound = path[i] < board_area(board) && !is_hole(board, path[i]) && !seen[path[i]] &&
                (i == 0 || reference_is_move(board, path[i - 1], path[i])) &&
                (i >= problem->prefix_length || path[i] == problem->prefix[i]);
        if (sound)
            seen[path[i]] = true;
    }
    free(seen);
    const bool closed = length >= 3 && reference_is_move(board, path[0], path[length - 1]);
    return sound && (problem->end == NO_SQUARE || path[length - 1] == problem->end) &&
           problem->kind != (closed ? TOUR_STRICTLY_OPEN : TOUR_CLOSED);
}

/* Whether there is a tour, which is checked. `seed` 0 stands for none. */
static bool finds(const Problem *problem, uint64_t seed, FindStats *stats)
{
    FindOptions options = DEFAULT_FIND_OPTIONS;
    options.seeded = seed > 0;
    options.seed = seed;
    options.seconds = 60;
    Found found;
    Error error = {0};
    const ktour_status status = ktour_find_tour(problem, &options, &found, &error);
    if (status == KTOUR_OK
            ? found.length != board_squares(&problem->board) || !is_tour(problem, found.path)
            : status != KTOUR_NO || !error.message[0])
        fail_msg("%s: status %d, %s", problem_text(problem).text, status, error.message);
    *stats = found.stats;
    ktour_found_free(&found);
    return status == KTOUR_OK;
}

static FindStats expect(const Problem *problem, uint64_t seed, bool exists)
{
    FindStats stats;
    if (finds(problem, seed, &stats) != exists)
        fail_msg("%s: wrongly %s", problem_text(problem).text, exists ? "no" : "yes");
    return stats;
}

/* A problem that owns nothing. */
static Problem rectangle(uint32_t rows, uint32_t cols, TourKind kind, Square *start, Square end)
{
    Error error;
    Problem problem;
    assert_ok(ktour_problem_init(&problem, rows, cols, KNIGHT, &error));
    problem.kind = kind;
    problem.prefix = start;
    problem.prefix_length = start != NULL;
    problem.end = end;
    return problem;
}

/* Schwenk's theorem. */
static bool has_closed_tour(uint32_t rows, uint32_t cols)
{
    const uint32_t m = rows < cols ? rows : cols, n = rows + cols - m;
    return m * n % 2 == 0 && m >= 3 && m != 4 && !(m == 3 && n <= 8);
}

/* Small boards go to the reference search. On the others, only colours and the inner lines of 4xn
 * stand in the way. */
static bool has_tour_from(uint32_t rows, uint32_t cols, Square start)
{
    if (rows < 3 || cols < 3 || rows * cols <= 24) {
        const Problem problem = rectangle(rows, cols, TOUR_OPEN, &start, NO_SQUARE);
        return reference_count(&problem, NULL, NULL) > 0;
    }
    const uint32_t row = start / cols, col = start % cols;
    if (rows == 4 || cols == 4)
        return (rows == 4 ? row : col) % 3 == 0;
    return rows * cols % 2 == 0 || (row + col) % 2 == 0;
}

static void try_square(uint32_t rows, uint32_t cols, Square square, uint64_t seed)
{
    const bool exists[] = {[TOUR_OPEN] = has_tour_from(rows, cols, square),
                           [TOUR_CLOSED] = has_closed_tour(rows, cols)};
    for (TourKind kind = TOUR_OPEN; kind <= TOUR_CLOSED; kind++) {
        const Problem from = rectangle(rows, cols, kind, &square, NO_SQUARE);
        const Problem to = rectangle(rows, cols, kind, NULL, square);
        const FindStats stats = expect(&from, seed, exists[kind]);
        expect(&to, seed, exists[kind]);
        if (exists[kind] && (rows > 32 || cols > 32))
            assert_true(stats.blocks > 1); /* the construction did not give way to search */
    }
}

TEST(every_start_and_end_up_to_12x12)
{
    for (uint32_t rows = 1; rows <= 12; rows++)
        for (uint32_t cols = 1; cols <= 12; cols++)
            for (Square square = 0; square < rows * cols; square++)
                try_square(rows, cols, square, 0);
}

/* Twelve lengths in a row bring every size of core, with the start on each of its squares. */
TEST(every_start_on_narrow_boards)
{
    for (uint32_t width = 3; width <= 5; width++) {
        for (uint32_t length = 13; length <= 44; length++) {
            for (Square square = 0; square < width * length; square++) {
                try_square(width, length, square, 0);
                try_square(length, width, square, 0);
            }
        }
    }
}

/* With this seed, the core's first tour leaves one seam without a link to splice into. */
TEST(a_failed_splice_is_tried_again)
{
    Square start = 3 * 85 + 37;
    const Problem problem = rectangle(4, 85, TOUR_OPEN, &start, NO_SQUARE);
    assert_true(expect(&problem, 16495, true).blocks > 10); /* ten layers lie beside the core */
}

TEST(samples_up_to_300_a_side)
{
    Random random = {1};
    for (uint32_t i = 0; i < 600; i++) {
        const uint32_t a = 3 + random_below(&random, i % 8 ? 10 : 298);
        const uint32_t b = 13 + random_below(&random, 288);
        const Square square = random_below(&random, a * b);
        if (random_below(&random, 2))
            try_square(a, b, square, i % 3);
        else
            try_square(b, a, square, i % 3);
    }
}

TEST(both_ends_need_only_the_colours_from_six_a_side)
{
    Random random = {2};
    for (uint32_t i = 0; i < 6000; i++) {
        const uint32_t rows = 6 + random_below(&random, i % 50 ? 8 + i % 3 * 20 : 300);
        const uint32_t cols = 6 + random_below(&random, i % 50 ? 8 + i % 4 * 20 : 300);
        Square start = random_below(&random, rows * cols);
        const Square end = random_below(&random, rows * cols);
        const uint32_t odd_ends = (start / cols + start % cols) % 2 + (end / cols + end % cols) % 2;
        const bool exists = start != end && odd_ends == (rows * cols % 2 ? 0 : 1);
        const Problem problem = rectangle(rows, cols, TOUR_OPEN, &start, end);
        const FindStats stats = expect(&problem, i % 5, exists);
        if (exists && (rows > 32 || cols > 32))
            assert_true(stats.blocks > 1);
    }
}

static void note_ends(const Square *tour, uint32_t length, void *context)
{
    bool(*joined)[64] = context;
    joined[tour[0]][tour[length - 1]] = true;
}

TEST(both_ends_agree_with_the_reference_on_small_boards)
{
    static const uint32_t sizes[][2] = {{3, 4}, {3, 7}, {8, 3}, {3, 9}, {3, 10},
                                        {4, 4}, {4, 5}, {6, 4}, {5, 5}};
    for (size_t i = 0; i < LENGTH_OF(sizes); i++) {
        const uint32_t rows = sizes[i][0], cols = sizes[i][1];
        bool joined[64][64] = {{false}};
        const Problem any = rectangle(rows, cols, TOUR_OPEN, NULL, NO_SQUARE);
        reference_count(&any, note_ends, joined);
        for (Square start = 0; start < rows * cols; start++) {
            for (Square end = 0; end < rows * cols; end++) {
                const Problem problem = rectangle(rows, cols, TOUR_OPEN, &start, end);
                expect(&problem, 0, joined[start][end]);
            }
        }
    }
}

/* A "no" must follow from the theorems on colours and on 4xn, or else from an exact count. */
static void try_both_ends(uint32_t rows, uint32_t cols, Square start, Square end)
{
    const Problem problem = rectangle(rows, cols, TOUR_OPEN, &start, end);
    const uint32_t odd_ends = (start / cols + start % cols) % 2 + (end / cols + end % cols) % 2;
    FindStats stats;
    if (finds(&problem, 0, &stats) || start == end || odd_ends != (rows * cols % 2 ? 0 : 1) ||
        ((rows == 4 || cols == 4) &&
         !(has_tour_from(rows, cols, start) && has_tour_from(rows, cols, end))))
        return;
    FindContext search = {&(FindOptions){.seconds = INFINITY}, .deadline = INFINITY};
    Square tour[64];
    if (ktour_settle_by_sweep(&problem, &search, tour, NULL) != KTOUR_NO)
        fail_msg("%s: wrongly no", problem_text(&problem).text);
}

TEST(both_ends_are_decided_on_narrow_boards_up_to_64_squares)
{
    for (uint32_t rows = 3; rows <= 5; rows++)
        for (uint32_t cols = 6; rows * cols <= 64; cols++)
            for (Square start = 0; start < rows * cols; start++)
                for (Square end = 0; end < rows * cols; end++)
                    try_both_ends(rows, cols, start, end);
}

TEST(both_ends_on_long_narrow_boards)
{
    Random random = {8};
    for (uint32_t i = 0; i < 600; i++) {
        const uint32_t width = 3 + i % 3, length = 13 + random_below(&random, 288);
        const Square start = random_below(&random, width * length);
        const Square end = random_below(&random, width * length);
        try_both_ends(i % 2 ? width : length, i % 2 ? length : width, start, end);
    }
}

TEST(known_oddities)
{
    Problem problems[] = {
        make_problem("5x6", TOUR_STRICTLY_OPEN, NULL, "2,1", NULL),
        make_problem("3x10", TOUR_STRICTLY_OPEN, NULL, "1,2", NULL),
        /* two rooms, and one square between them */
        make_problem("8x18", TOUR_CLOSED, "i1 i2 i3 i5 i6 i7 i8 j1 j2 j3 j4 j5 j6 j7 j8 a1", NULL,
                     NULL),
        /* beyond search, but not beyond counting */
        make_problem("3x60", TOUR_CLOSED, "x1 x3 bh2 aj2", NULL, NULL),
        make_problem("4x30", TOUR_OPEN, NULL, "t1 u3 v1 x2 z1 aa3 ac4 ab2", NULL),
        make_problem("4x200", TOUR_OPEN, "am3", NULL, NULL),
        make_problem("200x4", TOUR_CLOSED, "b9 d30", NULL, NULL),
    };
    for (size_t i = 0; i < LENGTH_OF(problems); i++) {
        expect(&problems[i], 0, false);
        ktour_problem_free(&problems[i]);
    }
}

/* Each method alone, on a problem that the quick proofs left open. */
static void try_each_method(const Problem *problem, bool exists)
{
    Error error;
    const FindOptions options = DEFAULT_FIND_OPTIONS;
    FindStats stats = {0};
    FindContext search = {.options = &options, .stats = &stats, .deadline = INFINITY};
    Square tour[REFERENCE_MAX_AREA];
    Subproblem rest;
    assert_ok(ktour_subproblem_init(&rest, problem, NULL, &error));
    ktour_status status = ktour_exhaust(&rest, &search, UNLIMITED_WORK, tour, &error);
    if (status != (exists ? KTOUR_OK : KTOUR_NO) || (exists && !is_tour(problem, tour)))
        fail_msg("%s: complete search", problem_text(problem).text);
    status = ktour_walk_and_repair(&rest, &search, 10000, false, tour, &error);
    if (status == KTOUR_OK ? !is_tour(problem, tour) : status == KTOUR_NO && exists)
        fail_msg("%s: repair", problem_text(problem).text);
    ktour_subproblem_free(&rest);
    status = ktour_settle_by_sweep(problem, &search, tour, &error);
    if (status == KTOUR_OK ? !is_tour(problem, tour) : status == KTOUR_NO && exists)
        fail_msg("%s: sweep", problem_text(problem).text);
}

TEST(random_problems_agree_with_the_reference)
{
    Random random = {3};
    for (uint32_t i = 0; i < 3000; i++) {
        Problem problem = i < 1500 ? random_problem(&random) : random_general_problem(&random);
        const bool exists = reference_count(&problem, NULL, NULL) > 0;
        expect(&problem, i % 2, exists);
        if (ktour_rule_out(&problem, NULL) == KTOUR_OK &&
            board_squares(&problem.board) > (problem.prefix_length ? problem.prefix_length : 1) &&
            (problem.prefix_length > 0 || problem.end == NO_SQUARE))
            try_each_method(&problem, exists);
        ktour_problem_free(&problem);
    }
}

TEST(all_starts_agree_with_the_reference)
{
    Random random = {7};
    const FindOptions options = DEFAULT_FIND_OPTIONS;
    for (uint32_t i = 0; i < 250; i++) {
        Problem problem = i < 150 ? random_problem(&random) : random_general_problem(&random);
        const Board *board = &problem.board;
        uint32_t reached[REFERENCE_MAX_AREA];
        FindStats stats;
        Error error;
        assert_ok(ktour_try_all_starts(&problem, &options, reached, &stats, &error));
        for (Square start = 0; start < board_area(board); start++) {
            const Problem started = from_start(&problem, &start);
            const bool exists = !is_hole(board, start) && reference_count(&started, NULL, NULL) > 0;
            if (reached[start] != (exists ? board_squares(board) : 0))
                fail_msg("%s: reached %u", problem_text(&started).text, reached[start]);
        }
        ktour_problem_free(&problem);
    }
}

TEST(starts_top_left_if_a_tour_does)
{
    Random random = {4};
    const FindOptions options = DEFAULT_FIND_OPTIONS;
    for (uint32_t i = 0; i < 300; i++) {
        Problem problem = random_free_problem(&random);
        Square corner = top_left(&problem.board);
        const Problem cornered = {problem.board, problem.kind, 1, &corner, .end = NO_SQUARE};
        Found found;
        if (ktour_find_tour(&problem, &options, &found, NULL) == KTOUR_OK)
            assert_int_equal(found.path[0] == corner, reference_count(&cornered, NULL, NULL) > 0);
        ktour_found_free(&found);
        ktour_problem_free(&problem);
    }
}

/* As many holes of each colour, at least five lines from the edge. */
static void scatter_holes(Random *random, Board *board, uint32_t pairs, uint32_t spread)
{
    const uint32_t top = 5 + random_below(random, board->rows - 9 - spread);
    const uint32_t left = 5 + random_below(random, board->cols - 9 - spread);
    while (board->hole_count < 2 * pairs) {
        const Square square = square_at(board, top + random_below(random, spread),
                                        left + random_below(random, spread));
        if (ktour_colour(board, square) == board->hole_count % 2)
            assert_int_equal(ktour_board_remove(board, square, NULL), KTOUR_OK);
    }
}

TEST(large_boards_with_holes)
{
    Random random = {5};
    for (uint32_t i = 0; i < 120; i++) {
        Square start = i % 5 * 2;
        Problem problem = rectangle(100, 100, (TourKind)(i % 3), i % 4 ? &start : NULL, NO_SQUARE);
        if (problem.kind != TOUR_CLOSED && i % 7 < 3)
            problem.end = 100 * 99;
        scatter_holes(&random, &problem.board, 3, i % 2 ? 90 : 15);
        expect(&problem, i % 11, true);
        ktour_board_free(&problem.board);
    }
}

/* The opening moves of one tour must lead to a tour again. */
TEST(large_boards_with_a_prefix)
{
    Random random = {6};
    for (uint32_t i = 0; i < 300; i++) {
        const uint32_t rows = i % 2 ? 3 + i % 5 : 60, cols = 40 + 2 * random_below(&random, 20);
        Square start = random_below(&random, cols);
        Problem problem =
            rectangle(rows, cols, rows == 4 ? TOUR_OPEN : (TourKind)(i % 3), &start, NO_SQUARE);
        FindOptions options = DEFAULT_FIND_OPTIONS;
        options.seeded = true;
        options.seed = i;
        Found found;
        assert_int_equal(ktour_find_tour(&problem, &options, &found, NULL), KTOUR_OK);
        problem.prefix = found.path;
        problem.prefix_length = 2 + random_below(&random, i % 4 ? 20 : found.length - 1);
        if (i % 7 < 2)
            problem.end = found.path[found.length - 1];
        expect(&problem, 0, true);
        ktour_found_free(&found);
    }
}

TEST(kings_and_tori_of_many_squares_have_tours)
{
    static const Movement movements[] = {{{{0, 1}, {1, 1}}, WRAP_NONE},
                                         {{{0, 1}}, WRAP_BOTH},
                                         {{{1, 2}}, WRAP_BOTH},
                                         {{{1, 2}, {1, 3}}, WRAP_COLS},
                                         {{{0, 5}, {3, 4}}, WRAP_ROWS}};
    Error error;
    for (uint32_t i = 0; i < 2 * LENGTH_OF(movements); i++) {
        Problem problem = {.kind = i % 2 ? TOUR_CLOSED : TOUR_STRICTLY_OPEN, .end = NO_SQUARE};
        assert_ok(ktour_board_init_with(&problem.board, 101, 99, &movements[i / 2], &error));
        expect(&problem, i % 3, true);
    }
}

/* A cycle through all vertices, hidden among other edges. */
TEST(planted_cycles_are_found_in_large_sparse_graphs)
{
    enum {
        SIZE = 2000,
        EDGES = 3 * SIZE / 2
    };
    static uint32_t ends[2 * EDGES];
    Error error;
    Random random = {9};
    for (uint32_t trial = 0; trial < 5; trial++) {
        for (uint32_t i = 0; i < 2 * EDGES; i++)
            ends[i] = i < 2 * SIZE ? (i + 1) / 2 * 777 % SIZE : random_below(&random, SIZE);
        NamedGraph *graph;
        assert_ok(ktour_named_graph_new(&(GraphSpec){SIZE, EDGES, ends, NULL, 0}, &graph, &error));
        Problem problem = {ktour_board_of_graph(graph), TOUR_CLOSED, .end = NO_SQUARE};
        expect(&problem, 0, true);
        ktour_problem_free(&problem);
    }
}

TEST(other_leapers_have_closed_tours)
{
    static const uint32_t cases[][4] = {{10, 10, 2, 3}, {100, 100, 2, 3}, {9, 10, 1, 4},
                                        {14, 14, 3, 4}, {18, 18, 2, 7},   {50, 51, 0, 1}};
    for (size_t i = 0; i < LENGTH_OF(cases); i++) {
        Error error;
        Problem problem;
        assert_ok(ktour_problem_init(&problem, cases[i][0], cases[i][1],
                                     (Leaper){cases[i][2], cases[i][3]}, &error));
        problem.kind = TOUR_CLOSED;
        expect(&problem, 0, true);
        ktour_problem_free(&problem);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_start_and_end_up_to_12x12),
        cmocka_unit_test(every_start_on_narrow_boards),
        cmocka_unit_test(a_failed_splice_is_tried_again),
        cmocka_unit_test(samples_up_to_300_a_side),
        cmocka_unit_test(both_ends_need_only_the_colours_from_six_a_side),
        cmocka_unit_test(both_ends_agree_with_the_reference_on_small_boards),
        cmocka_unit_test(both_ends_are_decided_on_narrow_boards_up_to_64_squares),
        cmocka_unit_test(both_ends_on_long_narrow_boards),
        cmocka_unit_test(known_oddities),
        cmocka_unit_test(random_problems_agree_with_the_reference),
        cmocka_unit_test(all_starts_agree_with_the_reference),
        cmocka_unit_test(starts_top_left_if_a_tour_does),
        cmocka_unit_test(large_boards_with_holes),
        cmocka_unit_test(large_boards_with_a_prefix),
        cmocka_unit_test(kings_and_tori_of_many_squares_have_tours),
        cmocka_unit_test(planted_cycles_are_found_in_large_sparse_graphs),
        cmocka_unit_test(other_leapers_have_closed_tours),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
