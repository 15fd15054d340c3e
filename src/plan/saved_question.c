#include "plan/saved_plan.h"

#include <stdlib.h>
#include <string.h>

#include "base/json.h"
#include "board/board_json.h"

static json_t *save_squares(const Square *squares, uint32_t count)
{
    json_t *array = json_array();
    for (uint32_t i = 0; i < count; i++)
        array = json_append(array, json_integer(squares[i]));
    return array;
}

json_t *ktour_square_save(Square square)
{
    return square == NO_SQUARE ? json_null() : json_integer(square);
}

/* Sorted, so that the order of removal does not make another problem. */
static json_t *save_holes(const Board *board)
{
    json_t *holes = json_array();
    for (uint32_t word = 0; board->hole_count > 0 && word <= board_area(board) / 64; word++)
        for (uint64_t bits = board->hole_bits[word]; bits; bits &= bits - 1)
            holes = json_append(holes, json_integer(64 * (json_int_t)word + __builtin_ctzll(bits)));
    return holes;
}

static json_t *save_clues(const Problem *problem)
{
    json_t *clues = json_array();
    for (uint32_t step = 0; step < problem->clued_steps; step++)
        if (problem->clues[step] != NO_SQUARE)
            clues = json_append(clues, json_pack("[ii]", (int)step + 1, (int)problem->clues[step]));
    return clues;
}

static json_t *save_marks(const Board *board, MoveRule rule)
{
    json_t *moves = json_array();
    EACH_MARK (mark, board, rule)
        moves = json_append(moves, save_squares(mark->ends, 2));
    return moves;
}

/* Each only where it applies, since a ledger is matched to its problem field by field. */
static json_t *add_choices(json_t *saved, const Question *question)
{
    const Problem *problem = &question->problem;
    if (problem->symmetry != IDENTITY)
        saved = json_put(saved, "symmetry", json_string(symmetry_name(problem)));
    if (problem->clues)
        saved = json_put(saved, "clues", save_clues(problem));
    for (MoveRule rule = MOVE_REQUIRED; rule <= MOVE_FORBIDDEN; rule++)
        if (problem->board.marks.rules & rule)
            saved = json_put(saved, rule_name(rule), save_marks(&problem->board, rule));
    return question->by_symmetry ? json_put(saved, "by_symmetry", json_true()) : saved;
}

json_t *ktour_question_save(const Question *question)
{
    const Problem *problem = &question->problem;
    const Board *board = &problem->board;
    json_t *saved = json_put(ktour_board_save(board, true), "holes", save_holes(board));
    saved = json_put(saved, "kind", json_string(ktour_kind_name(problem->kind)));
    saved = json_put(saved, "prefix", save_squares(problem->prefix, problem->prefix_length));
    saved = json_put(saved, "end", ktour_square_save(problem->end));
    saved = json_put(saved, "by_start", json_boolean(question->by_start));
    return add_choices(json_put(saved, "classes", json_boolean(question->classes)), question);
}

static json_t *save_span(Span span)
{
    return json_pack("[III]", (json_int_t)span.first, (json_int_t)span.last,
                     (json_int_t)span.stride);
}

json_t *ktour_range_save(const Question *first, const Question *last, const Sizes *sizes)
{
    if (!sizes->is_range)
        return ktour_question_save(first);
    return json_put(ktour_question_save(first), "range",
                    json_pack("{so so so}", "rows", save_span(sizes->rows), "cols",
                              save_span(sizes->cols), "last", ktour_question_save(last)));
}

static bool load_span(json_t *saved, Span *span)
{
    int first, last, stride;
    if (json_unpack(saved, "[iii!]", &first, &last, &stride) != 0 || first < 1 || last < first ||
        stride < 1)
        return false;
    *span = (Span){(uint64_t)first, (uint64_t)last, (uint64_t)stride};
    return true;
}

bool ktour_sizes_load(Sizes *sizes, const json_t *problem)
{
    const json_t *range = json_object_get(problem, "range");
    sizes->is_range = range != NULL;
    return !range || (load_span(json_object_get(range, "rows"), &sizes->rows) &&
                      load_span(json_object_get(range, "cols"), &sizes->cols));
}

bool ktour_kind_load(const char *name, TourKind *kind)
{
    for (*kind = TOUR_OPEN; *kind <= TOUR_STRICTLY_OPEN; ++*kind)
        if (strcmp(name, ktour_kind_name(*kind)) == 0)
            return true;
    return false;
}

bool ktour_square_load(const Board *board, const json_t *saved, Square *square)
{
    *square = json_index(saved) < board_area(board) ? json_index(saved) : NO_SQUARE;
    return *square == NO_SQUARE ? json_is_null(saved) : !is_hole(board, *square);
}

