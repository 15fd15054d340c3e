/* Threads take runs of branches from one walk, each run with a ticket, and deliver in the order of
 * the tickets. A thread whose buffer fills before its turn waits, which bounds the memory. */
#include "list/list.h"

#include <math.h>
#include <pthread.h>
#include <stdlib.h>

#include "backtrack/lister.h"
#include "board/proof.h"
#include "find/find.h"
#include "graph/graph.h"
#include "solver/solver.h"

enum {
    BRANCHES_FOR_A_TICKET = 64, /* at most; a power of two */
    BUFFER_BYTES = 4 << 20,
    WORK_FOR_A_GUIDE = 1 << 26 /* under a second */
};

typedef struct {
    Found guide;
    Graph graph;
    Term term;
    Forest forest;
    Solver *solver; /* in its place, for a selective problem; it takes one thread */
    Expander expander;
    const TourOutlet *outlet;
    const Control *control;
    uint32_t tours_in_a_buffer;
    atomic_bool is_over; /* no more tours are wanted */
    atomic_bool lacks_memory, was_stopped;

    pthread_mutex_t walk_lock;
    TreeWalk walk;
    uint64_t tickets;

    pthread_mutex_t turn_lock;
    pthread_cond_t turn_changed;
    uint64_t turn;
    uint64_t wanted; /* belongs to the thread whose turn it is */
} Listing;

typedef struct {
    Listing *listing;
    uint64_t ticket;
    uint32_t batch_size, branch_count;
    uint32_t tour_count; /* in the buffer */
    uint64_t ticket_tours;
    char *buffer;
    Subtree branches[BRANCHES_FOR_A_TICKET];
    uint32_t offsets[]; /* where each tour begins in the buffer, then where the last one ends */
} Lister;

/* False once the walk is over; the ticket may still hold its last branches. */
static bool take_ticket(Lister *lister)
{
    Listing *listing = lister->listing;
    WalkStep step = WALK_BRANCH;
    pthread_mutex_lock(&listing->walk_lock);
    lister->ticket = listing->tickets++;
    lister->branch_count = 0;
    lister->ticket_tours = 0;
    while (step == WALK_BRANCH && lister->branch_count < lister->batch_size) {
        step = ktour_walk_on(&listing->walk, &lister->branches[lister->branch_count]);
        lister->branch_count += step == WALK_BRANCH;
    }
    pthread_mutex_unlock(&listing->walk_lock);
    return step != WALK_OVER;
}

static void deliver_in_turn(Lister *lister)
{
    Listing *listing = lister->listing;
    pthread_mutex_lock(&listing->turn_lock);
    while (listing->turn != lister->ticket)
        pthread_cond_wait(&listing->turn_changed, &listing->turn_lock);
    pthread_mutex_unlock(&listing->turn_lock);

    const uint64_t count = MIN(lister->tour_count, listing->wanted);
    lister->ticket_tours += lister->tour_count;
    lister->tour_count = 0;
    if (should_stop(listing->control) && !listing->is_over)
        listing->was_stopped = listing->is_over = true;
    if (count == 0 || listing->is_over)
        return;
    listing->wanted -= count;
    if (!listing->outlet->deliver(lister->buffer, lister->offsets[count],
                                  listing->outlet->context) ||
        listing->wanted == 0)
        listing->is_over = true;
}

static void pass_turn(Listing *listing)
{
    pthread_mutex_lock(&listing->turn_lock);
    listing->turn++;
    pthread_cond_broadcast(&listing->turn_changed);
    pthread_mutex_unlock(&listing->turn_lock);
}

static bool take_tour(const Square *tour, void *context)
{
    Lister *lister = context;
    const Listing *listing = lister->listing;
    char *const out = lister->buffer + lister->offsets[lister->tour_count];
    const char *end = encode_tour(listing->outlet, tour, out);
    lister->offsets[++lister->tour_count] = (uint32_t)(end - lister->buffer);
    if (lister->tour_count == listing->tours_in_a_buffer)
        deliver_in_turn(lister);
    return !atomic_load_explicit(&listing->is_over, memory_order_relaxed);
}

static bool take_path(const Root *root, const uint8_t *path, void *context)
{
    const Listing *listing = ((const Lister *)context)->listing;
    return ktour_expand(&listing->expander, &listing->forest, root, path, take_tour, context);
}

/* A ticket whose tours overflow the buffer leaves its thread waiting, and a small one wastes time
 * on the locks. */
static void adjust_batch_size(Lister *lister)
{
    const uint64_t room = lister->listing->tours_in_a_buffer;
    if (lister->ticket_tours > room / 2)
        lister->batch_size = (lister->batch_size + 1) / 2;
    else if (lister->ticket_tours < room / 8 && lister->batch_size < BRANCHES_FOR_A_TICKET)
        lister->batch_size *= 2;
}

static void list_tickets(Lister *lister)
{
    Listing *listing = lister->listing;
    for (bool has_more = true; has_more && !listing->is_over;) {
        has_more = take_ticket(lister);
        for (uint32_t i = 0; i < lister->branch_count && !listing->is_over; i++)
            ktour_walk_branch(&listing->forest, &lister->branches[i], take_path, lister);
        deliver_in_turn(lister);
        pass_turn(listing);
        adjust_batch_size(lister);
    }
}

