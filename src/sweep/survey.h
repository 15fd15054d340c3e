/* What a piece will cost, foreseen from its filter, and where it is best cut. */
#ifndef KTOUR_SWEEP_SURVEY_H
#define KTOUR_SWEEP_SURVEY_H

#include "sweep/filter.h"

/* Plans must be the same on machines that can fuse a product and a sum. In C11, gcc never does. */
#ifdef __clang__
#pragma STDC FP_CONTRACT OFF
#endif

/* One sweep's graph and limits. */
typedef struct {
    const Multigraph *graph;
    Budget *budget;
    Control *control;
    double effort; /* the most seconds for a survey */
} Site;

typedef struct {
    Filter filter;
    Scratch figures;
    double *seconds_until, *state_bytes; /* for each layer */
    double seconds, own_seconds;         /* in all, and of the survey itself */
    double fixed_bytes, peak_state_bytes;
    double bytes; /* their sum, unless building the filter took more */
} Survey;

/* A survey may be freed whatever this returns. */
ktour_status ktour_survey_piece(Survey *survey, const Site *site, const Piece *piece,
                                ktour_error *error);
void ktour_survey_free(Survey *survey, Budget *budget);

/* The seconds that a piece takes with `room` bytes for its states. Refuses one that cuts cannot
 * bring down to that at a bearable price. */
ktour_status ktour_survey_in_pieces(const Survey *survey, const Site *site, double room,
                                    double *seconds, ktour_error *error);

/* Finds the cut that does most for the peak of memory; its degree is left open. Refuses a piece
 * that none divides. */
ktour_status ktour_survey_cut(const Survey *survey, const Site *site, Cut *cut, ktour_error *error);

/* The refusal of work that needs about `bytes`. */
ktour_status ktour_refuse_for_memory(const Site *site, double bytes, ktour_error *error);

static inline ktour_status sweep_stopped(ktour_error *error)
{
    return FAIL(error, KTOUR_INCOMPLETE, "stopped");
}

#endif
