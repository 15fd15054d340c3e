/* How many tours make each move: one more count for each orbit of moves that the others do not
 * settle. */
#include "count/count.h"

#include <stdlib.h>
#include <string.h>

#include "base/array.h"

typedef struct {
    const Problem *problem;
    Convention convention;
    const Settings *settings;
    mpz_srcptr total;
    MoveRule rule; /* that the move gets, for its count */
    MoveCounts *moves;
    size_t *firsts; /* for each move, the first of its orbit */
    size_t now, orbits, orbits_done;
    double began;
} MoveCensus;

/* In the order of their names: a1, a2, ..., b1. */
static ktour_status list_moves(const Board *board, MoveCounts *moves, Error *error)
{
    for (uint32_t place = 0; place < board_area(board); place++) {
        const uint32_t col = place / board->rows;
        const Square from = square_at(board, board->rows - 1 - place % board->rows, col);
        EACH_NEIGHBOUR (to, board, from) {
            if (is_hole(board, from) || col_of(board, to) < col + (to > from))
                continue;
            RESERVE(moves->at, moves->capacity, moves->count + 1, error);
            moves->at[moves->count] = (Heat){.ends = {from, to}};
            mpz_init(moves->at[moves->count++].count);
        }
    }
    return KTOUR_OK;
}

static bool touches(const Heat *move, Square square)
{
    return move->ends[0] == square || move->ends[1] == square;
}

/* A symmetry that maps the problem's tours onto each other takes a move to one that as many make.
 */
static void find_orbits(MoveCensus *census)
{
    const Board *board = &census->problem->board;
    const Heat *moves = census->moves->at;
    SymmetryGroup group = ktour_symmetries_of_starts(census->problem);
    for (uint32_t i = 0; i < census->problem->prefix_length; i++)
        group = ktour_stabiliser(board, &group, census->problem->prefix[i]);
    for (size_t own = 0; own < census->moves->count; own++) {
        size_t first = own;
        for (uint32_t i = 1; i < group.order; i++) {
            const Square one = ktour_image(board, &group, group.members[i], moves[own].ends[0]);
            const Square other = ktour_image(board, &group, group.members[i], moves[own].ends[1]);
            for (size_t image = 0; image < first; image++)
                first =
                    touches(&moves[image], one) && touches(&moves[image], other) ? image : first;
        }
        census->firsts[own] = first;
        census->orbits += first == own;
    }
}

/* A closed tour makes two moves at each square. So the last orbit there has what the others leave.
 */
static bool settle_at(const MoveCensus *census, Square square)
{
    Heat *moves = census->moves->at;
    mpz_ptr rest = moves[census->now].count;
    uint32_t alike = 0;
    mpz_mul_ui(rest, census->total, 2);
    for (size_t i = 0; i < census->moves->count; i++) {
        if (!touches(&moves[i], square))
            continue;
        if (census->firsts[i] > census->now)
            return false;
        if (census->firsts[i] < census->now)
            mpz_sub(rest, rest, moves[census->firsts[i]].count);
        alike += census->firsts[i] == census->now;
    }
    mpz_fdiv_q_ui(rest, rest, alike);
    return census->problem->kind == TOUR_CLOSED;
}

static ktour_status take_count(Answer *answer, void *context, Error *error)
{
    (void)error;
    const MoveCensus *census = context;
    mpz_ptr count = census->moves->at[census->now].count;
    mpz_set(count, total_of(&answer->totals, census->problem->kind, census->convention));
    if (census->rule == MOVE_FORBIDDEN)
        mpz_sub(count, census->total, count);
    return KTOUR_OK;
}

/* The orbits are taken to be equal shares of the work. */
static void show_progress(const Progress *own, void *context)
{
    const MoveCensus *census = context;
    Progress all = {{census->orbits, .units_done = census->orbits_done},
                    ((double)census->orbits_done + (own->is_recount ? 1 : own->share)) /
                        (double)census->orbits,
                    .seconds = clock_seconds() - census->began};
    all.seconds_left = all.share > 0 ? all.seconds * (1 / all.share - 1) : -1;
    census->settings->observer.progress(&all, census->settings->observer.context);
}

static ktour_status count_move(MoveCensus *census, const Square *ends, Error *error)
{
    Settings settings = *census->settings;
    settings.most_seconds /= (double)census->orbits;
    settings.observer = (Observer){settings.observer.progress ? show_progress : NULL, NULL, census};
    Boards board = {.first.open_only = census->problem->kind == TOUR_OPEN};
    Problem *problem = &board.first.problem;
    ktour_status status = ktour_problem_copy(problem, census->problem, error);
    if (status == KTOUR_OK)
        status = ktour_board_mark(&problem->board, ends[0], ends[1], census->rule, error);
    if (status == KTOUR_OK)
        status = ktour_mark_images(problem, error);
    if (status == KTOUR_OK)
        status = ktour_answer(&board, &settings, take_count, census, error);
    ktour_problem_free(problem);
    if (status == KTOUR_INCOMPLETE)
        return FAIL(error, status, "stopped with %zu of %zu orbits of moves done",
                    census->orbits_done, census->orbits);
    return status;
}

/* Every tour makes the same number of moves, so a wrong count may show in their sum. */
static ktour_status count_moves(MoveCensus *census, mpz_t rest, Error *error)
{
    const Problem *problem = census->problem;
    mpz_mul_ui(rest, census->total,
               board_squares(&problem->board) - (problem->kind != TOUR_CLOSED));
    for (; census->now < census->moves->count && mpz_sgn(census->total) > 0; census->now++) {
        Heat *move = &census->moves->at[census->now];
        const Heat *first = &census->moves->at[census->firsts[census->now]];
        if (first == move && !settle_at(census, move->ends[0]) && !settle_at(census, move->ends[1]))
            TRY(count_move(census, move->ends, error));
        census->orbits_done += first == move;
        mpz_set(move->count, first->count);
        mpz_sub(rest, rest, move->count);
    }
    return mpz_sgn(rest) == 0 ? KTOUR_OK
                              : FAIL(error, KTOUR_FAILURE,
                                     "the counts by move do not add up, so one of them is wrong");
}

/* A required move leaves a sweep fewer states, but would take a search from its bitboards. */
ktour_status ktour_count_by_move(const Answer *whole, Convention convention,
                                 const Settings *settings, MoveCounts *moves, Error *error)
{
    const Problem *problem = &whole->question.problem;
    const bool is_swept = problem->symmetry == IDENTITY &&
                          strcmp(ktour_engine_of(&whole->section->parts), "sweep") == 0;
    *moves = (MoveCounts){0};
    TRY(list_moves(&problem->board, moves, error));
    MoveCensus census = {problem,
                         convention,
                         settings,
                         whole->totals.counts[problem->kind][convention],
                         is_swept ? MOVE_REQUIRED : MOVE_FORBIDDEN,
                         moves,
                         malloc((moves->count + 1) * sizeof(size_t)),
                         .began = clock_seconds()};
    if (!census.firsts)
        return OUT_OF_MEMORY(error);
    find_orbits(&census);
    mpz_t rest;
    mpz_init(rest);
    const ktour_status status = count_moves(&census, rest, error);
    mpz_clear(rest);
    free(census.firsts);
    return status;
}

void ktour_move_counts_free(MoveCounts *moves)
{
    while (moves->count > 0)
        mpz_clear(moves->at[--moves->count].count);
    free(moves->at);
}
