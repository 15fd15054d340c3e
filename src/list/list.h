/* Every tour of a problem, found by many threads and delivered in one fixed order. */
#ifndef KTOUR_LIST_LIST_H
#define KTOUR_LIST_LIST_H

#include <string.h>

#include "backtrack/roots.h"
#include "plan/convention.h"
#include "run/pool.h"

typedef struct {
    size_t tour_bytes; /* the most that `encode` touches */
    /* Puts a tour at `out` and returns the end. Called by all threads at once. If NULL, the
     * squares are copied as they are. */
    char *(*encode)(const Square *tour, char *out, void *context);
    /* Takes whole encoded tours, in order, on one thread at a time. False ends the listing. */
    bool (*deliver)(const char *bytes, size_t size, void *context);
    void *context;
} TourOutlet;

static inline char *encode_tour(const TourOutlet *outlet, const Square *tour, char *out)
{
    return outlet->encode ? outlet->encode(tour, out, outlet->context)
                          : (char *)memcpy(out, tour, outlet->tour_bytes) + outlet->tour_bytes;
}

static inline size_t bytes_of_tour(const Board *board)
{
    return board_squares(board) * sizeof(Square);
}

#define NO_LIMIT UINT64_MAX

/* KTOUR_NO, with the reason, if a proof leaves nothing to list. Refuses what listing would, or
 * drawing. */
ktour_status ktour_list_check(const Problem *problem, Convention convention, bool is_draw,
                              Error *error);

/* KTOUR_INCOMPLETE if the control stops it. */
ktour_status ktour_list_tours(const Problem *problem, Convention convention, uint64_t limit,
                              const Resources *resources, const TourOutlet *outlet, Error *error);

/* draw.c: the draws are independent. The same seed gives the same ones, on any number of threads,
 * and more draws continue fewer. The outlet is called on this thread. KTOUR_NO if there is no tour;
 * KTOUR_INCOMPLETE if the control stops it. */
ktour_status ktour_draw_tours(const Problem *problem, Convention convention, uint64_t count,
                              uint64_t seed, const Resources *resources, const TourOutlet *outlet,
                              Error *error);

/* From a tour that was found to all the tours that it stands for. */
enum {
    MAX_EXPANDED = 4096 /* squares */
};

typedef struct {
    const Problem *problem;
    const Graph *graph;
    Convention convention;
    SymmetryGroup classes;
    uint16_t images[MAX_SYMMETRIES][MAX_EXPANDED];
} Expander;

void ktour_expander_init(Expander *expander, const Graph *graph, const Problem *problem,
                         Convention convention);

/* False ends the listing. */
typedef bool (*TourTaker)(const Square *tour, void *context);

/* Over all paths of all roots, each tour of the convention is taken exactly once. */
bool ktour_expand(const Expander *expander, const Forest *forest, const Root *root,
                  const uint8_t *path, TourTaker take, void *context);

/* Likewise over all the problem's undirected tours; or with a fixed square, its sequences. */
bool ktour_expand_tour(const Expander *expander, const Square *tour, TourTaker take, void *context);

#endif
