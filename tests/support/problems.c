#include "problems.h"

#include <stdlib.h>

#include "board/square_name.h"
#include "board/symmetry.h"
#include "reference.h"
#include "text/words.h"
#include "unit.h"

Problem make_problem(const char *size, TourKind kind, const char *holes, const char *prefix,
                     const char *end)
{
    Error error;
    Problem problem;
    uint64_t rows, cols;
    Square *squares;
    uint32_t count;
    assert_ok(ktour_parse_size(size, &rows, &cols, &error));
    assert_ok(ktour_problem_init(&problem, rows, cols, KNIGHT, &error));
    problem.kind = kind;
    assert_ok(ktour_parse_squares(&problem.board, holes ? holes : "", SQUARE_SET, &squares, &count,
                                  &error));
    for (uint32_t i = 0; i < count; i++)
        assert_ok(ktour_board_remove(&problem.board, squares[i], &error));
    free(squares);
    assert_ok(ktour_parse_squares(&problem.board, prefix ? prefix : "", SQUARE_PATH, &squares,
                                  &count, &error));
    assert_ok(ktour_problem_set_prefix(&problem, squares, count, &error));
    free(squares);
    if (end)
        assert_ok(ktour_parse_square(&problem.board, end, &problem.end, &error));
    return problem;
}

static Square random_square(Random *random, const Board *board)
{
    for (;;) {
        const Square square = random_below(random, board_area(board));
        if (!is_hole(board, square))
            return square;
    }
}

Square random_neighbour(Random *random, const Board *board, Square square)
{
    const uint32_t count = ktour_neighbour_count(board, square);
    uint32_t skip = count ? random_below(random, count) : 0;
    EACH_NEIGHBOUR (neighbour, board, square)
        if (skip-- == 0)
            return neighbour;
    return square;
}

/* Removes squares, with all their images under one symmetry, until at most `most` remain. */
static void make_holes(Random *random, Board *board, uint32_t most)
{
    const SymmetryGroup group = ktour_symmetries(board);
    const Symmetry symmetry =
        random_below(random, 3) ? group.members[random_below(random, group.order)] : IDENTITY;
    while (board_squares(board) > most && board_squares(board) > 4)
        for (Square square = random_square(random, board); !is_hole(board, square);
             square = ktour_image(board, &group, symmetry, square))
            assert_int_equal(ktour_board_remove(board, square, NULL), KTOUR_OK);
}

/* A long leaper's tours are rare, so make the board from a random walk: that has at least one. */
static void keep_a_walk(Random *random, Board *board, uint32_t most)
{
    bool kept[REFERENCE_MAX_AREA] = {false};
    Square square = random_square(random, board);
    kept[square] = true;
    for (uint32_t tries = 0, length = 1; tries < 200 && length < most; tries++) {
        const Square next = random_neighbour(random, board, square);
        if (!kept[next]) {
            kept[square = next] = true;
            length++;
        }
    }
    for (square = 0; square < board_area(board); square++)
        if (!kept[square])
            assert_int_equal(ktour_board_remove(board, square, NULL), KTOUR_OK);
}

static Problem draw_free_problem(Random *random)
{
    static const Leaper others[] = {{1, 2}, {1, 3}, {2, 3}, {1, 4}, {1, 1}, {0, 2}, {2, 4}};
    Error error;
    Problem problem;
    const uint32_t family = random_below(random, 8);
    const uint32_t a = random_below(random, 4), b = random_below(random, 6);
    if (family < 4) {
        const uint32_t rows = 3 + a % 3, cols = rows == 3 ? 4 + b : 4 + b % 3;
        assert_ok(ktour_problem_init(&problem, family % 2 ? rows : cols, family % 2 ? cols : rows,
                                     KNIGHT, &error));
        make_holes(random, &problem.board, 15 + random_below(random, 7));
    } else if (family < 6) {
        assert_ok(ktour_problem_init(&problem, 1 + a + b % 2, 1 + b, (Leaper){0, 1}, &error));
        make_holes(random, &problem.board, 10 + random_below(random, 11));
    } else {
        const Leaper leaper = others[random_below(random, LENGTH_OF(others))];
        assert_ok(ktour_problem_init(&problem, 5 + a, 4 + b, leaper, &error));
        keep_a_walk(random, &problem.board, 1 + random_below(random, 24));
    }
    problem.kind = (TourKind)random_below(random, 3);
    return problem;
}

