/* Draws from a list by going through it: once to count it, and once more for each batch. */
#include "list/list.h"

#include <stdlib.h>
#include <string.h>

#include "plan/planner.h"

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

static ktour_status go_through_list(const Sifting *sifting, Sieve *sieve, Error *error)
{
    sieve->tour_bytes = bytes_of_tour(&sifting->problem->board);
    return ktour_list_tours(sifting->problem, sifting->convention, NO_LIMIT, sifting->resources,
                            &(TourOutlet){sieve->tour_bytes, NULL, sift, sieve}, error);
}

static int by_rank(const void *a, const void *b)
{
    const uint64_t one = ((const Ticket *)a)->rank, other = ((const Ticket *)b)->rank;
    return (one > other) - (one < other);
}

static ktour_status draw_batches(const Sifting *sifting, uint64_t total, size_t room,
                                 Ticket *tickets, Square *kept, Error *error)
{
    const uint32_t length = board_squares(&sifting->problem->board);
    for (uint64_t done = 0; done < sifting->count; done += room) {
        const size_t count = sifting->count - done < room ? sifting->count - done : room;
        for (size_t i = 0; i < count; i++)
            tickets[i] = (Ticket){gmp_urandomm_ui(*sifting->random, total), i};
        qsort(tickets, count, sizeof *tickets, by_rank);
        Sieve sieve = {.next = tickets, .past = tickets + count};
        sieve.kept = (char *)kept;
        TRY(go_through_list(sifting, &sieve, error));
        for (size_t i = 0; i < count; i++)
            if (!sifting->take(kept + i * length, sifting->context))
                return KTOUR_OK;
    }
    return KTOUR_OK;
}

/* Probes that reach no tour tell little, unless the problem is small or hems them in. */
bool ktour_can_sift(const Problem *problem, double most, const Control *control)
{
    Guess tours = {0};
    return ktour_estimate_tours(problem, 0.01, control, &tours, NULL) == KTOUR_OK &&
           tours.value <= most &&
           (tours.value > 0 || board_squares(&problem->board) <= 64 || problem->clued_steps > 0);
}

ktour_status ktour_sift(const Sifting *sifting, Error *error)
{
    Sieve all = {0};
    TRY(go_through_list(sifting, &all, error));
    if (all.seen == 0)
        return KTOUR_NO;
    const uint64_t most =
        1 + sifting->resources->memory / 4 / (all.tour_bytes + 2 * sizeof(Ticket));
    const size_t room = sifting->count < most ? sifting->count : most;
    Ticket *tickets = malloc(room * sizeof *tickets);
    Square *kept = malloc(room * all.tour_bytes);
    const ktour_status status = tickets && kept
                                    ? draw_batches(sifting, all.seen, room, tickets, kept, error)
                                    : OUT_OF_MEMORY(error);
    free(tickets);
    free(kept);
    return status;
}
