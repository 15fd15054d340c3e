/* A count from question to answer. */
#ifndef KTOUR_COUNT_COUNT_H
#define KTOUR_COUNT_COUNT_H

#include "ledger/tally.h"
#include "plan/convention.h"
#include "plan/planner.h"
#include "write/write.h"

enum {
    KIND_COUNT = TOUR_STRICTLY_OPEN + 1
};

/* The answer to a question, in every convention that its terms give. */
typedef struct {
    bool known[KIND_COUNT][CONVENTION_COUNT];
    mpz_t counts[KIND_COUNT][CONVENTION_COUNT];
    /* For a question by symmetry: the classes whose tours have just those of each Subgroup. */
    bool has_row[SUBGROUP_COUNT];
    mpz_t by_symmetry[KIND_COUNT][SUBGROUP_COUNT];
    uint32_t area;   /* 0 unless the question is by start */
    mpz_t *by_start; /* sequences of the problem's kind, for each square */
} Totals;

/* totals.c: from the value of each part, which is at its `first_sum`. KTOUR_FAILURE if those
 * contradict each other. Free the totals whatever this returns. */
ktour_status ktour_totals_compute(Totals *totals, const Question *question, const Parts *parts,
                                  mpz_t *sums, Error *error);
void ktour_totals_free(Totals *totals);

/* On a board with all eight symmetries, the images of a tour with one mirror have that or the one
 * at right angles to it. Their classes are in the row of the first of the two. */
const Subgroup *ktour_fellow_subgroup(const Board *board, const Subgroup *group);

/* NULL if not known. */
static inline mpz_srcptr total_of(const Totals *totals, TourKind kind, Convention convention)
{
    return totals->known[kind][convention] ? totals->counts[kind][convention] : NULL;
}

typedef struct {
    Heat *at;
    size_t count, capacity;
} MoveCounts;

/* All of it is borrowed. */
typedef struct {
    Question question;
    const Section *section;
    const Tally *tally; /* of the whole plan */
    mpz_t *sums;        /* a part's is at its `first_sum` */
    Totals totals;
    const char *verification;  /* how it was checked; NULL if it was not */
    const MoveCounts *by_move; /* may be NULL */
} Answer;

/* Any other status than KTOUR_OK ends the count. */
typedef ktour_status (*Receiver)(Answer *answer, void *context, Error *error);

/* How far the answers have been passed on. Set the first three fields. */
typedef struct {
    Tally *tally;
    Receiver receive;
    void *context;
    uint32_t section, index; /* of the next board, and its place in that */
    uint64_t first_unfinished;
    bool keeps_sums; /* for passing them on again */
} Answers;

/* answer.c: passes on the next of the Answers whose units are finished, and frees their sums. */
ktour_status ktour_pass_on_answers(void *untyped, Error *error);

/* Passes on the answer for each board as soon as it is known; a shard passes on none. After a
 * failure, `boards->next` is the board that it came at. */
ktour_status ktour_answer(Boards *boards, const Settings *settings, Receiver receive, void *context,
                          Error *error);

/* merge.c: the ledgers of one plan. It begins as zeros, and is then fit to be freed. */
typedef struct Merger {
    Plan plan;
    Tally tally;
    const char *first_path;
    json_t *first_header;
    uint32_t shards;      /* the most that any of the files was cut into */
    struct Merger *rival; /* those of another plan */
} Merger;

/* Reads the ledgers of a count's pieces. If units are lacking, that is KTOUR_INCOMPLETE, and the
 * tally has the others. Finished counts by further plans must agree with the first. */
ktour_status ktour_merge(Merger *merger, const char *const *paths, uint32_t count,
                         const Observer *observer, Error *error);
void ktour_merger_free(Merger *merger);

enum {
    MOST_BY_MOVE = 10000 /* squares */
};

/* by_move.c: for each move, how many of the answer's tours make it. This is one more count for each
 * orbit of moves, so the settings have no ledger. Free the moves whatever this returns. */
ktour_status ktour_count_by_move(const Answer *whole, Convention convention,
                                 const Settings *settings, MoveCounts *moves, Error *error);
void ktour_move_counts_free(MoveCounts *moves);

/* verify.c: both give KTOUR_FAILURE if a count differs, and else say in `verdict` what got which
 * check. The caller frees that. */

/* Recounts each term of one board. */
ktour_status ktour_verify(const Answer *first, const Settings *settings, char **verdict,
                          Error *error);

/* Recounts `sample` of the finished units, drawn by the seed; or all, if there are no more. */
ktour_status ktour_verify_units(const Tally *first, uint64_t sample, uint64_t seed,
                                const Settings *settings, char **verdict, Error *error);

#endif