static void list_solutions(Lister *lister)
{
    Listing *listing = lister->listing;
    for (ktour_status status = KTOUR_OK; status != KTOUR_NO && !listing->is_over;) {
        const Square *tour;
        status = ktour_solver_next(listing->solver, &tour);
        if (status == KTOUR_OK)
            ktour_expand_tour(&listing->expander, tour, take_tour, lister);
        else
            deliver_in_turn(lister);
    }
}

static void run_lister(Listing *listing)
{
    const size_t tours = listing->tours_in_a_buffer;
    Lister *lister = calloc(1, sizeof *lister + (tours + 1) * sizeof(uint32_t));
    char *buffer = malloc(tours * listing->outlet->tour_bytes);
    if (lister && buffer) {
        lister->listing = listing;
        lister->buffer = buffer;
        lister->batch_size = 1;
        (listing->solver ? list_solutions : list_tickets)(lister);
    } else {
        listing->lacks_memory = listing->is_over = true;
    }
    free(buffer);
    free(lister);
}

static uint32_t tours_in_a_buffer(const Resources *resources, size_t tour_bytes, uint64_t limit)
{
    const uint64_t share = resources->memory / resources->threads / 2;
    const uint64_t tours = 1 + MIN(share, BUFFER_BYTES) / (tour_bytes + sizeof(uint32_t));
    return (uint32_t)MIN(tours, limit);
}

static ktour_status list_all(Listing *listing, const Resources *resources, Error *error)
{
    pthread_mutex_init(&listing->walk_lock, NULL);
    pthread_mutex_init(&listing->turn_lock, NULL);
    pthread_cond_init(&listing->turn_changed, NULL);
    (void)resources; /* without OpenMP */
#pragma omp parallel num_threads(listing->solver ? 1 : resources->threads)
    run_lister(listing);
    pthread_cond_destroy(&listing->turn_changed);
    pthread_mutex_destroy(&listing->turn_lock);
    pthread_mutex_destroy(&listing->walk_lock);
    if (listing->lacks_memory)
        return OUT_OF_MEMORY(error);
    if (listing->was_stopped)
        return FAIL(error, KTOUR_INCOMPLETE, "stopped before the end of the list");
    return KTOUR_OK;
}

static ktour_status begin_search(Listing *listing, const Problem *problem, Convention convention,
                                 Error *error)
{
    /* The guide decides the order of the list, so work limits its search, and not the clock. */
    FindOptions options = DEFAULT_FIND_OPTIONS;
    options.seconds = (double)INFINITY;
    options.most_work = WORK_FOR_A_GUIDE;
    options.control = listing->control;
    const ktour_status status = ktour_find_tour(problem, &options, &listing->guide, error);
    if (status != KTOUR_OK && status != KTOUR_UNDECIDED)
        return status;
    const Square *guide = status == KTOUR_OK ? listing->guide.path : NULL;
    TRY(ktour_unordered_graph_of_board(&listing->graph, &problem->board, error));
    ktour_expander_init(&listing->expander, &listing->graph, problem, convention);
    if (needs_solver(problem)) {
        TRY(ktour_solver_new(problem, IDENTITY, 0, &listing->solver, error));
        ktour_solver_begin(listing->solver, NULL, 0, 0, guide);
    } else {
        listing->term = term_of_problem(&listing->graph, problem, IDENTITY);
        TRY(ktour_forest_init(&listing->forest, &listing->term, false, error));
        ktour_walk_init(&listing->walk, &listing->forest, &listing->term, guide);
    }
    return KTOUR_OK;
}

ktour_status ktour_list_check(const Problem *problem, Convention convention, bool is_draw,
                              Error *error)
{
    const Board *board = &problem->board;
    TRY(ktour_symmetry_check(problem, error));
    TRY(ktour_convention_check(problem, convention, error));
    TRY(ktour_rule_out(problem, error));
    const Problem plain = ktour_normalised(problem);
    TRY(ktour_check_puzzle_size(&plain, error));
    const uint32_t most = is_draw || needs_solver(&plain) ? MAX_EXPANDED : MAX_VERTICES;
    if (board_squares(board) > most)
        return REFUSE(error, CAUSE_TOO_MANY_TO_LIST, "%s takes up to %u %s, not %u",
                      is_draw ? "drawing" : "listing", most, squares_word(board),
                      board_squares(board));
    return KTOUR_OK;
}

ktour_status ktour_list_tours(const Problem *problem, Convention convention, uint64_t limit,
                              const Resources *resources, const TourOutlet *outlet, Error *error)
{
    ktour_status status = ktour_list_check(problem, convention, false, error);
    if (status != KTOUR_OK || limit == 0)
        return status == KTOUR_NO ? KTOUR_OK : status;
    Listing *listing = calloc(1, sizeof *listing);
    if (!listing)
        return OUT_OF_MEMORY(error);
    listing->outlet = outlet;
    listing->control = resources->control;
    listing->wanted = limit;
    listing->tours_in_a_buffer = tours_in_a_buffer(resources, outlet->tour_bytes, limit);
    const Problem plain = ktour_normalised(problem);
    status = begin_search(listing, &plain, convention, error);
    if (status == KTOUR_OK)
        status = list_all(listing, resources, error);
    ktour_solver_free(listing->solver);
    ktour_forest_free(&listing->forest);
    ktour_plain_graph_free(&listing->graph);
    ktour_found_free(&listing->guide);
    free(listing);
    return status == KTOUR_NO ? KTOUR_OK : status;
}
