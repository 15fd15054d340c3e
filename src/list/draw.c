/* Tours drawn at random from those of a list, each as likely as any other. A uniform rank gives a
 * uniform undirected tour, and a further lot one of the tours that the list has for it. Some ranks
 * give none: a cover with loops in it, a closed tour among strictly open ones, and all but one tour
 * of a class. Passing those over leaves the rest equally likely. What no sweep takes is drawn from
 * its list. */
#include "list/list.h"

#include <math.h>
#include <stdlib.h>

#include "base/random.h"
#include "board/checker.h"
#include "graph/graph.h"
#include "plan/planner.h"
#include "sweep/unrank.h"

enum {
    COVERS_PER_TOUR = 20,
    MOST_FIRST_MISSES = 4096 /* after which there may be nothing to hit */
};

/* Tours to go through: for an hour or so; but for seconds, if more memory would spare that. */
static const double LONGEST_LIST = 1e9, BRIEF_LIST = 1e6;

typedef struct {
    const Problem *problem;
    Convention convention;
    const Resources *resources;
    const TourOutlet *outlet;
    Random seeds;
    uint64_t wanted, drawn;
    gmp_randstate_t random;
    char *encoded;
    Graph graph;
    Expander expander;
    Square tour[MAX_EXPANDED];
    uint32_t to_pass; /* of the readings of that tour, before the one that was picked */
} Draw;

static void deliver(Draw *draw, const Square *tour)
{
    const TourOutlet *outlet = draw->outlet;
    const char *end = encode_tour(outlet, tour, draw->encoded);
    draw->drawn++;
    if (!outlet->deliver(draw->encoded, (size_t)(end - draw->encoded), outlet->context))
        draw->wanted = draw->drawn;
}

static ktour_status no_tour(Error *error)
{
    return FAIL(error, KTOUR_NO, "an exact count of the tours comes to 0");
}

/* Each way of drawing gets numbers of its own, however many the last one took. */
static void reseed(Draw *draw)
{
    gmp_randseed_ui(draw->random, random_next(&draw->seeds));
}

/* The sweep may let one start stand for its images, so the tour is turned by lot. */
static Symmetry symmetry_by_lot(const Multigraph *graph, uint32_t lot)
{
    const SymmetrySet group = graph->weighs_starts ? graph->source->symmetries : ONLY_IDENTITY;
    SymmetrySet rest = group;
    for (lot %= (uint32_t)__builtin_popcount(group); lot > 0; lot--)
        rest &= rest - 1;
    return (Symmetry)__builtin_ctz(rest);
}

static bool take_if_picked(const Square *tour, void *context)
{
    Draw *draw = context;
    if (draw->to_pass-- > 0)
        return true;
    deliver(draw, tour);
    return false;
}

/* How many tours the list has for each undirected one, if it has any; and at least 2. */
static uint32_t readings_of(const Draw *draw)
{
    const bool is_numbered = draw->convention == NUMBERED && draw->problem->kind == TOUR_CLOSED;
    return is_numbered ? 2 * draw->graph.size : 2;
}

static void take_trace(Draw *draw, const Unranker *unranker, uint32_t trace, uint32_t lot)
{
    const Problem *problem = draw->problem;
    const uint32_t reading = lot / MAX_SYMMETRIES;
    if (!ktour_traced_tour(unranker, trace, symmetry_by_lot(&unranker->graph, lot % MAX_SYMMETRIES),
                           draw->tour))
        return;
    const bool is_fixed = has_fixed_squares(problem);
    if (is_fixed && reading % 2)
        ktour_reverse(draw->tour, draw->graph.size);
    const bool has_one = is_fixed || draw->convention == UNDIRECTED || draw->convention == CLASSES;
    draw->to_pass = has_one ? 0 : reading;
    if (ktour_fit_either_way(problem, draw->tour))
        ktour_expand_tour(&draw->expander, draw->tour, take_if_picked, draw);
}

/* The ranks that are likely to give the draws that are left, with some to spare: by the ranks that
 * were `tried` so far, and before the first draw by a guess. */
