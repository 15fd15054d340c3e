#include "reference.h"

#include <stdlib.h>

typedef struct {
    const Problem *problem;
    TourVisitor visit;
    void *context;
    uint32_t move_count[REFERENCE_MAX_AREA];
    Square moves[REFERENCE_MAX_AREA][REFERENCE_MAX_DEGREE];
    bool visited[REFERENCE_MAX_AREA];
    Square path[REFERENCE_MAX_AREA];
} Search;

static bool is_leap(Leaper leaper, int64_t rows, int64_t cols)
{
    const int64_t p = leaper.shorter, q = leaper.longer;
    return llabs(rows) + llabs(cols) == p + q && llabs(rows * cols) == p * q;
}

/* Where edges are joined, copies of the board lie side by side, and a move may end on any. */
bool reference_is_move(const Board *board, Square a, Square b)
{
    if (board->graph) {
        uint32_t i = board->graph->first_neighbour[a];
        while (i < board->graph->first_neighbour[a + 1] && board->graph->neighbours[i] != b)
            i++;
        return i < board->graph->first_neighbour[a + 1];
    }
    const int64_t rows = (int64_t)(a / board->cols) - (int64_t)(b / board->cols);
    const int64_t cols = (int64_t)(a % board->cols) - (int64_t)(b % board->cols);
    for (const Leaper *leaper = board->movement.leapers; leaper->longer && a != b; leaper++) {
        const int64_t down = board->movement.wrap & WRAP_ROWS ? leaper->longer : 0;
        const int64_t across = board->movement.wrap & WRAP_COLS ? leaper->longer : 0;
        for (int64_t i = -down; i <= down; i++)
            for (int64_t j = -across; j <= across; j++)
                if (is_leap(*leaper, rows + i * board->rows, cols + j * board->cols))
                    return true;
    }
    return false;
}

static uint64_t accept(const Search *search, uint32_t length)
{
    const Problem *problem = search->problem;
    const Square last = search->path[length - 1];
    const bool closed = length >= 3 && reference_is_move(&problem->board, last, search->path[0]);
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
            if (!is_hole(board, from) && !is_hole(board, to) && reference_is_move(board, from, to))
                search.moves[from][search.move_count[from]++] = to;
    uint64_t count = 0;
    for (Square start = 0; start < area; start++)
        if (!is_hole(board, start))
            count += enter(&search, start, 0);
    return count;
}
