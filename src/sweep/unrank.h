/* From a number below a sweep's count to the cycle that has that rank.
 *
 * A state's count is the sum of its sources' counts, each times a weight. So its ranks are dealt
 * out among the sources, and a rank leads back from the last layer to the first, by one choice of
 * moves at each stage. A cycle gets as many ranks as it has weight. Sources are taken by choice and
 * then by key, so ranks depend on neither threads nor memory. */
#ifndef KTOUR_SWEEP_UNRANK_H
#define KTOUR_SWEEP_UNRANK_H

#include "board/links.h"
#include "sweep/pass.h"
#include "sweep/sources.h"

/* One rank on its way back. */
typedef struct {
    mpz_t rank; /* among those of the state */
    Pattern pattern;
    Key key;
    uint32_t parity;
} Trace;

typedef struct {
    const Term *term;
    Multigraph graph;
    Budget budget, tables;
    History history;
    Splicer *splicer;
    mpz_t total;
    uint32_t room; /* the most ranks at once */
    Trace *traces;
    uint32_t *links; /* for each of them and each stage, as in a Choice */
    Links *tour;     /* room for one */
} Unranker;

/* Sweeps the term, and makes room for up to `wanted` ranks. With `allows_loops` the ranks are those
 * of all covers by cycles, of which the term's are some. KTOUR_BAD_INPUT if the sweep refuses it,
 * as when its survey would take over `most_seconds` seconds.
 * The unranker must not move, and may be freed whatever this returns. */
ktour_status ktour_unranker_init(Unranker *unranker, const Term *term, bool allows_loops,
                                 const Resources *resources, double most_seconds, uint64_t wanted,
                                 Error *error);
void ktour_unranker_free(Unranker *unranker);

/* Follows the first so many traces, whose ranks the caller has set. */
ktour_status ktour_unrank(Unranker *unranker, uint32_t count, Error *error);

/* Writes the image under `turn` of the tour that a trace has followed, from any square and in
 * either direction. False if it is a cover by several cycles. */
bool ktour_traced_tour(const Unranker *unranker, uint32_t trace, Symmetry turn, Square *tour);

#endif