static uint64_t ranks_wanted(const Draw *draw, bool allows_loops, uint64_t tried)
{
    const double left = (double)(draw->wanted - draw->drawn);
    const double guess = (allows_loops ? COVERS_PER_TOUR : 1) *
                         (draw->convention == CLASSES ? draw->expander.classes.order : 1);
    const double each =
        draw->drawn ? (double)tried / (double)draw->drawn : fmax(guess, (double)tried);
    return (uint64_t)fmin(each * (left + 3 * sqrt(left) + 2), UINT32_MAX);
}

static ktour_status draw_ranks(Draw *draw, Unranker *unranker, uint32_t *lots, Error *error)
{
    if (mpz_sgn(unranker->total) == 0)
        return no_tour(error);
    for (uint64_t tried = 0; draw->drawn < draw->wanted;) {
        const uint64_t wanted = ranks_wanted(draw, unranker->graph.stages->allows_loops, tried);
        const uint32_t count = wanted < unranker->room ? (uint32_t)wanted : unranker->room;
        for (uint32_t i = 0; i < count; i++) {
            mpz_urandomm(unranker->traces[i].rank, draw->random, unranker->total);
            lots[i] = (uint32_t)gmp_urandomm_ui(draw->random, MAX_SYMMETRIES * readings_of(draw));
        }
        TRY(ktour_unrank(unranker, count, error));
        for (uint32_t i = 0; i < count && draw->drawn < draw->wanted; i++) {
            if (tried++ == MOST_FIRST_MISSES && draw->drawn == 0)
                return FAIL(error, KTOUR_UNDECIDED, "nearly all of the open tours are closed");
            take_trace(draw, unranker, i, lots[i]);
        }
    }
    return KTOUR_OK;
}

/* KTOUR_UNDECIDED if next to no rank gives a tour. */
static ktour_status draw_by_sweep(Draw *draw, bool allows_loops, Error *error)
{
    Term term = with_cycles_freed(term_of_problem(&draw->graph, draw->problem, IDENTITY));
    if (term.kind == TOUR_STRICTLY_OPEN && !ktour_can_sweep(&term))
        term.kind = TOUR_OPEN;
    reseed(draw);
    Unranker unranker;
    ktour_status status =
        ktour_unranker_init(&unranker, &term, allows_loops, draw->resources, HUGE_VAL,
                            4 * ranks_wanted(draw, allows_loops, 0), error);
    uint32_t *lots = malloc((unranker.room + 1) * sizeof *lots);
    if (status == KTOUR_OK)
        status = lots ? draw_ranks(draw, &unranker, lots, error) : OUT_OF_MEMORY(error);
    free(lots);
    ktour_unranker_free(&unranker);
    return status;
}

/* On a wide board, pairings take nearly all of a sweep's memory. On one that is not long as well, a
 * fair share of the covers are tours. */
static bool suits_covers(const Graph *graph)
{
    return !graph->is_planar && graph->breadth >= 6 &&
           graph->size <= 2 * graph->breadth * graph->breadth;
}

typedef struct {
    uint64_t rank;
    size_t draw;
} Ticket;

/* Goes through the list, and keeps the tours that have tickets, which are sorted by rank. */
typedef struct {
    size_t tour_bytes;
    uint64_t seen;
    const Ticket *next, *past;
    char *kept; /* for each draw */
} Sieve;

static bool sift(const char *bytes, size_t size, void *context)
{
    Sieve *sieve = context;
    const size_t each = sieve->tour_bytes;
    for (; sieve->next != sieve->past && sieve->next->rank < sieve->seen + size / each;
         sieve->next++)
        memcpy(sieve->kept + sieve->next->draw * each,
               bytes + (sieve->next->rank - sieve->seen) * each, each);
    sieve->seen += size / each;
    return !sieve->kept || sieve->next != sieve->past;
}

static ktour_status go_through_list(const Draw *draw, Sieve *sieve, Error *error)
{
    sieve->tour_bytes = bytes_of_tour(&draw->problem->board);
    return ktour_list_tours(draw->problem, draw->convention, NO_LIMIT, draw->resources,
                            &(TourOutlet){sieve->tour_bytes, NULL, sift, sieve}, error);
}

static int by_rank(const void *a, const void *b)
{
    const uint64_t one = ((const Ticket *)a)->rank, other = ((const Ticket *)b)->rank;
    return (one > other) - (one < other);
}

