#include "notation/told.h"

/* As "Start at a1" does, just above "Move to b3". */
static bool could_precede(const CellTable *above, const CellTable *line)
{
    return above->count == line->count && above->squares == line->squares &&
           above->last_line + 1 == line->first_line &&
           (above->cells[0].value != line->cells[0].value ||
            above->cells[1].value != line->cells[1].value);
}

ktour_status ktour_note_told(ToldSteps *told, TourLine *line, ktour_error *error)
{
    CellTable *cells = &line->table;
    const uint32_t numbers = numbers_in(cells) + cells->negatives;
    if (numbers < 2 || numbers > 4) { /* a square or a move, perhaps with the step's number */
        told->length = 0;
        return KTOUR_OK;
    }
    const uint32_t wording = 31 * line->wording + 2 * (uint32_t)cells->count + cells->squares;
    told->length = wording == told->wording ? told->length + 1 : 1;
    told->wording = wording;
    if (told->length == 1 && told->runs == 0) {
        told->doubt = could_precede(&told->table, cells)
                          ? (Doubt){DOUBT_ROW, .line = told->table.last_line}
                          : (Doubt){0};
        ktour_clear_cells(&told->table);
    }
    told->runs += told->length == LEAST_SURE_TOUR;
    const bool is_first_run = told->runs == (told->length >= LEAST_SURE_TOUR);
    return is_first_run ? ktour_move_rows(&told->table, cells, error) : KTOUR_OK;
}
