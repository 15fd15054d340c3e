/* Every tour of a problem, found by many threads and delivered in one fixed order. */
#ifndef KTOUR_COUNT_LIST_H
#define KTOUR_COUNT_LIST_H

#include "count/convention.h"
#include "count/pool.h"

typedef struct {
    size_t tour_bytes; /* the most that `encode` touches */
    /* Puts a tour at `out` and returns the end. Called by all threads at once. */
    char *(*encode)(const Square *tour, char *out, void *context);
    /* Takes whole encoded tours, in order, on one thread at a time. False ends the listing. */
    bool (*deliver)(const char *bytes, size_t size, void *context);
    void *context;
} TourOutlet;

#define NO_LIMIT UINT64_MAX

/* KTOUR_NO, with the reason, if a proof leaves nothing to list. Refuses what listing would, or
 * drawing. */
ktour_status ktour_list_check(const Problem *problem, Convention convention, bool is_draw,
                              ktour_error *error);

/* KTOUR_INCOMPLETE if the control stops it. */
ktour_status ktour_list_tours(const Problem *problem, Convention convention, uint64_t limit,
                              const Resources *resources, const TourOutlet *outlet,
                              ktour_error *error);

#endif
