#include "find/repair.h"

#include <stdlib.h>
#include <string.h>

#include "board/square_name.h"
#include "find/cover.h"

/* The pieces of a cover are its path and its cycles. */
typedef struct {
    Cover cover;
    Square *leader; /* a union-find forest with a tree for each piece */
    uint32_t pieces;
    Square largest; /* a square of the piece that was largest before any were joined */
    /* The state to go back to after a change for the worse, and where it needs changing. */
    MoveSet *kept_links;
    uint32_t kept_pieces, kept_missing;
    Square *trouble;
    uint32_t trouble_count;
} Repair;

static Square piece_of(Repair *repair, Square square)
{
    Square *leader = repair->leader;
    while (leader[square] != square)
        square = leader[square] = leader[leader[square]];
    return square;
}

/* Labels the piece of `origin` in both directions, and returns its size. */
static uint32_t label_piece(Repair *repair, Square origin)
{
    const Compass compass = repair->cover.graph->compass;
    const MoveSet *links = repair->cover.links;
    Square *leader = repair->leader;
    uint32_t size = 1;
    leader[origin] = origin;
    EACH_MOVE (opening, links[origin]) {
        for (Heading heading = {origin, only(opening)}; heading.onward; size++) {
            heading = go_on(&compass, links, heading);
            if (leader[heading.square] == origin)
                break;
            leader[heading.square] = origin;
        }
    }
    return size;
}

static void label_pieces(Repair *repair)
{
    const Graph *graph = repair->cover.graph;
    memset(repair->leader, 0xff, graph->area * sizeof *repair->leader);
    repair->pieces = 0;
    uint32_t most = 0;
    for (Square square = 0; square < graph->area; square++) {
        if (repair->leader[square] != NO_SQUARE || !graph->need[square])
            continue;
        const uint32_t size = label_piece(repair, square);
        repair->pieces++;
        if (size > most) {
            most = size;
            repair->largest = square;
        }
    }
}

static bool is_stray(const Repair *repair, Square square)
{
    return repair->leader[square] != repair->largest && repair->cover.graph->need[square];
}

static MoveSet moves_to_other_pieces(Repair *repair, Square square)
{
    const Graph *graph = repair->cover.graph;
    const Square piece = piece_of(repair, square);
    MoveSet moves = 0;
    EACH_MOVE (move, without(graph->moves[square], repair->cover.links[square]))
        if (piece_of(repair, square + graph->compass.offset[move]) != piece)
            moves |= only(move);
    return moves;
}

/* Two parallel links a move apart are two sides of a rhombus. If they lie on different pieces, of
 * which one at most is a path, the other two sides make one piece of them. */
static void join_across(Repair *repair, Square here, Move across)
{
    const Compass *compass = &repair->cover.graph->compass;
    MoveSet *links = repair->cover.links;
    const Square there = here + compass->offset[across];
    const MoveSet parallel = links[here] & links[there];
    const Square ours = piece_of(repair, here), theirs = piece_of(repair, there);
    if (!parallel || ours == theirs)
        return;
    const Move along = first_move(parallel);
    toggle_edge(compass, links, here, along);
    toggle_edge(compass, links, there, along);
    toggle_edge(compass, links, here, across);
    toggle_edge(compass, links, here + compass->offset[along], across);
    if (ours == repair->largest)
        repair->leader[theirs] = ours;
    else
        repair->leader[ours] = theirs;
    repair->pieces--;
    repair->cover.search->stats->repairs++;
}

static void join_pieces(Repair *repair)
{
    const Graph *graph = repair->cover.graph;
    label_pieces(repair);
    for (Square square = 0; square < graph->area && repair->pieces > 1; square++)
        if (is_stray(repair, square))
            EACH_MOVE (move, moves_to_other_pieces(repair, square))
                join_across(repair, square, move);
    spend(repair->cover.search, graph->area);
}

