#include "board/square_name.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

SquareName ktour_file_name(uint32_t col)
{
    size_t length = 0;
    for (uint32_t rest = col + 1; rest > 0; rest = (rest - 1) / 26)
        length++;
    SquareName name = {{0}};
    for (uint32_t rest = col + 1; rest > 0; rest = (rest - 1) / 26)
        name.text[--length] = (char)('a' + (rest - 1) % 26);
    return name;
}

SquareName ktour_square_name(const Board *board, Square square)
{
    SquareName name = ktour_file_name(col_of(board, square));
    const size_t length = strlen(name.text);
    snprintf(name.text + length, sizeof name.text - length, "%" PRIu32,
             board->rows - row_of(board, square));
    return name;
}
