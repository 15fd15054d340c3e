#include "count/lengths.h"

#include "graph/of_board.h"
#include "sweep/plan.h"

enum {
    FIRST_BATCH = 16
};

static bool varies(Span span)
{
    return span.first != span.last;
}

static uint32_t boards_left(const RangePlan *range)
{
    return (uint32_t)(ktour_sizes_count(&range->sizes) - range->past_board);
}

bool ktour_lengths_share_a_sweep(const Question *question, const RangePlan *range)
{
    const Board *board = &question->problem.board;
    const bool rows_vary = varies(range->sizes.rows);
    return boards_left(range) > 1 && rows_vary != varies(range->sizes.cols) &&
           !question->by_start && !question->classes && !has_fixed_squares(&question->problem) &&
           !is_selective(&question->problem) && board->hole_count == 0 &&
           extends_shorter_boards(board, rows_vary) &&
           (rows_vary ? board->rows >= board->cols : board->cols >= board->rows);
}

static Board board_at(const Plan *section, const RangePlan *range, uint32_t index)
{
    return ktour_board_of_section(section, &range->sizes, range->past_board + index)
        .question.problem.board;
}

static ktour_status add_sweep(Plan *section, const RangePlan *range, TourKind kind, uint64_t memory,
                              Control *control, ktour_error *error)
{
    const Board first = board_at(section, range, 0), second = board_at(section, range, 1);
    TRY(ktour_plan_add(section, kind, NO_SQUARE, IDENTITY, IDENTITY, error));
    Part *part = section->parts[section->part_count - 1];
    part->engine = &ktour_plain_sweep;
    return ktour_sweep_plan_lengths(&part->term, board_area(&first),
                                    board_area(&second) - board_area(&first), memory, control,
                                    &part->plan, error);
}

/* The graph is the longest board's. Closed tours are the quicker, and go first. */
static ktour_status plan_section(Plan *section, const Question *question, const RangePlan *range,
                                 uint32_t count, uint64_t memory, Control *control,
                                 ktour_error *error)
{
    TRY(ktour_plan_init(section, question, error));
    section->lengths = count;
    const bool rows_vary = varies(range->sizes.rows);
    uint64_t rows, cols;
    Board longest;
    ktour_size_at(&range->sizes, range->past_board + count - 1, &rows, &cols);
    TRY(ktour_upright_board(&longest, &question->problem.board, rows_vary, rows_vary ? rows : cols,
                            error));
    TRY(ktour_check_counted_area(&longest, error));
    section->question.problem.board = board_at(section, range, 0);
    TRY(ktour_graph_of_board(&section->graph, &longest, error));
    if (!question->open_only)
        TRY(add_sweep(section, range, TOUR_CLOSED, memory, control, error));
    if (question->problem.kind != TOUR_CLOSED)
        TRY(add_sweep(section, range, TOUR_OPEN, memory, control, error));
    return KTOUR_OK;
}

ktour_status ktour_plan_some_lengths(Plan *plan, const Question *question, uint32_t count,
                                     uint64_t memory, Control *control, ktour_error *error)
{
    Plan *section;
    TRY(ktour_new_section(&section, error));
    return ktour_add_section(
        plan, section, plan_section(section, question, &plan->range, count, memory, control, error),
        error);
}

/* A row waits for the closed tours of its whole section. Sections that grow fourfold keep that wait
 * short, and add about a third to the work. */
ktour_status ktour_plan_lengths(Plan *plan, const Question *question, uint64_t memory,
                                bool wanted_early, Control *control, ktour_error *error)
{
    const bool waits =
        wanted_early && !question->open_only && question->problem.kind != TOUR_CLOSED;
    const uint32_t old_sections = plan->range.section_count;
    ktour_status status = KTOUR_OK;
    for (uint32_t most = FIRST_BATCH; status == KTOUR_OK && boards_left(&plan->range) > 0;
         most *= 4) {
        const uint32_t left = boards_left(&plan->range);
        status = ktour_plan_some_lengths(plan, question, waits && left >= 2 * most ? most : left,
                                         memory, control, error);
    }
    return plan->range.section_count > old_sections && ktour_boards_may_go_alone(status, error)
               ? KTOUR_OK
               : status;
}
