#include "find/cover.h"

#include "board/square_name.h"
#include "find/rule.h"

/* In `came_from`; no square's number reaches it. */
static const uint32_t MARK = UINT32_C(1) << 31;

enum {
    MOST_ROTATIONS = 100,
    MOST_TO_ROAM = 1024
};

static uint32_t lack(const Cover *cover, Square square)
{
    return cover->rest->need[square] - link_count(cover->links[square]);
}

static bool is_cover(const Cover *cover)
{
    return cover->missing <= cover->rest->free_ends;
}

static void walk_until_stuck(Cover *cover, Chooser *chooser, Square square)
{
    visit(chooser, square);
    while (list_candidates(chooser, square) && spend(cover->search, 1)) {
        const Square next = ktour_choose(chooser);
        link_squares(cover->links, square, next);
        visit(chooser, square = next);
        cover->missing -= 2;
        cover->search->stats->moves++;
    }
}

static void walk_everywhere(Cover *cover, Chooser *chooser)
{
    const Subproblem *rest = cover->rest;
    cover->missing = 2 * rest->size - (rest->cycle ? 0 : 2 - rest->free_ends);

    /* The walks keep off a fixed last square, which has room for one link only. */
    for (Square square = 0; square < rest->area; square++)
        if (rest->need[square] == 1 && square != rest->first)
            visit(chooser, square);
    if (rest->first != NO_SQUARE)
        walk_until_stuck(cover, chooser, rest->first);
    for (Square square = 0; square < rest->area && !cover->search->out_of_time; square++)
        if (lack(cover, square) == 2 && square != rest->first)
            walk_until_stuck(cover, chooser, square);
}

static Arrival arrival_before(const Cover *cover, Arrival arrival)
{
    return 2 * ((cover->came_from[arrival] & ~MARK) - 1) + !(arrival % 2);
}

/* Round a cycle of odd length, the way back from `last` may take one move in both directions. */
static bool repeats_a_move(Cover *cover, Arrival last, Arrival first)
{
    bool repeats = false;
    for (Arrival at = last; at != first; at = arrival_before(cover, at)) {
        const Arrival back = arrival_before(cover, at) ^ 1;
        repeats |= cover->came_from[back] == (MARK | (at / 2 + 1));
        cover->came_from[at] |= MARK;
    }
    for (Arrival at = last; at != first; at = arrival_before(cover, at))
        cover->came_from[at] &= ~MARK;
    return repeats;
}

/* Swaps the links and the unused moves on the way back from `last`, if that is a trail. */
static bool flip_back(Cover *cover, Arrival last, Arrival first)
{
    if (repeats_a_move(cover, last, first)) {
        cover->may_have_missed_a_trail = true;
        return false;
    }
    for (Arrival at = last; at != first; at = arrival_before(cover, at))
        if (at % 2 == 0)
            unlink_squares(cover->links, at / 2, cover->came_from[at] - 1);
    for (Arrival at = last; at != first; at = arrival_before(cover, at))
        if (at % 2 == 1)
            link_squares(cover->links, at / 2, cover->came_from[at] - 1);
    cover->missing -= 2;
    cover->search->stats->repairs++;
    return true;
}

/* Searches breadth first for a trail that leaves `source` by an unused move, goes on by links and
 * unused moves in turn, and reaches a square that lacks a link. Flipping it gives both ends one
 * more. `reached` counts the arrivals in the queue. */
static bool flip_nearest_trail(Cover *cover, Square source, uint32_t *reached)
{
    uint32_t *came_from = cover->came_from;
    for (uint32_t next = 0; next < *reached && spend(cover->search, 1); next++) {
        const Square from = cover->queue[next] / 2;
        const Links links = cover->links[from];
        if (cover->queue[next] % 2 == 1) {
            for (uint32_t i = 0; i < link_count(links); i++)
                if (!came_from[2 * links.to[i]])
                    came_from[cover->queue[(*reached)++] = 2 * links.to[i]] = from + 1;
            continue;
        }
        EACH_TARGET (to, &cover->rest->moves, from) {
            const Arrival arrival = 2 * to + 1;
            if (came_from[arrival] || is_linked(links, to))
                continue;
            came_from[arrival] = from + 1;
            if (lack(cover, to) <= (to == source)) {
                cover->queue[(*reached)++] = arrival;
                continue;
            }
            const bool flipped = flip_back(cover, arrival, 2 * source);
            came_from[arrival] = 0;
            if (flipped)
                return true;
        }
    }
    return false;
}

