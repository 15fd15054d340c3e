#include "find/cover.h"

#include <string.h>

#include "board/square_name.h"
#include "find/rule.h"

static uint32_t lack(const Cover *cover, Square square)
{
    return cover->graph->need[square] - count_moves(cover->links[square]);
}

static bool is_cover(const Cover *cover)
{
    return cover->missing <= cover->graph->free_ends;
}

static void walk_until_stuck(Cover *cover, const Walker *walker, Square square)
{
    Choice choice;
    toggle_square(&walker->compass, walker->exits, square);
    while (walker->exits[square] && spend(cover->search, 1)) {
        const Move move = ktour_choose(walker, square, walker->exits[square], &choice);
        toggle_edge(&walker->compass, cover->links, square, move);
        square += walker->compass.offset[move];
        toggle_square(&walker->compass, walker->exits, square);
        cover->missing -= 2;
        cover->search->stats->moves++;
    }
}

static void walk_everywhere(Cover *cover, bool by_lot)
{
    const Graph *graph = cover->graph;
    MoveSet *exits = memcpy(cover->arrival, graph->moves, graph->area);
    Walker walker = ktour_walker(&graph->problem->board, exits, RULE_LOOKAHEAD, 1, cover->search);
    walker.by_lot |= by_lot;
    cover->missing = 2 * graph->size - (graph->cycle ? 0 : 2 - graph->free_ends);

    /* The walks keep off a fixed last square, which has room for one link only. */
    for (Square square = 0; square < graph->area; square++)
        if (graph->need[square] == 1 && square != graph->first)
            toggle_square(&graph->compass, exits, square);
    if (graph->first != NO_SQUARE)
        walk_until_stuck(cover, &walker, graph->first);
    for (Square square = 0; square < graph->area && !cover->search->out_of_time; square++)
        if (lack(cover, square) == 2 && square != graph->first)
            walk_until_stuck(cover, &walker, square);
    memset(exits, 0, graph->area);
}

/* Swaps the used and unused edges on the way back from `square` to `source`. */
static void flip_back(Cover *cover, Square square, Square source)
{
    const Compass *compass = &cover->graph->compass;
    while (square != source) {
        const Move move = first_move(cover->arrival[square]);
        toggle_edge(compass, cover->links, square, move);
        square += compass->offset[move];
    }
    cover->missing -= 2;
    cover->search->stats->repairs++;
}

/* Searches breadth first for a trail that leaves `source` by an unused edge, goes on by used and
 * unused edges in turn, and reaches another square that lacks a link. Flipping it gives both one
 * more. `reached` counts the squares in the queue. */
static bool flip_nearest_trail(Cover *cover, Square source, uint32_t *reached)
{
    const Compass *compass = &cover->graph->compass;
    const MoveSet *moves = cover->graph->moves, *links = cover->links;
    MoveSet *arrival = cover->arrival;
    bool unused = true;
    for (uint32_t next = 0, layer_end = 1; next < *reached; next++) {
        if (next == layer_end) {
            layer_end = *reached;
            unused = !unused;
        }
        const Square from = cover->queue[next];
        EACH_MOVE (move, unused ? without(moves[from], links[from]) : links[from]) {
            const Square to = from + compass->offset[move];
            if (arrival[to])
                continue;
            arrival[to] = compass->back[move];
            cover->queue[(*reached)++] = to;
            if (unused && lack(cover, to)) {
                flip_back(cover, to, source);
                return true;
            }
        }
        if (!spend(cover->search, 1))
            break;
    }
    return false;
}

static bool augment(Cover *cover, Square source)
{
    uint32_t reached = 1;
    cover->queue[0] = source;
    cover->arrival[source] = UINT8_MAX;
    const bool flipped = flip_nearest_trail(cover, source, &reached);
    for (uint32_t i = 0; i < reached; i++)
        cover->arrival[cover->queue[i]] = 0;
    return flipped;
}

/* A square from which no trail leads stays short in the largest matching (Berge's lemma). */
ktour_status ktour_cover(Cover *cover, bool by_lot, ktour_error *reason)
{
    const Graph *graph = cover->graph;
    walk_everywhere(cover, by_lot);
    uint32_t hopeless = 0;
    for (Square square = 0; square < graph->area && !is_cover(cover); square++) {
        while (lack(cover, square) && !is_cover(cover) && augment(cover, square))
            continue;
        if (cover->search->out_of_time)
            return KTOUR_UNDECIDED;
        hopeless += lack(cover, square);
        if (hopeless > graph->free_ends)
            return FAIL(reason, KTOUR_NO,
                        "some squares, %s among them, have too few neighbours between them for "
                        "each to be entered and left",
                        ktour_square_name(&graph->problem->board, square).text);
    }
    return KTOUR_OK;
}

void ktour_force_link(Cover *cover, Square square, Move move)
{
    const Compass *compass = &cover->graph->compass;
    Random *random = &cover->search->random;
    Square ends[] = {square, square + compass->offset[move]}, loose[2];
    Move dropped[2];
    uint32_t drops = 0;
    const uint32_t missing = cover->missing, first = random_below(random, 2);
    for (uint32_t i = 0; i < 2; i++) {
        const Square end = ends[i ^ first];
        cover->arrival[end] = UINT8_MAX; /* keeps the trails off the new link */
        if (lack(cover, end))
            continue;
        const Move link = random_move(random, cover->links[end]);
        toggle_edge(compass, cover->links, end, link);
        loose[drops] = end + compass->offset[link];
        dropped[drops++] = first_move(compass->back[link]);
    }
    toggle_edge(compass, cover->links, square, move);
    cover->missing = missing + 2 * drops - 2;
    for (uint32_t i = 0; i < drops && !is_cover(cover); i++)
        augment(cover, loose[i]);
    cover->arrival[ends[0]] = cover->arrival[ends[1]] = 0;
    if (is_cover(cover))
        return;
    toggle_edge(compass, cover->links, square, move);
    for (uint32_t i = 0; i < drops; i++)
        toggle_edge(compass, cover->links, loose[i], dropped[i]);
    cover->missing = missing;
}
