/* A uniform rank gives a uniform undirected tour, and a further lot one of the tours that the list
 * has for it. Some have none: a closed tour among strictly open ones, and all but one of a class.
 * Passing those over leaves the rest equally likely. What no sweep takes is drawn from its list. */
#include "count/draw.h"

#include <stdlib.h>
#include <string.h>

#include "board/checker.h"
#include "count/expand.h"
#include "count/sample.h"
#include "find/subproblem.h"
#include "graph/of_board.h"
#include "sweep/unrank.h"

enum {
    MOST_FIRST_MISSES = 4096 /* after which there may be nothing to hit */
};

/* Going through more would take hours. */
static const double MOST_LISTED = 1e9;

typedef struct {
    const Problem *problem;
    Convention convention;
    const Resources *resources;
    const TourOutlet *outlet;
    uint64_t wanted, drawn;
    gmp_randstate_t random;
    char *encoded;
    Graph graph;
    Expander expander;
    Links links[MAX_EXPANDED];
    Square tour[MAX_EXPANDED];
} Draw;

static bool deliver(const Square *tour, Draw *draw)
{
    const TourOutlet *outlet = draw->outlet;
    const char *end = outlet->encode(tour, draw->encoded, outlet->context);
    draw->drawn++;
    if (!outlet->deliver(draw->encoded, (size_t)(end - draw->encoded), outlet->context))
        draw->wanted = draw->drawn;
    return draw->drawn < draw->wanted;
}

static ktour_status no_tour(ktour_error *error)
{
    return FAIL(error, KTOUR_NO, "an exact count of the tours comes to 0");
}

/* ---- By the sweep ---- */

static void link_with_images(Draw *draw, Symmetry symmetry, Vertex from, Vertex to)
{
    while (!is_linked(draw->links[from], to)) {
        link_squares(draw->links, from, to);
        from = image_of(&draw->graph, symmetry, from);
        to = image_of(&draw->graph, symmetry, to);
    }
}

static void link_trace(Draw *draw, const Term *term, const Unranker *unranker, uint32_t trace)
{
    memset(draw->links, 0xff, draw->graph.size * sizeof(Links));
    for (uint32_t step = 1; step < term->prefix_length; step++)
        link_squares(draw->links, prefix_vertex(term, step - 1), prefix_vertex(term, step));
    for (uint32_t stage = 0; stage < unranker->graph.size; stage++) {
        Vertex targets[2];
        for (uint32_t i = ktour_traced_moves(unranker, trace, stage, targets); i-- > 0;)
            link_with_images(draw, term->symmetry, unranker->graph.vertices[stage].first,
                             targets[i]);
    }
}

