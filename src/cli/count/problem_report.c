/* A problem as reports state it. */
#include "cli/count/report.h"

#include <ctype.h>
#include <inttypes.h>

#include "base/json.h"
#include "board/board_json.h"
#include "board/square_name.h"
#include "plan/plan.h"

Text problem_title(const Problem *problem)
{
    const Board *board = &problem->board;
    Text title;
    if (board->graph)
        title = ktour_text("tours of %s", ktour_board_name(board).text);
    else
        title = ktour_text("%s's tours on %s", ktour_piece_name(&board->movement).text,
                           ktour_board_name(board).text);
    title.text[0] = (char)toupper((unsigned char)title.text[0]);
    if (board->hole_count > 0)
        ktour_append(&title, " with %" PRIu32 " hole%s", board->hole_count,
                     plural(board->hole_count));
    uint32_t clues = 0;
    for (uint32_t step = 0; step < problem->clued_steps; step++)
        clues += problem->clues[step] != NO_SQUARE;
    if (problem->clues)
        ktour_append(&title, " %s %" PRIu32 " clue%s", board->hole_count ? "and" : "with", clues,
                     plural(clues));
    for (uint32_t i = 0; i < problem->prefix_length && i < 4; i++)
        ktour_append(&title, "%s %s", i ? "" : " from",
                     i < 3 ? ktour_square_name(board, problem->prefix[i]).text : "...");
    if (problem->end != NO_SQUARE)
        ktour_append(&title, " to %s", ktour_square_name(board, problem->end).text);
    for (MoveRule rule = MOVE_REQUIRED; rule <= MOVE_FORBIDDEN; rule++) {
        uint32_t count = 0;
        EACH_MARK (mark, board, rule)
            count++;
        if (count > 0)
            ktour_append(&title, ", %" PRIu32 " move%s %s", count, plural(count),
                         rule == MOVE_REQUIRED ? "required" : "forbidden");
    }
    if (problem->symmetry != IDENTITY)
        ktour_append(&title, ", %s symmetry", symmetry_name(problem));
    return title;
}

json_t *square_json(const Board *board, Square square)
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

static json_t *marks_json(const Board *board, MoveRule rule)
{
    json_t *moves = json_array();
    EACH_MARK (mark, board, rule)
        moves = json_append(moves, squares_json(board, mark->ends, 2));
    return moves;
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
    for (MoveRule rule = MOVE_REQUIRED; rule <= MOVE_FORBIDDEN; rule++)
        if (board->marks.rules & rule)
            json = json_put(json, rule_name(rule), marks_json(board, rule));
    if (problem->symmetry != IDENTITY)
        json = json_put(json, "symmetry", json_string(symmetry_name(problem)));
    return problem->clues ? json_put(json, "clues", clues_json(problem)) : json;
}
