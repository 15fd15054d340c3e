#include "cli/problem_report.h"

#include <ctype.h>
#include <inttypes.h>

#include "base/json.h"
#include "board/board_json.h"
#include "board/square_name.h"
#include "count/plan.h"

ktour_error problem_title(const Problem *problem)
{
    const Board *board = &problem->board;
    ktour_error title;
    if (board->graph)
        ktour_explain(&title, "tours of %s", ktour_board_name(board).message);
    else
        ktour_explain(&title, "%s's tours on %s", ktour_piece_name(&board->movement).message,
                      ktour_board_name(board).message);
    title.message[0] = (char)toupper((unsigned char)title.message[0]);
    if (board->hole_count > 0)
        ktour_explain(&title, "%s with %" PRIu32 " hole%s", title.message, board->hole_count,
                      board->hole_count > 1 ? "s" : "");
    uint32_t clues = 0;
    for (uint32_t step = 0; step < problem->clued_steps; step++)
        clues += problem->clues[step] != NO_SQUARE;
    if (problem->clues)
        ktour_explain(&title, "%s %s %" PRIu32 " clue%s", title.message,
                      board->hole_count ? "and" : "with", clues, clues == 1 ? "" : "s");
    for (uint32_t i = 0; i < problem->prefix_length && i < 4; i++)
        ktour_explain(&title, "%s%s %s", title.message, i ? "" : " from",
                      i < 3 ? ktour_square_name(board, problem->prefix[i]).text : "...");
    if (problem->end != NO_SQUARE)
        ktour_explain(&title, "%s to %s", title.message,
                      ktour_square_name(board, problem->end).text);
    if (problem->symmetry != IDENTITY)
        ktour_explain(&title, "%s, %s symmetry", title.message, symmetry_name(problem));
    return title;
}

static json_t *square_json(const Board *board, Square square)
{
    if (square == NO_SQUARE)
        return json_null();
    if (board->graph)
        return json_string(ktour_square_name(board, square).text);
    return json_pack("[ii]", (int)row_of(board, square), (int)col_of(board, square));
}

static json_t *squares_json(const Board *board, const Square *squares, uint32_t count)
{
    json_t *array = json_array();
    for (uint32_t i = 0; i < count; i++)
        array = json_append(array, square_json(board, squares[i]));
    return array;
}

static json_t *clues_json(const Problem *problem)
{
    json_t *clues = json_array();
    for (uint32_t step = 0; step < problem->clued_steps; step++)
        if (problem->clues[step] != NO_SQUARE)
            clues =
                json_append(clues, json_pack("{si so}", "step", (int)step + 1, "square",
                                             square_json(&problem->board, problem->clues[step])));
    return clues;
}

json_t *problem_json(const Problem *problem)
{
    const Board *board = &problem->board;
    json_t *json = ktour_board_save(board, false);
    json = json_put(json, "holes", squares_json(board, board->holes, board->hole_count));
    json = json_put(json, "kind", json_string(ktour_kind_name(problem->kind)));
    json = json_put(json, "start", square_json(board, problem_start(problem)));
    json = json_put(json, "end", square_json(board, problem->end));
    json = json_put(json, "prefix", squares_json(board, problem->prefix, problem->prefix_length));
    if (problem->symmetry != IDENTITY)
        json = json_put(json, "symmetry", json_string(symmetry_name(problem)));
    return problem->clues ? json_put(json, "clues", clues_json(problem)) : json;
}
