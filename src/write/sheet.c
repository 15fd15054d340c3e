/* Many tours in one picture, row by row. */
#include "write/write.h"

#include <inttypes.h>
#include <stdlib.h>

/* In pixels. */
enum {
    LEAST_SIDE = 300,
    MOST_SIDE = 1200,
    SHEET_WIDTH = 1500
};

static uint32_t side_for(uint32_t lines)
{
    return lines < 6 ? LEAST_SIDE : lines < 36 ? LEAST_SIDE + 30 * (lines - 6) : MOST_SIDE;
}

ktour_status ktour_sheet_add(Sheet *sheet, const Board *board, const Square *path, uint32_t length,
                             TourStyle style, Error *error)
{
    if (sheet->count == MAX_SHEET_TOURS)
        return FAIL(error, KTOUR_BAD_INPUT, "a sheet takes up to %d tours", MAX_SHEET_TOURS);
    if (!sheet->pictures) {
        *sheet = (Sheet){.width = side_for(board->cols), .height = side_for(board->rows + 1)};
        sheet->pictures = open_memstream(&sheet->text, &sheet->size);
    }
    if (!sheet->pictures)
        return OUT_OF_MEMORY(error);
    const uint32_t columns = SHEET_WIDTH / sheet->width;
    fprintf(sheet->pictures,
            "<svg x=\"%" PRIu32 "\" y=\"%" PRIu32 "\" width=\"%" PRIu32 "\" height=\"%" PRIu32
            "\">\n",
            sheet->count % columns * sheet->width, sheet->count / columns * sheet->height,
            sheet->width, sheet->height);
    style.place = ++sheet->count;
    TRY(ktour_write_tour(sheet->pictures, board, path, length, &style, error));
    return fputs("</svg>\n", sheet->pictures) < 0 || ferror(sheet->pictures) ? OUT_OF_MEMORY(error)
                                                                             : KTOUR_OK;
}

ktour_status ktour_sheet_finish(Sheet *sheet, FILE *out, ktour_status status, Error *error)
{
    if (sheet->pictures && fclose(sheet->pictures) != 0)
        status = OUT_OF_MEMORY(error);
    const uint32_t columns = sheet->count ? SHEET_WIDTH / sheet->width : 1;
    const uint32_t width = MIN(sheet->count, columns) * sheet->width;
    const uint32_t height = (sheet->count + columns - 1) / columns * sheet->height;
    if (status == KTOUR_OK || status == KTOUR_NO || status == KTOUR_INCOMPLETE) {
        fprintf(out,
                "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%" PRIu32 "\" height=\"%" PRIu32
                "\" viewBox=\"0 0 %" PRIu32 " %" PRIu32 "\">\n"
                "<title>%" PRIu32 " tour%s</title>\n",
                width, height, width, height, sheet->count, plural(sheet->count));
        fputs(sheet->text ? sheet->text : "", out);
        fputs("</svg>\n", out);
    }
    free(sheet->text);
    return status;
}
