/* For a puzzle: the steps at which a tour may still be on each square, as a set of bits.
 *
 * A square can have step t only if one neighbour can have t - 1 and another t + 1, by moves that
 * are not banned and that include those taken. Spreading from the clues, that alone keeps each step
 * within reach of the clues before and after it, and on their colour. And as each step has one
 * square and each square one step, a set of one, or a step in one set, settles it. */
#ifndef KTOUR_SOLVER_STEPS_H
#define KTOUR_SOLVER_STEPS_H

#include "board/problem.h"
#include "solver/edges.h"

enum {
    MAX_PUZZLE_SQUARES = 1024
};

/* A word of a set, as it was. */
typedef struct {
    uint64_t bits;
    uint32_t place;
} Narrowing;

typedef struct {
    const Board *board;
    const EdgeTable *edges;
    bool cycle;
    uint32_t last;  /* step, counted from 0 */
    uint32_t words; /* in a set */
    uint64_t *sets;
    Narrowing *trail;
    uint32_t narrowings;
    /* A ring of the squares to look at again. */
    Square *stale;
    bool *is_stale;
    uint32_t first_stale, past_stale, ring_mask;
} StepSets;

/* False if memory runs out; free them even so. */
bool ktour_step_sets_init(StepSets *steps, const Problem *problem, const EdgeTable *edges);
void ktour_step_sets_free(StepSets *steps);

/* A move at the square has been decided. */
void ktour_note_stale(StepSets *steps, Square square);

/* Draws all conclusions. False at a contradiction, with the square of it or NO_SQUARE. */
bool ktour_narrow_steps(StepSets *steps, Square *trouble);

/* Back to when there had been so many narrowings, and nothing was stale. */
void ktour_widen_steps(StepSets *steps, uint32_t narrowings);

bool ktour_may_follow(const StepSets *steps, Square one, Square other);

static inline bool may_be_first_or_last(const StepSets *steps, Square square)
{
    const uint64_t *set = steps->sets + (size_t)square * steps->words;
    return (set[0] | set[steps->words - 1] >> steps->last % 64) & 1;
}

static inline uint32_t step_count(const StepSets *steps, Square square)
{
    uint32_t count = 0;
    for (uint32_t word = 0; word < steps->words; word++)
        count += (uint32_t)__builtin_popcountll(steps->sets[(size_t)square * steps->words + word]);
    return count;
}

#endif
