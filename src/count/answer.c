#include "count/answer.h"

#include <stdlib.h>

#include "count/range.h"

void ktour_answer_init(Answer *answer)
{
    *answer = (Answer){0};
    ktour_totals_init(&answer->totals);
}

void ktour_answer_free(Answer *answer)
{
    ktour_tally_free(&answer->tally);
    ktour_plan_free(&answer->plan);
    ktour_totals_free(&answer->totals);
    free(answer->verification);
}

/* A row's units come after those of the rows before it. */
static bool is_ready(Rows *rows, const Plan *section)
{
    const Tally *tally = &rows->whole->tally;
    while (rows->first_unfinished < tally->plan->unit_count &&
           is_finished(tally, rows->first_unfinished))
        rows->first_unfinished++;
    if (section->part_count == 0)
        return true;
    const Part *last = section->parts[section->part_count - 1];
    return rows->first_unfinished >=
           last->first_unit + (section->lengths ? rows->index + 1 : last->unit_count);
}

static ktour_status pass_on(Rows *rows, const Plan *section, mpz_t *sums, ktour_error *error)
{
    const Answer *whole = rows->whole;
    const RangePlan *range = &whole->plan.range;
    Answer row = {ktour_board_of_section(section, &range->sizes, range->first_board + rows->rows),
                  .engine = ktour_plan_engine_name(section), .is_whole = true,
                  .standing = whole->standing, .core_seconds = whole->core_seconds};
    ktour_totals_init(&row.totals);
    ktour_status status = ktour_totals_compute(&row.totals, &row.plan, sums, error);
    if (status == KTOUR_OK)
        status = rows->receive(&row, sums, rows->context, error);
    ktour_totals_free(&row.totals);
    free(row.verification);
    return status;
}

ktour_status ktour_pass_on_rows(Rows *rows, ktour_error *error)
{
    const RangePlan *range = &rows->whole->plan.range;
    while (rows->section < range->section_count && is_ready(rows, range->sections[rows->section])) {
        const Plan *section = range->sections[rows->section];
        mpz_t *sums = malloc((section->part_count + 1) * sizeof *sums);
        if (!sums)
            return OUT_OF_MEMORY(error);
        for (uint32_t i = 0; i < section->part_count; i++) {
            mpz_init(sums[i]);
            mpz_swap(sums[i], rows->whole->tally.sums[section->parts[i]->first_sum + rows->index]);
        }
        const ktour_status status = pass_on(rows, section, sums, error);
        for (uint32_t i = 0; i < section->part_count; i++)
            mpz_clear(sums[i]);
        free(sums);
        TRY(status);
        rows->rows++;
        rows->index = (rows->index + 1) % boards_of(section);
        rows->section += rows->index == 0;
    }
    return KTOUR_OK;
}
