/* Counting by frontier states. */
#ifndef KTOUR_SWEEP_SWEEP_H
#define KTOUR_SWEEP_SWEEP_H

#include <stdio.h>

#include <gmp.h>
#include <jansson.h>

#include "base/control.h"
#include "board/term.h"

/* A term, cut into units whose counts add up to it. */
typedef struct SweepPlan SweepPlan;

typedef struct {
    uint64_t memory;      /* bytes that a unit may take */
    double unit_seconds;  /* the longest that a unit should take; INFINITY if it does not matter */
    uint64_t least_units; /* a wish: a small term may have fewer */
    double patience;      /* give up if the whole would take longer than this; may be INFINITY */
    bool other_way;       /* sweep differently, as a check on the usual way */
} SweepWishes;

/* Times here are those of one nominal core, worked out from sizes: never measured, so that the same
 * term and wishes give the same plan on every machine. */
typedef struct {
    double seconds;      /* of all units */
    double unit_seconds; /* of the longest */
    double unit_bytes;   /* of the largest */
} SweepCost;

/* KTOUR_BAD_INPUT, with the numbers, for a term that is past the limits or the patience. Takes a
 * small share of the time that counting would, and refuses within about a second. */
ktour_status ktour_sweep_plan(const Term *term, const SweepWishes *wishes, Control *control,
                              SweepPlan **plan, ktour_error *error);
void ktour_sweep_plan_free(SweepPlan *plan);

/* The memory that a plan holds. Shedding frees all that counting can work out again. */
uint64_t ktour_sweep_plan_bytes(const SweepPlan *plan);
void ktour_sweep_plan_shed(SweepPlan *plan);

uint64_t ktour_sweep_units(const SweepPlan *plan);
SweepCost ktour_sweep_cost(const SweepPlan *plan);

/* What the units are, as a ledger states it; NULL if memory runs out. Loading distrusts its input.
 */
json_t *ktour_sweep_plan_save(const SweepPlan *plan);
ktour_status ktour_sweep_plan_load(const Term *term, const json_t *saved, SweepPlan **plan,
                                   ktour_error *error);

typedef struct {
    uint32_t threads;
    uint64_t memory; /* never exceeded: a unit that needs more is done in pieces */
    Control *control;
} SweepMeans;

ktour_status ktour_sweep_count(SweepPlan *plan, uint64_t unit, const SweepMeans *means, mpz_t count,
                               ktour_error *error);

/* Takes the count of the board whose varying side is `length`; any other status ends the sweep. */
typedef ktour_status (*SweepReceiver)(uint32_t length, const mpz_t count, void *context,
                                      ktour_error *error);

/* One sweep for the full rectangles `width` by first, first + stride, ... last, none shorter than
 * it is wide: directed open tours, or undirected closed ones. */
ktour_status ktour_sweep_lengths(Leaper leaper, TourKind kind, uint32_t width, uint32_t first,
                                 uint32_t last, uint32_t stride, const SweepMeans *means,
                                 SweepReceiver receive, void *context, ktour_error *error);

#endif