static void follow_links(Draw *draw, Symmetry symmetry)
{
    const Graph *graph = &draw->graph;
    Vertex at = graph->size - 1;
    while (at > 0 && link_count(draw->links[at]) == 2)
        at--;
    Vertex before = draw->links[at].to[1];
    for (uint32_t step = 0; step < graph->size; step++) {
        draw->tour[step] = graph->names[image_of(graph, symmetry, at)];
        const Vertex next = other_link(draw->links[at], before);
        before = at;
        at = next;
    }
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

typedef struct {
    Draw *draw;
    uint32_t to_pass;
} Pick;

static bool take_if_picked(const Square *tour, void *context)
{
    Pick *pick = context;
    if (pick->to_pass-- > 0)
        return true;
    deliver(tour, pick->draw);
    return false;
}

/* How many tours the list has for each undirected one, if it has any; and at least 2. */
static uint32_t readings_of(const Draw *draw)
{
    const bool is_numbered = draw->convention == NUMBERED && draw->problem->kind == TOUR_CLOSED;
    return is_numbered ? 2 * draw->graph.size : 2;
}

static void take_trace(Draw *draw, const Term *term, const Unranker *unranker, uint32_t trace,
                       uint32_t lot)
{
    const Problem *problem = draw->problem;
    const uint32_t reading = lot / MAX_SYMMETRIES;
    link_trace(draw, term, unranker, trace);
    follow_links(draw, symmetry_by_lot(&unranker->graph, lot % MAX_SYMMETRIES));
    const bool is_fixed = has_fixed_squares(problem);
    if (is_fixed && reading % 2)
        ktour_reverse(draw->tour, draw->graph.size);
    const bool has_one = is_fixed || draw->convention == UNDIRECTED || draw->convention == CLASSES;
    if (ktour_fit_either_way(problem, draw->tour))
        ktour_expand_tour(&draw->expander, draw->tour, take_if_picked,
                          &(Pick){draw, has_one ? 0 : reading});
}

/* The ranks that are likely to give the draws that are left, with some to spare. */
static uint64_t ranks_wanted(const Draw *draw)
{
    const uint64_t left = draw->wanted - draw->drawn;
    if (draw->convention != CLASSES && draw->problem->kind != TOUR_STRICTLY_OPEN)
        return left;
    const uint64_t each = draw->convention == CLASSES ? draw->expander.classes.order : 1;
    return left > UINT32_MAX ? left : each * (left + left / 2 + 16);
}

static ktour_status draw_ranks(Draw *draw, const Term *term, Unranker *unranker, uint32_t *lots,
                               ktour_error *error)
{
    for (uint64_t tried = 0; draw->drawn < draw->wanted;) {
        const uint32_t count =
            ranks_wanted(draw) < unranker->room ? (uint32_t)ranks_wanted(draw) : unranker->room;
        for (uint32_t i = 0; i < count; i++) {
            mpz_urandomm(unranker->traces[i].rank, draw->random, unranker->total);
            lots[i] = (uint32_t)gmp_urandomm_ui(draw->random, MAX_SYMMETRIES * readings_of(draw));
        }
        TRY(ktour_unrank(unranker, count, error));
        for (uint32_t i = 0; i < count && draw->drawn < draw->wanted; i++) {
            if (tried++ == MOST_FIRST_MISSES && draw->drawn == 0)
                return FAIL(error, KTOUR_BAD_INPUT, "nearly all of the open tours are closed");
            take_trace(draw, term, unranker, i, lots[i]);
        }
    }
    return KTOUR_OK;
}

static ktour_status draw_by_sweep(Draw *draw, ktour_error *error)
{
    Term term = with_cycles_freed(term_of_problem(&draw->graph, draw->problem, IDENTITY));
    if (term.kind == TOUR_STRICTLY_OPEN && !ktour_can_sweep(&term))
        term.kind = TOUR_OPEN;
    Unranker unranker;
    ktour_status status =
        ktour_unranker_init(&unranker, &term, draw->resources, ranks_wanted(draw), error);
    uint32_t *lots = malloc((unranker.room + 1) * sizeof *lots);
    if (status == KTOUR_OK)
        status = !lots                          ? OUT_OF_MEMORY(error)
                 : mpz_sgn(unranker.total) == 0 ? no_tour(error)
                                                : draw_ranks(draw, &term, &unranker, lots, error);
    free(lots);
    ktour_unranker_free(&unranker);
    return status;
}

/* ---- From the list ---- */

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

static char *copy_tour(const Square *tour, char *out, void *context)
{
    const Sieve *sieve = context;
    return (char *)memcpy(out, tour, sieve->tour_bytes) + sieve->tour_bytes;
}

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

static ktour_status go_through_list(const Draw *draw, Sieve *sieve, ktour_error *error)
{
    sieve->tour_bytes = draw->graph.size * sizeof(Square);
    return ktour_list_tours(draw->problem, draw->convention, NO_LIMIT, draw->resources,
                            &(TourOutlet){sieve->tour_bytes, copy_tour, sift, sieve}, error);
}

static int by_rank(const void *a, const void *b)
{
    const uint64_t one = ((const Ticket *)a)->rank, other = ((const Ticket *)b)->rank;
    return (one > other) - (one < other);
}

static ktour_status draw_batch(Draw *draw, uint64_t total, size_t count, ktour_error *error)
{
    Ticket *tickets = malloc(count * sizeof *tickets);
    Square *kept = malloc(count * draw->graph.size * sizeof *kept);
    ktour_status status = tickets && kept ? KTOUR_OK : OUT_OF_MEMORY(error);
    if (status == KTOUR_OK) {
        for (size_t i = 0; i < count; i++)
            tickets[i] = (Ticket){gmp_urandomm_ui(draw->random, total), i};
        qsort(tickets, count, sizeof *tickets, by_rank);
        status = go_through_list(
            draw, &(Sieve){.next = tickets, .past = tickets + count, .kept = (char *)kept}, error);
    }
    for (size_t i = 0;
         status == KTOUR_OK && i < count && deliver(kept + i * draw->graph.size, draw);)
        i++;
    free(tickets);
    free(kept);
    return status;
}

/* `error` holds why the sweep would not do. */
static ktour_status draw_from_list(Draw *draw, ktour_error *error)
{
    /* Probes that reach no tour tell little, unless the problem is small or hems them in. */
    const bool is_small = draw->graph.size <= 64 || is_selective(draw->problem);
    Guess tours = {0};
    if (ktour_estimate_tours(draw->problem, 0.01, &tours, NULL) != KTOUR_OK ||
        tours.value > MOST_LISTED || (tours.value == 0 && !is_small)) {
        ktour_explain(error, "%s; and the tours may be too many to draw from their list",
                      error->message);
        return KTOUR_BAD_INPUT;
    }
    Sieve all = {0};
    TRY(go_through_list(draw, &all, error));
    if (all.seen == 0)
        return no_tour(error);
    const uint64_t room = 1 + draw->resources->memory / 4 / (all.tour_bytes + 2 * sizeof(Ticket));
    for (uint64_t left; (left = draw->wanted - draw->drawn) > 0;)
        TRY(draw_batch(draw, all.seen, left < room ? left : room, error));
    return KTOUR_OK;
}

static ktour_status draw_all(Draw *draw, uint64_t seed, ktour_error *error)
{
    TRY(ktour_graph_of_board(&draw->graph, &draw->problem->board, error));
    ktour_expander_init(&draw->expander, &draw->graph, draw->problem, draw->convention);
    gmp_randseed_ui(draw->random, seed);
    const ktour_status status = draw_by_sweep(draw, error);
    if (status != KTOUR_BAD_INPUT || draw->drawn > 0)
        return status;
    gmp_randseed_ui(draw->random, seed);
    return draw_from_list(draw, error);
}

ktour_status ktour_draw_tours(const Problem *problem, Convention convention, uint64_t count,
                              uint64_t seed, const Resources *resources, const TourOutlet *outlet,
                              ktour_error *error)
{
    TRY(ktour_list_check(problem, convention, true, error));
    if (count == 0)
        return KTOUR_OK;
    const Problem plain = ktour_plainest(problem);
    Draw *draw = malloc(sizeof *draw);
    if (!draw)
        return OUT_OF_MEMORY(error);
    *draw =
        (Draw){&plain, convention, resources, outlet, count, .encoded = malloc(outlet->tour_bytes)};
    gmp_randinit_mt(draw->random);
    const ktour_status status = draw->encoded ? draw_all(draw, seed, error) : OUT_OF_MEMORY(error);
    gmp_randclear(draw->random);
    ktour_plain_graph_free(&draw->graph);
    free(draw->encoded);
    free(draw);
    return status;
}
