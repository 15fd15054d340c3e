#include "notation/narration.h"

enum {
    LEAST_LINES = 4
};

/* A square or a move, by name or in numbers; or a step's number and its square. */
static bool gives_step(const Table *line)
{
    uint32_t numbers = line->positives + line->zeros;
    for (size_t i = 0; i < line->count; i++)
        numbers += is_negative(line->cells[i].value);
    return numbers >= 2 && numbers <= 4;
}

ktour_status ktour_narrate(Narration *narration, Table *line, ktour_error *error)
{
    if (!gives_step(line) || line->wording != narration->wording ||
        line->count != narration->cells || line->squares != narration->squares)
        narration->lines = 0;
    if (!gives_step(line))
        return KTOUR_OK;
    narration->wording = line->wording;
    narration->cells = line->count;
    narration->squares = line->squares;
    if (narration->lines == 0 && narration->runs == 0) {
        narration->line_before = narration->steps.last_line;
        ktour_table_clear(&narration->steps);
    }
    narration->runs += ++narration->lines == LEAST_LINES;
    const bool is_first_run = narration->runs == (narration->lines >= LEAST_LINES);
    if (!is_first_run)
        return KTOUR_OK;
    narration->step_lines = narration->lines;
    return ktour_table_take(&narration->steps, line, error);
}
