/* Boards of many lengths, answered by one sweep. */
#include "plan/planner.h"

#include "plan/terms.h"
#include "sweep/plan.h"

enum {
    FIRST_BATCH = 16
};

static bool varies(Span span)
{
    return span.first != span.last;
}

static uint32_t boards_left(const Plan *plan)
{
    return (uint32_t)(ktour_sizes_count(&plan->sizes) - plan->past_board);
}

bool ktour_lengths_share_a_sweep(const Question *question, const Plan *plan)
{
    const Board *board = &question->problem.board;
    const bool rows_vary = varies(plan->sizes.rows);
    return boards_left(plan) > 1 && rows_vary != varies(plan->sizes.cols) && !question->by_start &&
           !question->classes && !has_fixed_squares(&question->problem) &&
           !needs_solver(&question->problem) && is_intact(board) &&
           extends_shorter_boards(board, rows_vary) &&
           (rows_vary ? board->rows >= board->cols : board->cols >= board->rows);
}

static ktour_status add_sweep(Section *section, const Sizes *sizes, TourKind kind, uint64_t memory,
                              Control *control, Error *error)
{
    const uint32_t first = board_area(&section->question.problem.board);
    const Board second = ktour_question_of(section, sizes, 1).problem.board;
    TRY(ktour_add_term(section, (TermKey){kind, NO_SQUARE, IDENTITY, IDENTITY}, error));
    Part *part = section->parts.at[section->parts.count - 1];
    part->engine = &ktour_plain_sweep;
    return ktour_sweep_plan_lengths(&part->term, first, board_area(&second) - first, memory,
                                    control, &part->plan, error);
}

/* Closed tours are the quicker, and go first. */
static ktour_status plan_section(Section *section, const Plan *plan, uint32_t count,
                                 uint64_t memory, Control *control, Error *error)
{
    Question *question = &section->question;
    section->first_board = plan->past_board;
    section->boards = count;
    const Movement movement = question->problem.board.movement;
    uint64_t rows, cols;
    ktour_size_at(&plan->sizes, plan->past_board + count - 1, &rows, &cols);
    /* The longest board stands upright, so that the others are its first rows. */
    Board longest;
    Movement upright = movement;
    upright.wrap = movement.wrap == WRAP_NONE ? WRAP_NONE : WRAP_COLS;
    TRY(ktour_board_init_with(&longest, MAX(rows, cols), MIN(rows, cols), &upright, error));
    /* An earlier section may have taken the question's own board. */
    ktour_size_at(&plan->sizes, plan->past_board, &rows, &cols);
    TRY(ktour_board_init_with(&question->problem.board, rows, cols, &movement, error));
    TRY(ktour_section_graph(section, &longest, memory, control, error));
    if (!question->open_only)
        TRY(add_sweep(section, &plan->sizes, TOUR_CLOSED, memory, control, error));
    if (question->problem.kind != TOUR_CLOSED)
        TRY(add_sweep(section, &plan->sizes, TOUR_OPEN, memory, control, error));
    return KTOUR_OK;
}

ktour_status ktour_plan_some_lengths(Plan *plan, const Question *question, uint32_t count,
                                     uint64_t memory, Control *control, Error *error)
{
    Section *section;
    ktour_status status = ktour_section_new(question, &section, error);
    if (status == KTOUR_OK)
        status = plan_section(section, plan, count, memory, control, error);
    return ktour_plan_add(plan, section, status, error);
}

/* A row waits for the closed tours of its whole section. Sections that grow fourfold keep that wait
 * short, and add about a third to the work. */
ktour_status ktour_plan_lengths(Plan *plan, const Question *question, uint64_t memory,
                                bool wanted_early, Control *control, Error *error)
{
    const bool waits =
        wanted_early && !question->open_only && question->problem.kind != TOUR_CLOSED;
    const size_t old_sections = plan->section_count;
    ktour_status status = KTOUR_OK;
    for (uint32_t most = FIRST_BATCH; status == KTOUR_OK && boards_left(plan) > 0; most *= 4) {
        const uint32_t left = boards_left(plan);
        status = ktour_plan_some_lengths(plan, question, waits && left >= 2 * most ? most : left,
                                         memory, control, error);
    }
    return plan->section_count > old_sections && ktour_boards_may_go_alone(status, error) ? KTOUR_OK
                                                                                          : status;
}
