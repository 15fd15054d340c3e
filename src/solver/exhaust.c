#include "solver/exhaust.h"

#include <stdlib.h>
#include <string.h>

#include "board/checker.h"

uint64_t ktour_exhaust_bytes(const Subproblem *rest)
{
    return ktour_decisions_bytes(rest) + rest->area * (sizeof(Assumption) + sizeof(Links));
}

bool ktour_move_search_init(MoveSearch *search, const Subproblem *rest, Symmetry second,
                            FindContext *context, size_t most_guesses)
{
    *search = (MoveSearch){.guesses = malloc((most_guesses + 1) * sizeof(Assumption)),
                           .links = malloc(rest->area * sizeof(Links))};
    if (!ktour_decisions_init(&search->known, rest, second, context) || !search->guesses ||
        !search->links)
        return false;
    search->is_sound = ktour_begin_deciding(&search->known);
    return true;
}

void ktour_move_search_free(MoveSearch *search)
{
    ktour_decisions_free(&search->known);
    free(search->guesses);
    free(search->links);
}

/* Of a square with an open edge. In a puzzle, the search does best to grow from the clues. */
static uint64_t choices_at(const Decisions *known, Square square)
{
    const SquareState *node = &known->nodes[square];
    if (!known->steps.sets)
        return node->open;
    return 1 + (uint64_t)(node->open + node->links + 1 - node->need) *
                   step_count(&known->steps, square);
}

typedef struct {
    Square square;
    uint64_t dead_ends, choices;
} Tightest;

/* Takes the square if it has had more dead ends than the best so far, for each choice it leaves. */
static inline bool take_if_tighter(const Decisions *known, Square square, Tightest *best)
{
    const Tightest own = {square, known->blame[square] + UINT64_C(1), choices_at(known, square)};
    if (own.dead_ends * best->choices <= best->dead_ends * own.choices)
        return false;
    *best = own;
    return true;
}

bool ktour_choose_edge(const Decisions *known, WholeEdge *edge)
{
    Tightest one_end = {NO_SQUARE, 0, 1}, other_end = one_end;
    for (Square square = 0; square < known->rest->area; square++)
        if (known->nodes[square].open)
            take_if_tighter(known, square, &one_end);
    const Square from = one_end.square;
    if (from == NO_SQUARE)
        return false;
    const HalfEdge *const past = edges_at(&known->edges, from + 1);
    for (const HalfEdge *half = edges_at(&known->edges, from); half < past; half++)
        if (is_open(known, half) && take_if_tighter(known, half->to, &other_end))
            *edge = (WholeEdge){from, *half};
    return true;
}

/* When all is decided, every square has the links it needs and there is no short cycle: a tour. */
void ktour_take_decided_tour(MoveSearch *search, Square *tour)
{
    const Subproblem *rest = search->known.rest;
    const EdgeTable *edges = &search->known.edges;
    search->is_guided = search->is_sound = false;
    memset(search->links, 0xff, rest->area * sizeof(Links));
    for (Square square = 0; square < rest->area; square++)
        for (const HalfEdge *half = edges_at(edges, square); half < edges_at(edges, square + 1);
             half++)
            if (edges->states[half->edge] == EDGE_TAKEN && half->to > square)
                link_squares(search->links, square, half->to);
    ktour_follow_links(rest, search->links, tour);
}

ktour_status ktour_next_tour(MoveSearch *search, uint64_t until, Square *tour)
{
    Decisions *known = &search->known;
    FindContext *context = known->search;
    for (;;) {
        while (!search->is_sound) {
            if (known->depth == 0)
                return KTOUR_NO;
            const Assumption *guess = &search->guesses[--known->depth];
            ktour_undo(known, guess->before);
            search->is_sound = ktour_decide(known, guess->edge, guess->otherwise);
            context->stats->backtracks++;
        }
        WholeEdge edge = {0};
        if (!ktour_choose_edge(known, &edge)) {
            ktour_take_decided_tour(search, tour);
            if (ktour_fit_either_way(known->rest->problem, tour))
                return KTOUR_OK;
            continue;
        }
        if (!spend(context, known->rest->area / 4 + 32) || context->work > until)
            return KTOUR_UNDECIDED;
        const bool takes =
            !search->is_guided || is_linked(search->links[edge.square], edge.half.to);
        search->guesses[known->depth++] =
            (Assumption){edge, takes ? EDGE_BANNED : EDGE_TAKEN, known->mark};
        search->is_sound = ktour_decide(known, edge, takes ? EDGE_TAKEN : EDGE_BANNED);
        context->stats->moves++;
    }
}

ktour_status ktour_exhaust(const Subproblem *rest, FindContext *search, uint64_t effort,
                           Square *tour, Error *error)
{
    MoveSearch own;
    const ktour_status status =
        ktour_move_search_init(&own, rest, IDENTITY, search, rest->size)
            ? ktour_next_tour(&own, effort == UNLIMITED_WORK ? effort : search->work + effort, tour)
            : OUT_OF_MEMORY(error);
    ktour_move_search_free(&own);
    return status == KTOUR_NO ? FAIL(error, KTOUR_NO, SEARCH_FOUND_NONE) : status;
}

void ktour_blame_by_lot(const Subproblem *rest, Random *random)
{
    for (Square square = 0; square < rest->area; square++)
        rest->blame[square] = 4 + random_below(random, 8);
}
