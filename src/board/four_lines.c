/* The knight on a board four squares wide. From an outer line it can only move to an inner one. So
 * the squares fall into two layers, each with the outer squares of one colour and the inner squares
 * of the other, and only a move between two inner squares passes from layer to layer. */
#include "board/proof.h"

#include "board/square_name.h"

static bool is_inner(const Board *board, Square square)
{
    const uint32_t line = board->rows == 4 ? row_of(board, square) : col_of(board, square);
    return line == 1 || line == 2;
}

uint32_t ktour_layer(const Board *board, Square square)
{
    return is_inner(board, square) != ktour_colour(board, square);
}

/* The squares that are still to be visited, by layer. */
typedef struct {
    int64_t inner[2], outer[2];
} Unvisited;

static void strike_off(Unvisited *unvisited, const Board *board, Square square)
{
    (is_inner(board, square) ? unvisited->inner : unvisited->outer)[ktour_layer(board, square)]--;
}

/* Within a layer, a tour alternates between inner and outer squares, and it enters and leaves on
 * inner ones. So each visit takes one more inner square than outer ones, but for one less with each
 * outer end of the tour that it holds; and each layer needs a visit (after Pósa). `ends` are
 * NO_SQUARE where free. */
static bool layers_suffice(const Board *board, const Unvisited *unvisited, const Square *ends,
                           uint32_t end_count)
{
    int64_t wanted[2], free_ends = 0;
    for (uint32_t layer = 0; layer < 2; layer++) {
        if (unvisited->inner[layer] + unvisited->outer[layer] == 0)
            return true;
        wanted[layer] = 1 + unvisited->outer[layer] - unvisited->inner[layer];
    }
    for (uint32_t i = 0; i < end_count; i++) {
        if (ends[i] == NO_SQUARE)
            free_ends++;
        else if (!is_inner(board, ends[i]))
            wanted[ktour_layer(board, ends[i])]--;
    }
    return MAX(wanted[0], 0) + MAX(wanted[1], 0) <= free_ends;
}

static bool layers_allow(const Problem *problem)
{
    const Board *board = &problem->board;
    const int64_t length = board_area(board) / 4;
    Unvisited unvisited = {{length, length}, {length, length}};
    for (uint32_t i = 0; i < board->hole_count; i++)
        strike_off(&unvisited, board, board->holes[i]);
    const bool closed = problem->kind == TOUR_CLOSED;
    Square ends[] = {problem_start(problem), problem->end};
    if (!layers_suffice(board, &unvisited, ends, closed ? 0 : 2))
        return false;
    if (problem->prefix_length < 2)
        return true;

    /* The rest is a path from the end of the prefix; in a closed tour, back to its start. */
    ends[0] = problem->prefix[problem->prefix_length - 1];
    if (closed)
        ends[1] = problem->prefix[0];
    for (uint32_t i = closed; i + 1 < problem->prefix_length; i++)
        strike_off(&unvisited, board, problem->prefix[i]);
    return layers_suffice(board, &unvisited, ends, 2);
}

ktour_status ktour_rule_out_by_layers(const Problem *problem, Error *reason)
{
    const Board *board = &problem->board;
    if (!is_knights_board(board) || (board->rows != 4 && board->cols != 4) || layers_allow(problem))
        return KTOUR_OK;
    const Square ends[] = {problem_start(problem), problem->end};
    for (size_t i = 0; i < LENGTH_OF(ends); i++)
        if (problem->kind != TOUR_CLOSED && board->hole_count == 0 && ends[i] != NO_SQUARE &&
            is_inner(board, ends[i]))
            return FAIL(reason, KTOUR_NO,
                        "on a board four squares wide, both ends of a tour lie on the two outer "
                        "lines, and %s does not",
                        ktour_square_name(board, ends[i]).text);
    return FAIL(reason, KTOUR_NO,
                "on a board four squares wide, %s would have to alternate between outer and inner "
                "lines as well as between colours, and so miss some squares",
                problem->kind == TOUR_CLOSED ? "a closed tour" : "such a tour");
}