static ktour_status draw_batch(Draw *draw, uint64_t total, size_t count, Error *error)
{
    const Board *board = &draw->problem->board;
    Ticket *tickets = malloc(count * sizeof *tickets);
    Square *kept = malloc(count * bytes_of_tour(board));
    ktour_status status = tickets && kept ? KTOUR_OK : OUT_OF_MEMORY(error);
    if (status == KTOUR_OK) {
        for (size_t i = 0; i < count; i++)
            tickets[i] = (Ticket){gmp_urandomm_ui(draw->random, total), i};
        qsort(tickets, count, sizeof *tickets, by_rank);
        Sieve sieve = {.next = tickets, .past = tickets + count, .kept = (char *)kept};
        status = go_through_list(draw, &sieve, error);
    }
    for (size_t i = 0; status == KTOUR_OK && i < count && draw->drawn < draw->wanted; i++)
        deliver(draw, kept + i * board_squares(board));
    free(tickets);
    free(kept);
    return status;
}

/* Probes that reach no tour tell little, unless the problem is small or hems them in. */
static bool can_sift(const Problem *problem, double most, const Control *control)
{
    Guess tours = {0};
    return ktour_estimate_tours(problem, 0.01, control, &tours, NULL) == KTOUR_OK &&
           tours.value <= most &&
           (tours.value > 0 || board_squares(&problem->board) <= 64 || problem->clued_steps > 0);
}

/* Goes through the list once to count it, and once more for each batch. `error` holds why the sweep
 * would not do. */
static ktour_status draw_from_list(Draw *draw, Error *error)
{
    if (!can_sift(draw->problem, error->cause == CAUSE_MEMORY ? BRIEF_LIST : LONGEST_LIST,
                  draw->resources->control)) {
        TRY(heed_stop(draw->resources->control, error));
        ktour_explain(error, "%s; and the tours may be too many to draw from their list",
                      error->message);
        return KTOUR_BAD_INPUT;
    }
    reseed(draw);
    Sieve all = {0};
    TRY(go_through_list(draw, &all, error));
    if (all.seen == 0)
        return no_tour(error);
    const uint64_t room = 1 + draw->resources->memory / 4 / (all.tour_bytes + 2 * sizeof(Ticket));
    for (uint64_t left; (left = draw->wanted - draw->drawn) > 0;)
        TRY(draw_batch(draw, all.seen, MIN(left, room), error));
    return KTOUR_OK;
}

static ktour_status draw_all(Draw *draw, Error *error)
{
    TRY(ktour_graph_of_board(&draw->graph, &draw->problem->board, draw->resources->control, error));
    ktour_expander_init(&draw->expander, &draw->graph, draw->problem, draw->convention);
    ktour_status status =
        suits_covers(&draw->graph) ? draw_by_sweep(draw, true, error) : KTOUR_UNDECIDED;
    if (status == KTOUR_UNDECIDED)
        status = draw_by_sweep(draw, false, error);
    return (status == KTOUR_UNDECIDED || status == KTOUR_BAD_INPUT) && draw->drawn == 0
               ? draw_from_list(draw, error)
               : status;
}

ktour_status ktour_draw_tours(const Problem *problem, Convention convention, uint64_t count,
                              uint64_t seed, const Resources *resources, const TourOutlet *outlet,
                              Error *error)
{
    TRY(ktour_list_check(problem, convention, true, error));
    if (count == 0)
        return KTOUR_OK;
    const Problem plain = ktour_normalised(problem);
    Draw *draw = malloc(sizeof *draw);
    if (!draw)
        return OUT_OF_MEMORY(error);
    *draw = (Draw){&plain,
                   convention,
                   resources,
                   outlet,
                   {seed},
                   count,
                   .encoded = malloc(outlet->tour_bytes)};
    gmp_randinit_mt(draw->random);
    const ktour_status status = draw->encoded ? draw_all(draw, error) : OUT_OF_MEMORY(error);
    gmp_randclear(draw->random);
    ktour_plain_graph_free(&draw->graph);
    free(draw->encoded);
    free(draw);
    return status;
}
