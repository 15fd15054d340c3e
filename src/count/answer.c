/* The answers that a tally holds, one for each board. */
#include "count/count.h"

/* A board's units come after those of the boards before it. */
static bool is_ready(Answers *answers, const Section *section)
{
    const Tally *tally = answers->tally;
    while (answers->first_unfinished < tally->plan->unit_count &&
           is_finished(tally, answers->first_unfinished))
        answers->first_unfinished++;
    if (section->parts.count == 0)
        return true;
    const Part *last = section->parts.at[section->parts.count - 1];
    return answers->first_unfinished >=
           last->first_unit + (section->boards > 1 ? answers->index + 1 : last->unit_count);
}

static ktour_status pass_on(const Answers *answers, const Section *section, Error *error)
{
    const Tally *tally = answers->tally;
    Answer answer = {ktour_question_of(section, &tally->plan->sizes, answers->index), section,
                     tally, .sums = tally->sums + answers->index};
    ktour_status status =
        ktour_totals_compute(&answer.totals, &answer.question, &section->parts, answer.sums, error);
    if (status == KTOUR_OK)
        status = answers->receive(&answer, answers->context, error);
    ktour_totals_free(&answer.totals);
    /* The sums of a long range would fill the memory. */
    for (uint32_t i = 0; !answers->keeps_sums && i < section->parts.count; i++)
        mpz_realloc2(answer.sums[section->parts.at[i]->first_sum], 1);
    return status;
}

ktour_status ktour_pass_on_answers(void *untyped, Error *error)
{
    Answers *answers = untyped;
    const Plan *plan = answers->tally->plan;
    while (answers->section < plan->section_count &&
           is_ready(answers, plan->sections[answers->section])) {
        const Section *section = plan->sections[answers->section];
        TRY(pass_on(answers, section, error));
        answers->index = (answers->index + 1) % section->boards;
        answers->section += answers->index == 0;
    }
    return KTOUR_OK;
}
