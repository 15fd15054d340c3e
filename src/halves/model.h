/* What counting by a bisection will cost, foreseen from the degrees that each frontier allows. */
#ifndef KTOUR_HALVES_MODEL_H
#define KTOUR_HALVES_MODEL_H

#include "graph/subunit.h"
#include "halves/weights.h"
#include "states/pairing.h"

/* What takes time. */
typedef enum {
    STATE_COST,   /* for each unit of effort that a stage makes */
    TERM_COST,    /* and that it adds up */
    PATTERN_COST, /* in a stage with edges */
    PICK_COST,    /* a pattern, in one without */
    JOIN_COST,    /* a state */
    TABLE_COST,   /* a pattern */
    BYTE_COST,    /* that the system has to clear */
    COSTS
} Cost;

/* Seconds for each. */
extern const double ktour_rates[COSTS];

typedef struct {
    double seconds;                     /* of a nominal core */
    double bytes;                       /* of the states at their peak */
    double table_seconds, table_bytes;  /* of the transitions */
    double bytes_at[MAX_SEPARATOR + 1]; /* the peak, and the time, with so many finished */
    double seconds_at[MAX_SEPARATOR + 1];
    uint32_t free_at_peak; /* how many free vertices are finished by the time of the peak */
    uint32_t most_ends;    /* that a frontier could have */
} Forecast;

/* Of one half, for all degrees of its finished vertices. */
typedef struct {
    uint64_t key;
    float states;
    float effort;         /* states, weighted by how sparse their keys are, and how many */
    float patterns, sets; /* of edges */
    float peak_states;    /* for the degrees that have the most */
    float table_patterns;
    uint32_t most_ends;
} LayerSize;

enum {
    REMEMBERED_LAYERS = 1 << 12
};

/* A vertex, as one half has it. */
typedef struct {
    uint8_t neighbours[MAX_DEGREE], neighbour_count, hub_edges;
    uint8_t forced_count; /* the first neighbours need their edges to it */
    uint8_t least_degree, most_degree;
    bool is_pinned;
    int8_t colour; /* 1 or -1; or 0 if the network has none */
    uint64_t key;
} HalfVertex;

/* What a forecast needs of a bisection beside its order. */
typedef struct {
    HalfVertex vertices[HALVES][MAX_NETWORK];
    uint8_t members[HALVES][MAX_NETWORK], member_counts[HALVES];
    uint64_t keys[HALVES]; /* hashes of their edges and pins */
    Comparable comparable;
    const double *rates; /* others serve to fit them */
} Outline;

/* Ends come in pairs, so one more than there are keys for does no harm. */
static inline bool is_too_wide(const Forecast *forecast)
{
    return forecast->most_ends > 2 * MAX_PAIRS + 1;
}

/* By what factor the time grows if there are only so many bytes for the states. */
double ktour_low_memory_slowdown(const Forecast *forecast, double room);

void ktour_outline(Outline *outline, const Bisection *bisection);

/* Without `rules`, the bisection's own hold. `memo` has REMEMBERED_LAYERS that were seen with this
 * separator, or zeros. Stops short once it has passed `most_seconds`. */
Forecast ktour_forecast_order(const Bisection *bisection, const Rules *rules,
                              const Outline *outline, double most_seconds, LayerSize *memo);

Forecast ktour_forecast(const Bisection *bisection, const Rules *rules);

#endif
