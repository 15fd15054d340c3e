/* From a question to a plan that is fit to run. */
#ifndef KTOUR_PLAN_PLANNER_H
#define KTOUR_PLAN_PLANNER_H

#include "base/control.h"
#include "board/problem.h"
#include "plan/settings.h"

/* One question on each board of a range; or, with all but `first` zero, on one board. */
typedef struct {
    Question first;
    Sizes sizes;
    /* The problem may be freed whatever this returns. */
    ktour_status (*problem_of)(const void *context, uint64_t rows, uint64_t cols, Problem *problem,
                               Error *error);
    const void *context;
    uint64_t next;   /* the place of the board that is being planned, or is next to be answered */
    bool has_shared; /* one sweep for all lengths has been tried */
} Boards;

/* What a ledger states as its problem. */
ktour_status ktour_boards_save(const Boards *boards, json_t **saved, Error *error);

/* For a ledger, the plan has all the boards; else the next one, or all that one sweep serves. */
ktour_status ktour_make_plan(Boards *boards, const Settings *settings, Plan *plan, Error *error);

/* The same, but for the cutting into units. */
ktour_status ktour_plan_boards(Boards *boards, const Settings *settings, Plan *plan, Error *error);

/* Refuses a plan that is hopeless by the settings. */
ktour_status ktour_check_hope(const Plan *plan, const Settings *settings, Error *error);

/* Tells the observer of options that the plan ignores, or suffers from. */
void ktour_warn_of_options(const Plan *plan, const Settings *settings, bool is_resumed);

/* strategy.c: refuses as CAUSE_HOPELESS as soon as the parts so far are. */
ktour_status ktour_choose_engines(Section *section, const Settings *settings, Error *error);

/* Adds the term of a part of another section with this question, cut into units by an engine that
 * goes another way; if `keeps_units`, which takes an engine with twins, through the same units. */
ktour_status ktour_add_check(Section *section, const Part *first, bool keeps_units,
                             const Settings *settings, Error *error);

/* The memory for a unit of a sweep. It leaves a margin for what a node and MPI hold back, unless it
 * is `tight`. */
uint64_t ktour_unit_memory(const Settings *settings, bool tight);

/* Whether the part has the chosen engine, or would not get it in any case. */
bool ktour_suits_choice(const Part *part, EngineChoice choice);

/* Cuts the parts into units, and numbers those. */
ktour_status ktour_plan_cut(Plan *plan, const Settings *settings, Error *error);

/* lengths.c: whether the question's board, the next of the range, and all after it can. */
bool ktour_lengths_share_a_sweep(const Question *question, const Plan *plan);

/* Adds a section for so many of the next boards. */
ktour_status ktour_plan_some_lengths(Plan *plan, const Question *question, uint32_t count,
                                     uint64_t memory, Control *control, Error *error);

/* Adds all the boards that are left: in one section, unless rows are `wanted_early`. */
ktour_status ktour_plan_lengths(Plan *plan, const Question *question, uint64_t memory,
                                bool wanted_early, Control *control, Error *error);

/* Whether that failed in a way which need not stop each board alone. */
static inline bool ktour_boards_may_go_alone(ktour_status status, const Error *error)
{
    return status == KTOUR_BAD_INPUT &&
           (error->cause == CAUSE_MEMORY || error->cause == CAUSE_TOO_WIDE);
}

/* sample.c */
typedef struct {
    double value, low, high;
} Guess;

static inline Guess scaled(Guess guess, double factor)
{
    return (Guess){guess.value * factor, guess.low * factor, guess.high * factor};
}

/* The problem's tours in its usual convention, from about `seconds` of random probes. The range is
 * two standard errors either way. Takes the boards that backtracking does. */
ktour_status ktour_estimate_tours(const Problem *problem, double seconds, const Control *control,
                                  Guess *tours, Error *error);

#endif
