/* One question on each board of a range. */
#ifndef KTOUR_COUNT_RANGE_H
#define KTOUR_COUNT_RANGE_H

#include "count/settings.h"

typedef struct {
    Sizes sizes;
    /* The problem may be freed whatever this returns. */
    ktour_status (*problem_of)(const void *context, uint64_t rows, uint64_t cols, Problem *problem,
                               ktour_error *error);
    const void *context;
    uint64_t board;  /* the place of the one that is being planned, or is next to be answered */
    bool has_shared; /* one sweep for all lengths has been tried */
} Range;

/* The first board's question, on another. Its problem may be freed whatever this returns. */
ktour_status ktour_question_at(const Question *first, const Range *range, uint64_t board,
                               Question *question, ktour_error *error);

/* What a ledger states as its problem; `range` is NULL for one board. */
ktour_status ktour_problem_save(const Question *first, const Range *range, json_t **saved,
                                ktour_error *error);

ktour_status ktour_new_section(Plan **section, ktour_error *error);

/* Takes over a section whose parts have their engines, if that went well; else frees it. Returns
 * the status of the whole. */
ktour_status ktour_add_section(Plan *plan, Plan *section, ktour_status status, ktour_error *error);

static inline uint32_t boards_of(const Plan *section)
{
    return section->lengths ? section->lengths : 1;
}

/* One of a section's boards as a plan of its own, which borrows all and is not to be freed. */
Plan ktour_board_of_section(const Plan *section, const Sizes *sizes, uint64_t board);

#endif
