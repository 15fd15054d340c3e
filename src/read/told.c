#include "read/blocks.h"

ktour_status ktour_note_told(ToldSteps *told, TourLine *line, Error *error)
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
        /* As "Start at a1" stands above "Move to b3". */
        const CellTable *above = &told->table;
        const bool could_precede = above->count == cells->count &&
                                   above->squares == cells->squares &&
                                   above->last_line + 1 == cells->first_line &&
                                   (above->cells[0].value != cells->cells[0].value ||
                                    above->cells[1].value != cells->cells[1].value);
        told->line_above = could_precede ? above->last_line : 0;
        ktour_clear_cells(&told->table);
    }
    told->runs += told->length == LEAST_SURE_TOUR;
    const bool is_first_run = told->runs == (told->length >= LEAST_SURE_TOUR);
    return is_first_run ? ktour_move_rows(&told->table, cells, error) : KTOUR_OK;
}
