#include "cli/find_grid.h"

#include <inttypes.h>
#include <string.h>

#include "board/square_name.h"
#include "notation/spell.h"

static void write_number_list(FILE *out, const Board *board, NumberOfSquare number_of,
                              const void *context, bool commas)
{
    for (Square vertex = 0; vertex < board_area(board) && !ferror(out); vertex++) {
        if (is_hole(board, vertex))
            continue;
        char name[MAX_NAME_SPELLING] = "";
        fwrite(name, 1, (size_t)(spell_item(name, board, vertex, FORMAT_MOVES, commas) - name),
               out);
        const uint32_t number = number_of(context, vertex);
        if (number == UNKNOWN_NUMBER)
            fputs("?\n", out);
        else
            fprintf(out, "%" PRIu32 "\n", number);
    }
}

void write_number_grid(FILE *out, const Board *board, NumberOfSquare number_of, const void *context,
                       uint32_t most, const TourStyle *style)
{
    if (board->graph) {
        write_number_list(out, board, number_of, context, style->commas);
        return;
    }
    const bool labels = style->labels && !style->commas;
    const char gap = style->commas ? ',' : ' ';
    const int margin = (int)digit_count(board->rows), digits = (int)digit_count(most);
    const int letters = labels ? (int)strlen(ktour_file_name(board->cols - 1).text) : 0;
    const int width = style->commas ? 0 : digits > letters ? digits : letters;
    for (uint32_t row = 0; row < board->rows && !ferror(out); row++) {
        if (labels)
            fprintf(out, "%*" PRIu32 " | ", margin, board->rows - row);
        for (uint32_t col = 0; col < board->cols; col++) {
            const Square square = square_at(board, row, col);
            const uint32_t number = number_of(context, square);
            if (is_hole(board, square) || number == UNKNOWN_NUMBER)
                fprintf(out, "%*c", width, is_hole(board, square) ? HOLE_SIGN : '?');
            else
                fprintf(out, "%*" PRIu32, width, number);
            fputc(col + 1 < board->cols ? gap : '\n', out);
        }
    }
    if (!labels)
        return;
    fprintf(out, "%*s", margin + 2, "");
    for (uint32_t col = 0; col < board->cols; col++)
        fprintf(out, " %*s", width, ktour_file_name(col).text);
    fputc('\n', out);
}
