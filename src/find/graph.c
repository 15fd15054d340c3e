#include "find/graph.h"

#include <stdlib.h>
#include <string.h>

#define COUNTS_2(n) (n), (n) + 1, (n) + 1, (n) + 2
#define COUNTS_4(n) COUNTS_2(n), COUNTS_2((n) + 1), COUNTS_2((n) + 1), COUNTS_2((n) + 2)
#define COUNTS_6(n) COUNTS_4(n), COUNTS_4((n) + 1), COUNTS_4((n) + 1), COUNTS_4((n) + 2)

const uint8_t ktour_move_counts[256] = {COUNTS_6(0), COUNTS_6(1), COUNTS_6(1), COUNTS_6(2)};

Compass ktour_compass(const Board *board)
{
    Compass compass = {0};
    for (Move move = 0; move < board->step_count; move++) {
        const Step step = board->steps[move];
        compass.offset[move] = square_at(board, (uint32_t)step.rows, (uint32_t)step.cols);
        compass.back[move] = only(move ^ (board->step_count / 2)); /* steps go round the clock */
    }
    return compass;
}

static MoveSet moves_within(const Board *board, uint32_t row, uint32_t col)
{
    MoveSet moves = 0;
    for (Move move = 0; move < board->step_count; move++)
        if (row + (uint32_t)board->steps[move].rows < board->rows &&
            col + (uint32_t)board->steps[move].cols < board->cols)
            moves |= only(move);
    return moves;
}

static void remove_square(const Compass *compass, MoveSet *moves, Square square)
{
    toggle_square(compass, moves, square);
    moves[square] = 0;
}

/* Whether a line is so far from both edges that it has the same moves as the line before. */
static bool like_the_last(uint32_t line, uint32_t lines, const Board *board)
{
    return line > board->leaper.longer && line + board->leaper.longer < lines;
}

void ktour_list_moves(const Board *board, MoveSet *moves)
{
    for (uint32_t row = 0; row < board->rows; row++) {
        MoveSet *line = moves + square_at(board, row, 0);
        if (like_the_last(row, board->rows, board))
            memcpy(line, line - board->cols, board->cols);
        else
            for (uint32_t col = 0; col < board->cols; col++)
                line[col] = like_the_last(col, board->cols, board) ? line[col - 1]
                                                                   : moves_within(board, row, col);
    }
    const Compass compass = ktour_compass(board);
    for (uint32_t i = 0; i < board->hole_count; i++)
        remove_square(&compass, moves, board->holes[i]);
}

static void fix_ends(Graph *graph)
{
    const Problem *problem = graph->problem;
    const uint32_t fixed = problem->prefix_length;
    graph->first = fixed ? problem->prefix[fixed - 1] : NO_SQUARE;
    graph->cycle = starts_anywhere(problem);
    if (graph->cycle)
        return;

    /* After its opening moves, a closed tour is a path back to its start. */
    const bool returns = problem->kind == TOUR_CLOSED && problem->end == NO_SQUARE;
    for (uint32_t i = returns; i + 1 < fixed; i++) {
        remove_square(&graph->compass, graph->moves, problem->prefix[i]);
        graph->need[problem->prefix[i]] = 0;
        graph->size--;
    }
    const Square ends[] = {graph->first, returns ? problem->prefix[0] : problem->end};
    for (size_t i = 0; i < LENGTH_OF(ends); i++) {
        if (ends[i] == NO_SQUARE)
            graph->free_ends++;
        else
            graph->need[ends[i]] = 1;
    }
}

ktour_status ktour_graph_init(Graph *graph, const Problem *problem, ktour_error *error)
{
    const Board *board = &problem->board;
    *graph = (Graph){
        .problem = problem,
        .compass = ktour_compass(board),
        .area = board_area(board),
        .size = board_squares(board),
        .moves = malloc(board_area(board)),
        .need = malloc(board_area(board)),
    };
    if (!graph->moves || !graph->need)
        return OUT_OF_MEMORY(error);
    ktour_list_moves(board, graph->moves);
    memset(graph->need, 2, graph->area);
    for (uint32_t i = 0; i < board->hole_count; i++)
        graph->need[board->holes[i]] = 0;
    fix_ends(graph);
    return KTOUR_OK;
}

void ktour_graph_free(Graph *graph)
{
    free(graph->moves);
    free(graph->need);
    *graph = (Graph){0};
}

/* An end of the path; or, if the links make a cycle, its first square. */
static Square free_start(const Graph *graph, const MoveSet *links)
{
    for (Square square = 0; square < graph->area; square++)
        if (count_moves(links[square]) == 1)
            return square;
    return top_left(&graph->problem->board);
}

void ktour_graph_tour(const Graph *graph, const MoveSet *links, Square *tour)
{
    const Problem *problem = graph->problem;
    uint32_t done = 0;
    for (; done + 1 < problem->prefix_length; done++)
        tour[done] = problem->prefix[done];
    const Square start = graph->first == NO_SQUARE ? free_start(graph, links) : graph->first;
    Heading heading = {start, links[start]};
    tour[done++] = start;
    while (done < board_squares(&problem->board)) {
        heading = go_on(&graph->compass, links, heading);
        tour[done++] = heading.square;
    }
}