static Board draw_wrapped_board(Random *random)
{
    Error error;
    Movement movement = {.wrap = (Wrap)random_below(random, 4)};
    for (uint32_t leapers = 1 + random_below(random, 3); leapers > 0; leapers--)
        assert_ok(ktour_movement_add(&movement, random_below(random, 3),
                                     1 + random_below(random, 3), &error));
    Board board;
    assert_ok(ktour_board_init_with(&board, 1 + random_below(random, 5),
                                    1 + random_below(random, 5), &movement, &error));
    return board;
}

/* Often with a tour planted in it, with two colours, or with vertices that are joined to most. */
static Board draw_graph(Random *random)
{
    enum {
        MOST_VERTICES = 20
    };
    Error error;
    const uint32_t size = 1 + random_below(random, MOST_VERTICES), hubs = random_below(random, 3);
    const uint32_t share = random_below(random, 3), shift = random_below(random, size);
    const bool is_planted = random_below(random, 3), has_colours = !random_below(random, 4);
    uint32_t ends[MOST_VERTICES * MOST_VERTICES], count = 0;
    for (uint32_t a = 0; a < size; a++) {
        for (uint32_t b = a + 1; b < size; b++) {
            const bool is_drawn = a < hubs ? random_below(random, 5) > 0
                                           : random_below(random, size) < share + !is_planted;
            if ((is_planted && b == a + 1) || (is_drawn && (!has_colours || (a + b) % 2))) {
                ends[count++] = (a + shift) % size;
                ends[count++] = (b + shift) % size;
            }
        }
    }
    NamedGraph *graph;
    assert_ok(ktour_named_graph_new(&(GraphSpec){size, count / 2, ends, NULL, 1}, &graph, &error));
    return ktour_board_of_graph(graph);
}

/* Roughly, the paths that the reference search follows. */
static double reference_work(const Board *board)
{
    double work = board_squares(board);
    for (Square square = 0; square < board_area(board); square++) {
        const uint32_t degree = is_hole(board, square) ? 0 : ktour_neighbour_count(board, square);
        work *= degree > 2 ? 0.37 * degree + 0.3 : 1;
    }
    return work;
}

static Problem draw_general_problem(Random *random)
{
    Problem problem = {.kind = (TourKind)random_below(random, 3), .end = NO_SQUARE};
    problem.board = random_below(random, 2) ? draw_wrapped_board(random) : draw_graph(random);
    if (random_below(random, 5) == 0)
        make_holes(random, &problem.board, board_squares(&problem.board) - 1);
    while (reference_work(&problem.board) > 2e5)
        make_holes(random, &problem.board, board_squares(&problem.board) - 1);
    return problem;
}

/* Most draws have no tour, which proves little, so keep only a few of those. */
static Problem draw_telling_problem(Random *random, Problem (*draw)(Random *random))
{
    for (;;) {
        Problem problem = draw(random);
        if (random_below(random, 8) == 0 || reference_count(&problem, NULL, NULL) > 0)
            return problem;
        ktour_problem_free(&problem);
    }
}

Problem random_free_problem(Random *random)
{
    return draw_telling_problem(random, draw_free_problem);
}

typedef struct {
    Random *random;
    uint32_t seen;
    Square tour[REFERENCE_MAX_AREA];
} Sample;

static void sample_tour(const Square *tour, uint32_t length, void *context)
{
    Sample *sample = context;
    if (random_below(sample->random, ++sample->seen) == 0)
        for (uint32_t i = 0; i < length; i++)
            sample->tour[i] = tour[i];
}