static void keep(Repair *repair)
{
    const Graph *graph = repair->cover.graph;
    memcpy(repair->kept_links, repair->cover.links, graph->area);
    repair->kept_pieces = repair->pieces;
    repair->kept_missing = repair->cover.missing;
    repair->trouble_count = 0;
    for (Square square = 0; square < graph->area; square++)
        if (is_stray(repair, square) && piece_of(repair, square) != repair->largest &&
            moves_to_other_pieces(repair, square))
            repair->trouble[repair->trouble_count++] = square;
}

static void go_back(Repair *repair)
{
    memcpy(repair->cover.links, repair->kept_links, repair->cover.graph->area);
    repair->pieces = repair->kept_pieces;
    repair->cover.missing = repair->kept_missing;
}

/* Forces a random new link at a place of trouble, or a few moves from it. */
static void shake(Repair *repair)
{
    const Graph *graph = repair->cover.graph;
    Random *random = &repair->cover.search->random;
    Square square = repair->trouble[random_below(random, repair->trouble_count)];
    while (random_below(random, 2))
        square += graph->compass.offset[random_move(random, graph->moves[square])];
    const MoveSet unused = without(graph->moves[square], repair->cover.links[square]);
    if (unused)
        ktour_force_link(&repair->cover, square, random_move(random, unused));
}

/* One piece is a tour, unless it is closed and must not be. Then the trouble is at its end. */
static bool finish(Repair *repair, Square *tour)
{
    const Graph *graph = repair->cover.graph;
    ktour_graph_tour(graph, repair->cover.links, tour);
    repair->trouble[0] = tour[board_squares(&graph->problem->board) - 1];
    repair->trouble_count = 1;
    return ktour_ends_suit_kind(graph->problem, tour[0], repair->trouble[0]);
}

static ktour_status fallen_apart(Repair *repair, ktour_error *reason)
{
    const Board *board = &repair->cover.graph->problem->board;
    Square other = 0;
    while (!is_stray(repair, other) || piece_of(repair, other) == repair->largest)
        other++;
    return FAIL(reason, KTOUR_NO, "no sequence of moves over the free squares leads from %s to %s",
                ktour_square_name(board, repair->largest).text,
                ktour_square_name(board, other).text);
}

/* Each round shakes the cover and joins what it can, and is undone if that leaves more pieces. A
 * round looks at every square, so it takes more shakes at once for as long as that pays. */
static ktour_status join_all(Repair *repair, uint64_t effort, Square *tour, ktour_error *reason)
{
    Search *search = repair->cover.search;
    const uint64_t work_before = search->work;
    repair->kept_pieces = UINT32_MAX;
    for (uint32_t shakes = 1;;) {
        join_pieces(repair);
        if (repair->pieces == 1 && finish(repair, tour))
            return KTOUR_OK;
        if (repair->pieces > repair->kept_pieces) {
            go_back(repair);
            shakes = (shakes + 1) / 2;
        } else if (repair->pieces > 1) {
            keep(repair);
            shakes = 2 * shakes < repair->pieces ? 2 * shakes : repair->pieces;
        }
        if (repair->trouble_count == 0)
            return fallen_apart(repair, reason);
        if (search->out_of_time || search->work - work_before > effort)
            return KTOUR_UNDECIDED;
        for (uint32_t i = 0; i < shakes; i++)
            shake(repair);
    }
}

ktour_status ktour_walk_and_repair(const Graph *graph, Search *search, uint64_t effort, bool by_lot,
                                   Square *tour, ktour_error *error)
{
    const size_t area = graph->area;
    Square *squares = malloc(3 * area * sizeof *squares);
    MoveSet *sets = calloc(3 * area, sizeof *sets);
    ktour_status status = squares && sets ? KTOUR_OK : OUT_OF_MEMORY(error);
    if (status == KTOUR_OK) {
        Repair repair = {
            .cover = {graph, search, .links = sets, .arrival = sets + area, .queue = squares},
            .leader = squares + area,
            .kept_links = sets + 2 * area,
            .trouble = squares + 2 * area,
        };
        status = ktour_cover(&repair.cover, by_lot, error);
        if (status == KTOUR_OK)
            status = join_all(&repair, effort, tour, error);
    }
    free(squares);
    free(sets);
    return status;
}
