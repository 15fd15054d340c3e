#include "cli/problem_report.h"

#include <ctype.h>
#include <inttypes.h>

#include "base/json.h"
#include "board/square_name.h"
#include "count/plan.h"
#include "notation/words.h"

ktour_error problem_title(const Problem *problem)
{
    const Board *board = &problem->board;
    ktour_error title;
    ktour_explain(&title, "%s's tours on %" PRIu32 "x%" PRIu32,
                  ktour_piece_text(board->leaper).message, board->rows, board->cols);
    title.message[0] = (char)toupper((unsigned char)title.message[0]);
    if (board->hole_count > 0)
        ktour_explain(&title, "%s with %" PRIu32 " hole%s", title.message, board->hole_count,
                      board->hole_count > 1 ? "s" : "");
    for (uint32_t i = 0; i < problem->prefix_length && i < 4; i++)
        ktour_explain(&title, "%s%s %s", title.message, i ? "" : " from",
                      i < 3 ? ktour_square_name(board, problem->prefix[i]).text : "...");
    if (problem->end != NO_SQUARE)
        ktour_explain(&title, "%s to %s", title.message,
                      ktour_square_name(board, problem->end).text);
    return title;
}

static json_t *square_json(const Board *board, Square square)
{
    if (square == NO_SQUARE)
        return json_null();
    return json_pack("[ii]", (int)row_of(board, square), (int)col_of(board, square));
}

static json_t *squares_json(const Board *board, const Square *squares, uint32_t count)
{
    json_t *array = json_array();
    for (uint32_t i = 0; i < count; i++)
        array = json_append(array, square_json(board, squares[i]));
    return array;
}

json_t *problem_json(const Problem *problem)
{
    const Board *board = &problem->board;
    return json_pack(
        "{si si s[ii] so ss so so so}", "rows", (int)board->rows, "cols", (int)board->cols,
        "leaper", (int)board->leaper.shorter, (int)board->leaper.longer, "holes",
        squares_json(board, board->holes, board->hole_count), "kind",
        ktour_kind_name(problem->kind), "start", square_json(board, problem_start(problem)), "end",
        square_json(board, problem->end), "prefix",
        squares_json(board, problem->prefix, problem->prefix_length));
}