/* The problem owns the squares from the outset; setting them checks that they are a path. */
static ktour_status load_prefix(Problem *problem, const json_t *saved, Error *error)
{
    const size_t length = json_array_size(saved);
    Square *prefix = problem->prefix = malloc((length + 1) * sizeof *prefix);
    if (!prefix)
        return OUT_OF_MEMORY(error);
    for (size_t i = 0; i < length; i++)
        if (!ktour_square_load(&problem->board, json_array_get(saved, i), &prefix[i]) ||
            prefix[i] == NO_SQUARE)
            return malformed("prefix", error);
    return ktour_problem_set_prefix(problem, prefix, (uint32_t)length, error);
}

static ktour_status load_clues(Problem *problem, const json_t *saved, Error *error)
{
    TRY(ktour_check_counted_area(&problem->board, error));
    const uint32_t area = board_area(&problem->board);
    uint32_t *steps = calloc(area, sizeof *steps);
    if (!steps)
        return OUT_OF_MEMORY(error);
    bool sound = json_is_array(saved);
    for (size_t i = 0; sound && i < json_array_size(saved); i++) {
        uint32_t clue[2]; /* a step and its square */
        sound = json_index_pair(json_array_get(saved, i), clue) && clue[0] > 0 && clue[1] < area &&
                !steps[clue[1]];
        if (sound)
            steps[clue[1]] = clue[0];
    }
    const ktour_status status =
        sound ? ktour_problem_set_clues(problem, steps, error) : malformed("list of clues", error);
    free(steps);
    return status;
}

/* Counts the field, if it has a move. */
static ktour_status load_marks(Board *board, const json_t *saved, MoveRule rule, size_t *fields,
                               Error *error)
{
    const json_t *moves = json_object_get(saved, rule_name(rule));
    *fields += json_array_size(moves) > 0;
    for (size_t i = 0; i < json_array_size(moves); i++) {
        Square ends[2];
        if (!json_index_pair(json_array_get(moves, i), ends) || ends[0] >= board_area(board) ||
            ends[1] >= board_area(board))
            return malformed("list of moves", error);
        TRY(ktour_board_mark(board, ends[0], ends[1], rule, error));
    }
    return KTOUR_OK;
}

static ktour_status load_symmetry(Problem *problem, const char *name, Error *error)
{
    for (const Subgroup *group = ktour_subgroups; group->second == IDENTITY; group++)
        if (strcmp(name, group->name) == 0) {
            problem->symmetry = group->first;
            return KTOUR_OK;
        }
    return malformed("symmetry", error);
}

ktour_status ktour_question_load(Question *question, json_t *saved, Error *error)
{
    enum {
        FIELDS = 6 /* beside the board's; one that is unknown might change the problem */
    };
    int by_start, classes, by_symmetry = false;
    const char *kind, *symmetry = NULL;
    json_t *holes, *prefix, *end, *clues = NULL;
    size_t board_fields;
    *question = (Question){.problem.end = NO_SQUARE};
    Problem *problem = &question->problem;
    TRY(ktour_board_load(&problem->board, saved, &board_fields, error));
    TRY(load_marks(&problem->board, saved, MOVE_REQUIRED, &board_fields, error));
    TRY(load_marks(&problem->board, saved, MOVE_FORBIDDEN, &board_fields, error));
    if (json_unpack(saved, "{so ss so so sb sb s?s s?o s?b}", "holes", &holes, "kind", &kind,
                    "prefix", &prefix, "end", &end, "by_start", &by_start, "classes", &classes,
                    "symmetry", &symmetry, "clues", &clues, "by_symmetry", &by_symmetry) != 0 ||
        json_object_size(saved) !=
            board_fields + FIELDS + (symmetry != NULL) + (clues != NULL) + (by_symmetry != 0) ||
        by_symmetry > classes || !json_is_array(holes) || !json_is_array(prefix))
        return malformed("problem", error);
    Square square;
    for (size_t i = 0; i < json_array_size(holes); i++) {
        if (!ktour_square_load(&problem->board, json_array_get(holes, i), &square) ||
            square == NO_SQUARE)
            return malformed("list of holes", error);
        TRY(ktour_board_remove(&problem->board, square, error));
    }
    if (!ktour_kind_load(kind, &problem->kind) || !ktour_square_load(&problem->board, end, &square))
        return malformed("problem", error);
    TRY(load_prefix(problem, prefix, error));
    TRY(ktour_problem_set_end(problem, square, error));
    TRY(symmetry ? load_symmetry(problem, symmetry, error) : KTOUR_OK);
    TRY(clues ? load_clues(problem, clues, error) : KTOUR_OK);
    TRY(ktour_mark_images(problem, error));
    question->by_symmetry = by_symmetry;
    question->by_start = by_start;
    question->classes = classes;
    return ktour_question_check(question, error);
}