static Problem with_random_ends(Random *random, Problem problem)
{
    Error error;
    const uint32_t squares = board_squares(&problem.board);
    if (random_below(random, 3) == 0)
        return problem;

    Sample sample = {.random = random};
    const bool follows_a_tour =
        random_below(random, 4) && reference_count(&problem, sample_tour, &sample) > 0;
    if (!follows_a_tour) {
        sample.tour[squares - 1] = random_square(random, &problem.board);
        sample.tour[0] = random_square(random, &problem.board);
    }
    const uint32_t choice = random_below(random, 6);
    uint32_t length = choice > 0;
    if (follows_a_tour && choice > 3)
        length = 1 + random_below(random, choice == 4 || squares < 5 ? squares : 5);
    assert_ok(ktour_problem_set_prefix(&problem, sample.tour, length, &error));
    if (choice == 0 || random_below(random, 3) == 0)
        problem.end = sample.tour[squares - 1];
    return problem;
}

Problem random_problem(Random *random)
{
    return with_random_ends(random, random_free_problem(random));
}

Problem random_general_problem(Random *random)
{
    return with_random_ends(random, draw_telling_problem(random, draw_general_problem));
}

static void append_squares(Text *text, const char *option, const Board *board,
                           const Square *squares, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        ktour_append(text, "%s%s", i ? "," : option, ktour_square_name(board, squares[i]).text);
}

Problem random_larger_problem(Random *random)
{
    static const char *const sizes[] = {"5x6", "6x6", "7x5", "4x9", "3x13", "8x5"};
    Problem problem = make_problem(sizes[random_below(random, LENGTH_OF(sizes))],
                                   (TourKind)random_below(random, 3), NULL, NULL, NULL);
    Board *board = &problem.board;
    for (uint32_t pairs = random_below(random, 3) + (board_area(board) > 36); pairs > 0; pairs--) {
        const Square hole = random_below(random, board_area(board) - 1);
        const Square other = random_below(random, 2) ? hole + 1 : board_area(board) - 1 - hole;
        assert_int_equal(ktour_board_remove(board, hole, NULL), KTOUR_OK);
        assert_int_equal(ktour_board_remove(board, other, NULL), KTOUR_OK);
    }
    const Square start = random_below(random, 2 * board_area(board));
    const Square end = random_below(random, 3 * board_area(board));
    if (start < board_area(board) && !is_hole(board, start))
        assert_int_equal(ktour_problem_set_prefix(&problem, &start, 1, NULL), KTOUR_OK);
    if (end < board_area(board) && !is_hole(board, end) && end != start)
        problem.end = end;
    return problem;
}

void mark_some_moves(Random *random, Problem *problem)
{
    Board *board = &problem->board;
    const SymmetryGroup group = ktour_symmetries(board);
    const Symmetry kept = group.members[random_below(random, group.order)];
    for (uint32_t i = 1 + random_below(random, 5) / 3; i > 0; i--) {
        Square one = random_below(random, board_area(board));
        if (problem->prefix_length > 0 && random_below(random, 3) == 0)
            one = problem->prefix[random_below(random, 2) ? 0 : problem->prefix_length - 1];
        Square other = random_neighbour(random, board, one);
        const uint32_t rule = 1 + random_below(random, 2);
        for (int turn = 0; turn < 4 && ktour_board_mark(board, one, other, rule, NULL) == KTOUR_OK;
             turn++) {
            one = ktour_image(board, &group, kept, one);
            other = ktour_image(board, &group, kept, other);
        }
    }
    assert_int_equal(ktour_mark_images(problem, NULL), KTOUR_OK);
}

Text problem_text(const Problem *problem)
{
    static const char *const kinds[] = {"open", "closed", "strictly-open"};
    const Board *board = &problem->board;
    Text text = ktour_text("%s --%s", ktour_board_name(board).text, kinds[problem->kind]);
    for (const Leaper *leaper = board->movement.leapers; leaper->longer; leaper++)
        ktour_append(&text, "%s%u,%u", leaper == board->movement.leapers ? " --leaper " : "+",
                     leaper->shorter, leaper->longer);
    append_squares(&text, " --prefix ", board, problem->prefix, problem->prefix_length);
    append_squares(&text, " --end ", board, &problem->end, problem->end != NO_SQUARE);
    append_squares(&text, " --remove ", board, board->holes, board->hole_count);
    for (MoveRule rule = MOVE_REQUIRED; rule <= MOVE_FORBIDDEN; rule++)
        EACH_MARK (mark, board, rule)
            ktour_append(&text, " --%s %s", rule_name(rule),
                         ktour_move_name(board, mark->ends).text);
    return text;
}
