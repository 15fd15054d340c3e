#include "reference.h"

#include <stdlib.h>

typedef struct {
    const Problem *problem;
    TourVisitor visit;
    void *context;
    uint32_t move_count[REFERENCE_MAX_AREA];
    Square moves[REFERENCE_MAX_AREA][MAX_MOVES];
    bool visited[REFERENCE_MAX_AREA];
    Square path[REFERENCE_MAX_AREA];
} Search;

static bool a_leap_apart(const Board *board, Square a, Square b)
{
    const int64_t rows = llabs((int64_t)(a / board->cols) - (int64_t)(b / board->cols));
    const int64_t cols = llabs((int64_t)(a % board->cols) - (int64_t)(b % board->cols));
    const int64_t p = board->leaper.shorter, q = board->leaper.longer;
    return rows + cols == p + q && rows * cols == p * q;
}

static uint64_t accept(const Search *search, uint32_t length)
{
    const Problem *problem = search->problem;
    const Square last = search->path[length - 1];
    const bool closed = length >= 3 && a_leap_apart(&problem->board, last, search->path[0]);
    if ((problem->end != NO_SQUARE && last != problem->end) ||
        problem->kind == (closed ? TOUR_STRICTLY_OPEN : TOUR_CLOSED))
        return 0;
    if (search->visit)
        search->visit(search->path, length, search->context);
    return 1;
}

static uint64_t enter(Search *search, Square square, uint32_t step)
{
    const Problem *problem = search->problem;
    if (step < problem->prefix_length && square != problem->prefix[step])
        return 0;
    search->path[step] = square;
    if (step + 1 == board_squares(&problem->board))
        return accept(search, step + 1);
    uint64_t count = 0;
    search->visited[square] = true;
    for (uint32_t i = 0; i < search->move_count[square]; i++)
        if (!search->visited[search->moves[square][i]])
            count += enter(search, search->moves[square][i], step + 1);
    search->visited[square] = false;
    return count;
}

uint64_t reference_count(const Problem *problem, TourVisitor visit, void *context)
{
    const Board *board = &problem->board;
    const uint32_t area = board_area(board);
    if (area > REFERENCE_MAX_AREA)
        abort();
    Search search = {.problem = problem, .visit = visit, .context = context};
    for (Square from = 0; from < area; from++)
        for (Square to = 0; to < area; to++)
            if (!is_hole(board, to) && a_leap_apart(board, from, to))
                search.moves[from][search.move_count[from]++] = to;
    uint64_t count = 0;
    for (Square start = 0; start < area; start++)
        if (!is_hole(board, start))
            count += enter(&search, start, 0);
    return count;
}
