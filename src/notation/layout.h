/* The rectangle in a table: without its labels and margins, and with its blanks filled in. */
#ifndef KTOUR_NOTATION_LAYOUT_H
#define KTOUR_NOTATION_LAYOUT_H

#include "notation/read.h"
#include "notation/table.h"

typedef struct {
    const Cell *cells;
    uint32_t rows, cols;
    size_t row_stride, col_stride;
    bool ranks_descend; /* labelled from 1 at the top */
} Layout;

/* Rearranges the table, to which the layout refers. Refuses rows that do not make a rectangle. */
ktour_status ktour_lay_out(Table *table, const ReadOptions *options, Layout *layout,
                           ktour_error *error);

typedef struct {
    uint32_t numbers, zeros, highest;
    uint32_t negatives; /* not among the numbers */
} Survey;

Survey ktour_survey_cells(const Layout *layout);

/* The one piece whose steps can be mistaken for labels, since they can run along a line. */
static inline bool is_wazir(Leaper leaper)
{
    return leaper.shorter == 0 && leaper.longer == 1;
}

static inline uint32_t value_at(const Layout *layout, uint32_t row, uint32_t col)
{
    return layout->cells[row * layout->row_stride + col * layout->col_stride].value;
}

#endif
