/* What a piece will cost, foreseen from its filter, and where it is best cut. */
#ifndef KTOUR_SWEEP_SURVEY_H
#define KTOUR_SWEEP_SURVEY_H

#include "sweep/filter.h"

/* One sweep's graph and limits. */
typedef struct {
    const Multigraph *graph;
    Budget *budget;
    Control *control;
    double most_seconds; /* for a survey */
} SweepContext;

typedef struct {
    Filter filter;
    Scratch figures;
    double *seconds_until, *state_bytes; /* for each layer */
    double seconds, own_seconds;         /* in all, and of the survey itself */
    double fixed_bytes, peak_state_bytes;
    double bytes; /* their sum, unless building the filter took more */
} Survey;

/* A survey may be freed whatever this returns. */
ktour_status ktour_survey_piece(Survey *survey, const SweepContext *context, const Piece *piece,
                                Error *error);
void ktour_survey_free(Survey *survey, Budget *budget);

/* The seconds that a piece takes with `room` bytes for its states. Refuses one that cuts cannot
 * bring down to that at a bearable price. */
ktour_status ktour_survey_in_pieces(const Survey *survey, const SweepContext *context, double room,
                                    double *seconds, Error *error);

/* Finds the cut that does most for the peak of memory; its degree is left open. Refuses a piece
 * that none divides. */
ktour_status ktour_survey_cut(const Survey *survey, const SweepContext *context, Cut *cut,
                              Error *error);

#endif
