/* Warnsdorff's rule, and repair where it sticks. */
#include "find/methods.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "board/square_name.h"
#include "find/cover.h"

/* The pieces of a cover are its path and its cycles. */
typedef struct {
    Cover cover;
    Square *leader; /* a union-find forest with a tree for each piece */
    uint32_t pieces;
    Square largest; /* a square of the piece that was largest before any were joined */
    /* The state to go back to after a change for the worse, and where it needs changing. */
    Links *kept_links;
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
    const Links *links = repair->cover.links;
    Square *leader = repair->leader;
    uint32_t size = 1;
    leader[origin] = origin;
    for (uint32_t way = 0; way < 2; way++) {
        Square before = origin, square = links[origin].to[way];
        for (; square != NO_SQUARE && leader[square] != origin; size++) {
            const Square next = other_link(links[square], before);
            leader[before = square] = origin;
            square = next;
        }
    }
    return size;
}

static void label_pieces(Repair *repair)
{
    const Subproblem *rest = repair->cover.rest;
    memset(repair->leader, 0xff, rest->area * sizeof *repair->leader);
    repair->pieces = 0;
    uint32_t most = 0;
    for (Square square = 0; square < rest->area; square++) {
        if (repair->leader[square] != NO_SQUARE || !rest->need[square])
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
    return repair->leader[square] != repair->largest && repair->cover.rest->need[square];
}

static bool borders_another_piece(Repair *repair, Square square)
{
    const Square piece = piece_of(repair, square);
    EACH_TARGET (target, &repair->cover.rest->moves, square)
        if (piece_of(repair, target) != piece)
            return true;
    return false;
}

/* Two links whose ends are each a move apart are opposite sides of a quadrangle. If they lie on
 * different pieces, of which one at most is a path, the other two sides make one piece of them. */
static bool exchange_sides(Cover *cover, Square here, Square there)
{
    Links *links = cover->links;
    for (uint32_t i = 0; i < 4; i++) {
        const Square by_here = links[here].to[i / 2], by_there = links[there].to[i % 2];
        if (by_here == NO_SQUARE || by_there == NO_SQUARE ||
            !is_target(&cover->rest->moves, by_here, by_there))
            continue;
        unlink_squares(links, here, by_here);
        unlink_squares(links, there, by_there);
        link_squares(links, here, there);
        link_squares(links, by_here, by_there);
        return true;
    }
    return false;
}

static void join_across(Repair *repair, Square here, Square there)
{
    const Square ours = piece_of(repair, here), theirs = piece_of(repair, there);
    if (ours == theirs || !exchange_sides(&repair->cover, here, there))
        return;
    if (ours == repair->largest)
        repair->leader[theirs] = ours;
    else
        repair->leader[ours] = theirs;
    repair->pieces--;
    repair->cover.search->stats->repairs++;
}

static void join_pieces(Repair *repair)
{
    const Subproblem *rest = repair->cover.rest;
    label_pieces(repair);
    for (Square square = 0; square < rest->area && repair->pieces > 1; square++)
        if (is_stray(repair, square))
            EACH_TARGET (target, &rest->moves, square)
                join_across(repair, square, target);
    spend(repair->cover.search, rest->area);
}

static void keep(Repair *repair)
{
    const Subproblem *rest = repair->cover.rest;
    memcpy(repair->kept_links, repair->cover.links, rest->area * sizeof(Links));
    repair->kept_pieces = repair->pieces;
    repair->kept_missing = repair->cover.missing;
    repair->trouble_count = 0;
    for (Square square = 0; square < rest->area; square++)
        if (is_stray(repair, square) && piece_of(repair, square) != repair->largest &&
            borders_another_piece(repair, square))
            repair->trouble[repair->trouble_count++] = square;
}

static void go_back(Repair *repair)
{
    memcpy(repair->cover.links, repair->kept_links, repair->cover.rest->area * sizeof(Links));
    repair->pieces = repair->kept_pieces;
    repair->cover.missing = repair->kept_missing;
}

/* Forces a random new link at a place of trouble, or a few moves from it. */
static void shake(Repair *repair)
{
    const Subproblem *rest = repair->cover.rest;
    Random *random = &repair->cover.search->random;
    Square square = repair->trouble[random_below(random, repair->trouble_count)];
    while (random_below(random, 2))
        square = random_target(&rest->moves, square, random);
    const Links links = repair->cover.links[square];
    if (move_count(&rest->moves, square) == link_count(links))
        return;
    Square other;
    do
        other = random_target(&rest->moves, square, random);
    while (is_linked(links, other));
    ktour_force_link(&repair->cover, square, other);
}

/* One piece is a tour, unless it is closed and must not be. Then the trouble is at its end. */
static bool finish(Repair *repair, Square *tour)
{
    const Subproblem *rest = repair->cover.rest;
    ktour_follow_links(rest, repair->cover.links, tour);
    repair->trouble[0] = tour[board_squares(&rest->problem->board) - 1];
    repair->trouble_count = 1;
    return ktour_ends_suit_kind(rest->problem, tour[0], repair->trouble[0]);
}

static ktour_status fallen_apart(Repair *repair, Error *reason)
{
    const Board *board = &repair->cover.rest->problem->board;
    Square other = 0;
    while (!is_stray(repair, other) || piece_of(repair, other) == repair->largest)
        other++;
    return FAIL(reason, KTOUR_NO, "no sequence of moves over the free %s leads from %s to %s",
                squares_word(board), ktour_square_name(board, repair->largest).text,
                ktour_square_name(board, other).text);
}

/* Each round shakes the cover and joins what it can, and is undone if that leaves more pieces. A
 * round looks at every square, so it takes more shakes at once for as long as that pays. */
static ktour_status join_all(Repair *repair, uint64_t effort, Square *tour, Error *reason)
{
    FindContext *search = repair->cover.search;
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

ktour_status ktour_walk_and_repair(const Subproblem *rest, FindContext *search, uint64_t effort,
                                   bool by_lot, Square *tour, Error *error)
{
    const size_t area = rest->area, bytes = area * (2 * sizeof(Links) + 6 * sizeof(Square));
    Links *links = ktour_map(bytes);
    if (!links)
        return OUT_OF_MEMORY(error);
    Square *squares = (Square *)(links + 2 * area);
    memset(links, 0xff, area * sizeof *links);
    Repair repair = {
        .cover = {rest, search, links, .came_from = squares, .queue = squares + 2 * area},
        .leader = squares + 4 * area,
        .kept_links = links + area,
        .trouble = squares + 5 * area,
    };
    ktour_status status = ktour_cover(&repair.cover, by_lot, error);
    if (status == KTOUR_OK)
        status = join_all(&repair, effort, tour, error);
    ktour_unmap(links, bytes);
    return status;
}
