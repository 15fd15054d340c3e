#include "solver/subproblem.h"

#include <stdlib.h>
#include <string.h>

static ktour_status fix_ends(Subproblem *rest, Error *error)
{
    const Problem *problem = rest->problem;
    if (needs_solver(problem)) {
        rest->first = NO_SQUARE;
        rest->cycle = problem->kind == TOUR_CLOSED;
        rest->free_ends = rest->cycle ? 0 : 2;
        return KTOUR_OK;
    }
    const uint32_t fixed = problem->prefix_length;
    rest->first = fixed ? problem->prefix[fixed - 1] : NO_SQUARE;
    rest->cycle = starts_anywhere(problem);
    if (rest->cycle)
        return KTOUR_OK;

    /* After its opening moves, a closed tour is a path back to its start. */
    const bool returns = problem->kind == TOUR_CLOSED && problem->end == NO_SQUARE;
    for (uint32_t i = returns; i + 1 < fixed; i++) {
        rest->need[problem->prefix[i]] = 0;
        rest->size--;
    }
    const Square ends[] = {rest->first, returns ? problem->prefix[0] : problem->end};
    for (size_t i = 0; i < LENGTH_OF(ends); i++) {
        if (ends[i] == NO_SQUARE)
            rest->free_ends++;
        else
            rest->need[ends[i]] = 1;
    }
    if (fixed < 2)
        return KTOUR_OK;
    return ktour_adjacency_remove(&rest->moves, &problem->board, problem->prefix + returns,
                                  fixed - 1 - returns, error);
}

ktour_status ktour_subproblem_init(Subproblem *rest, const Problem *problem,
                                   const uint8_t *move_order, Error *error)
{
    const Board *board = &problem->board;
    *rest = (Subproblem){
        .problem = problem,
        .area = board_area(board),
        .size = board_squares(board),
        .need = malloc(board_area(board)),
        .blame = calloc(board_area(board), sizeof(uint32_t)),
    };
    if (!rest->need || !rest->blame)
        return OUT_OF_MEMORY(error);
    TRY(ktour_adjacency_init(&rest->moves, board, move_order, error));
    memset(rest->need, 2, rest->area);
    for (uint32_t i = 0; i < board->hole_count; i++)
        rest->need[board->holes[i]] = 0;
    return fix_ends(rest, error);
}

void ktour_subproblem_free(Subproblem *rest)
{
    ktour_adjacency_free(&rest->moves);
    free(rest->need);
    free(rest->blame);
}

/* An end of the path; or, if the links make a cycle, its first square. */
static Square free_start(const Subproblem *rest, const Links *links)
{
    for (Square square = 0; square < rest->area; square++)
        if (link_count(links[square]) == 1)
            return square;
    return top_left(&rest->problem->board);
}

void ktour_follow_links(const Subproblem *rest, const Links *links, Square *tour)
{
    const Problem *problem = rest->problem;
    uint32_t done = 0;
    for (; rest->first != NO_SQUARE && done + 1 < problem->prefix_length; done++)
        tour[done] = problem->prefix[done];
    const Square start = rest->first == NO_SQUARE ? free_start(rest, links) : rest->first;
    tour[done++] = start;
    for (Square next = links[start].to[0]; done < board_squares(&problem->board); done++) {
        tour[done] = next;
        next = other_link(links[next], tour[done - 1]);
    }
}