static bool augment(Cover *cover, Square source)
{
    uint32_t reached = 1;
    cover->came_from[cover->queue[0] = 2 * source] = MARK;
    const bool flipped = flip_nearest_trail(cover, source, &reached);
    for (uint32_t i = 0; i < reached; i++)
        cover->came_from[cover->queue[i]] = 0;
    return flipped;
}

/* Of a square that has a link. */
static Square random_link(const Cover *cover, Square square)
{
    const Links links = cover->links[square];
    return links.to[random_below(&cover->search->random, link_count(links))];
}

/* Where a trail may have been missed, moves the lack to another square and tries from there, as
 * Pósa's rotations do. No neighbour of a square without a trail lacks a link itself. */
static bool mend(Cover *cover, Square square)
{
    for (uint32_t rotation = 0; !augment(cover, square); rotation++) {
        if (!cover->may_have_missed_a_trail || rotation == MOST_ROTATIONS ||
            move_count(&cover->rest->moves, square) == 0 || cover->search->out_of_time)
            return false;
        const Square pivot = random_target(&cover->rest->moves, square, &cover->search->random);
        if (is_linked(cover->links[square], pivot))
            continue;
        const Square loose = random_link(cover, pivot);
        unlink_squares(cover->links, pivot, loose);
        link_squares(cover->links, pivot, square);
        square = loose;
    }
    return true;
}

/* A square from which no trail leads stays short in the largest matching (Berge's lemma). */
static ktour_status mend_all(Cover *cover, Error *reason)
{
    const Subproblem *rest = cover->rest;
    const Board *board = &rest->problem->board;
    uint32_t hopeless = 0;
    for (Square square = 0; square < rest->area && !is_cover(cover); square++) {
        while (lack(cover, square) && !is_cover(cover) && mend(cover, square))
            continue;
        hopeless += lack(cover, square);
        if (cover->search->out_of_time ||
            (hopeless > rest->free_ends && cover->may_have_missed_a_trail))
            return KTOUR_UNDECIDED;
        if (hopeless > rest->free_ends)
            return FAIL(reason, KTOUR_NO,
                        "some %s, %s among them, have too few neighbours between them for each to "
                        "be entered and left",
                        squares_word(board), ktour_square_name(board, square).text);
    }
    return is_cover(cover) ? KTOUR_OK : KTOUR_UNDECIDED;
}

ktour_status ktour_cover(Cover *cover, bool by_lot, Error *reason)
{
    const Subproblem *rest = cover->rest;
    /* Lookahead leaves too few ties for seeds to differ on a small board. */
    const bool roams = cover->search->options->seeded && !by_lot && rest->size <= MOST_TO_ROAM;
    Chooser chooser;
    const ktour_status status =
        ktour_chooser_init(&chooser, &rest->problem->board, &rest->moves,
                           roams ? RULE_RANDOM : RULE_LOOKAHEAD, 1, cover->search, reason);
    chooser.by_lot |= by_lot;
    if (status == KTOUR_OK)
        walk_everywhere(cover, &chooser);
    ktour_chooser_free(&chooser);
    return status == KTOUR_OK ? mend_all(cover, reason) : status;
}

static void bar(Cover *cover, Square square, uint32_t mark)
{
    cover->came_from[2 * square] = cover->came_from[2 * square + 1] = mark;
}

void ktour_force_link(Cover *cover, Square square, Square other)
{
    const bool swapped = random_below(&cover->search->random, 2);
    const Square ends[] = {swapped ? other : square, swapped ? square : other};
    const uint32_t missing = cover->missing;
    Square loose[] = {NO_SQUARE, NO_SQUARE};
    for (uint32_t i = 0; i < 2; i++) {
        bar(cover, ends[i], MARK); /* keeps the trails off the new link */
        if (lack(cover, ends[i]))
            continue;
        unlink_squares(cover->links, ends[i], loose[i] = random_link(cover, ends[i]));
        cover->missing += 2;
    }
    link_squares(cover->links, square, other);
    cover->missing -= 2;
    for (uint32_t i = 0; i < 2 && !is_cover(cover); i++)
        if (loose[i] != NO_SQUARE)
            augment(cover, loose[i]);
    bar(cover, square, 0);
    bar(cover, other, 0);
    if (is_cover(cover))
        return;
    unlink_squares(cover->links, square, other);
    for (uint32_t i = 0; i < 2; i++)
        if (loose[i] != NO_SQUARE)
            link_squares(cover->links, ends[i], loose[i]);
    cover->missing = missing;
}
