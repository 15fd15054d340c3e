/* What is left to do of a subunit, and the parts of it that are finished. */
#ifndef KTOUR_HALVES_WORK_STACK_H
#define KTOUR_HALVES_WORK_STACK_H

#include "graph/subunit.h"
#include "halves/transitions.h"

/* Degree 1 has the most states. It goes last, when the others' source is no longer needed. */
static const uint8_t DEGREE_IN_TURN[DEGREES] = {0, 2, 1}, TURN_OF_DEGREE[DEGREES] = {0, 2, 1};

/* The tours with some pins and slices. Its branches go in the order above. Those before the cursor
 * are counted; those from the end on are ceded, unless that is empty. */
typedef struct {
    Pins pins;
    uint8_t order[MAX_NETWORK];
    bool has_own_order;                   /* or only that of the remainder which it came from */
    uint8_t free_vertices[MAX_SEPARATOR]; /* in its own order */
    Slices slices;                        /* only if no vertex is free */
    bool has_more_slices;                 /* of the same pins, below it in the stack */
    Degrees cursor, end;
    double share; /* of the subunit's work, with all its branches */
} Remainder;

typedef struct {
    PinCode pins;
    mpz_t count;
} FinishedPart;

typedef struct {
    /* One that does not fit leaves up to two more for one more pin, or one for one more slice. */
    Remainder remainders[1 + 2 * MAX_SEPARATOR + MAX_SLICES];
    uint32_t count;
    /* Three that make up a larger part are joined, so each pin leaves at most two. */
    FinishedPart finished[2 * MAX_SEPARATOR + 2];
    uint32_t finished_count;
    mpz_t slices_total;
    uint8_t places[MAX_SEPARATOR]; /* the unit's free vertices */
    uint32_t place_count, factor;
    PartSink *sink;
} WorkStack;

static inline Remainder *under_way(WorkStack *stack)
{
    return &stack->remainders[stack->count - 1];
}

void ktour_stack_init(WorkStack *stack);
void ktour_stack_free(WorkStack *stack);
void ktour_stack_begin(WorkStack *stack, const Bisection *unit, PinCode pins, PartSink *sink);

/* Notes the count of a branch of the remainder under way. Every branch gets one; NULL is 0. */
void ktour_stack_finish(WorkStack *stack, const Degrees *branch, mpz_srcptr count);

/* Gives the finished parts to the sink. */
void ktour_stack_hand_in(WorkStack *stack);

/* The share of the subunit that is left in the first `count` remainders. */
double ktour_stack_left(const WorkStack *stack, uint32_t count);

/* Of the branches from `first` to before `past`, or to the last if that is empty. */
double ktour_share_between(const Remainder *remainder, const Degrees *first, const Degrees *past);

/* Negative if all tours of the branch are before the mark, 0 if some are, positive if none. */
int32_t ktour_compare_branch(const Degrees *branch, const Degrees *mark);

static inline bool is_ceded(const Remainder *remainder, const Degrees *branch)
{
    return remainder->end.length > 0 && ktour_compare_branch(branch, &remainder->end) > 0;
}

/* The last and largest branch that comes after `position` and is not ceded. False if none does. */
bool ktour_last_branch(const Remainder *remainder, const Degrees *position, Degrees *last);

/* These two cede a remainder's last branch, or a part of one that waits, and return its share. The
 * second returns 0 if it finds none. */
double ktour_stack_cede(WorkStack *stack, Remainder *remainder, const Degrees *last);
double ktour_stack_cede_waiting(WorkStack *stack);

/* Three ways to divide the remainder under way. The first makes one of the branch at its cursor,
 * which is then counted without the states of its siblings. The others are for one that has not
 * begun; the last returns false if it has too many slices. */
void ktour_stack_set_apart(WorkStack *stack);
void ktour_stack_pin(WorkStack *stack, uint32_t vertex);
bool ktour_stack_slice(WorkStack *stack, Slice lower, uint32_t pattern_count);

#endif
