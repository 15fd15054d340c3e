#include "board/traits.h"

#include <math.h>
#include <string.h>

#include "base/json.h"
#include "board/checker.h"

uint32_t ktour_tour_symmetries(const Board *board, const Square *tour, bool cycle)
{
    Problem problem = {*board, cycle ? TOUR_CLOSED : TOUR_OPEN, .end = NO_SQUARE};
    problem.board.marks = (Marks){0};
    uint32_t found = 0;
    for (uint32_t i = 1; is_flat(board) && ktour_subgroups[i].second == IDENTITY; i++) {
        problem.symmetry = ktour_subgroups[i].first;
        if (ktour_keeps_board(&problem.board, problem.symmetry) &&
            ktour_is_symmetric(&problem, tour))
            found |= 1U << i;
    }
    return found;
}

/* Of each row from the top, and then of each column. NULL if memory runs out. */
static uint64_t *line_sums(const Board *board, const Square *tour)
{
    uint64_t *sums = calloc(board->rows + (size_t)board->cols, sizeof *sums);
    for (uint32_t step = 0; sums && step < board_squares(board); step++) {
        sums[row_of(board, tour[step])] += step + 1;
        sums[board->rows + col_of(board, tour[step])] += step + 1;
    }
    return sums;
}

ktour_status ktour_is_magic(const Board *board, const Square *tour, bool *is_magic, Error *error)
{
    /* The first row, which takes no division, tells nearly all others. */
    const uint64_t length = board_squares(board);
    uint64_t first = 0;
    for (uint32_t step = 0; step < length; step++)
        first += tour[step] < board->cols ? step + 1 : 0;
    *is_magic = board->rows > 1 && first * board->rows == length * (length + 1) / 2;
    if (!*is_magic)
        return KTOUR_OK;
    uint64_t *sums = line_sums(board, tour);
    if (!sums)
        return OUT_OF_MEMORY(error);
    for (uint32_t line = 0; line < board->rows + board->cols; line++)
        *is_magic &= board->cols > 1 && sums[line] == sums[line < board->rows ? 0 : board->rows];
    free(sums);
    return KTOUR_OK;
}

typedef struct {
    int64_t down, across;
} Vector;

static Vector between(const Board *board, Square from, Square to)
{
    return (Vector){(int64_t)row_of(board, to) - row_of(board, from),
                    (int64_t)col_of(board, to) - col_of(board, from)};
}

static int64_t cross(Vector a, Vector b)
{
    return a.down * b.across - a.across * b.down;
}

static json_t *angles_json(const Board *board, const Square *tour, bool cycle)
{
    const uint32_t length = board_squares(board);
    uint32_t counts[181] = {0};
    for (uint32_t step = !cycle; step + !cycle < length; step++) {
        const Vector back = between(board, tour[step], tour[(step + length - 1) % length]);
        const Vector on = between(board, tour[step], tour[(step + 1) % length]);
        const int64_t along = back.down * on.down + back.across * on.across;
        counts[lround(atan2((double)llabs(cross(back, on)), (double)along) * 180 / M_PI)]++;
    }
    json_t *angles = json_object();
    for (size_t angle = 0; angle < LENGTH_OF(counts); angle++)
        if (counts[angle])
            angles = json_put(angles, ktour_text("%zu", angle).text, json_integer(counts[angle]));
    return angles;
}

/* Whether the ends of the second move lie on different sides of the first one's line. */
static bool parts(const Board *board, const Square *line, const Square *move)
{
    const Vector way = between(board, line[0], line[1]);
    const int64_t one = cross(way, between(board, line[0], move[0])),
                  other = cross(way, between(board, line[0], move[1]));
    return (one < 0 && other > 0) || (one > 0 && other < 0);
}

/* Moves that cross begin within two leaps of each other. Each pair is taken at the earlier square.
 */
static json_t *crossings_json(const Board *board, const Square *tour, bool cycle)
{
    const uint32_t length = board_squares(board), span = 2 * ktour_reach(&board->movement);
    Square *next = malloc(board_area(board) * sizeof *next);
    if (!next)
        return NULL;
    memset(next, 0xff, board_area(board) * sizeof *next);
    for (uint32_t step = 0; step + !cycle < length; step++)
        next[tour[step]] = tour[(step + 1) % length];
    json_int_t count = 0;
    for (uint32_t step = 0; step + !cycle < length && board->cols > 0; step++) {
        const Square from = tour[step];
        const uint32_t top = row_of(board, from), middle = col_of(board, from);
        for (uint32_t row = top; row < board->rows && row <= top + span; row++)
            for (uint32_t col = middle > span ? middle - span : 0;
                 col < board->cols && col <= middle + span; col++) {
                const Square start = square_at(board, row, col);
                const Square own[] = {from, next[from]}, other[] = {start, next[start]};
                count += start > from && other[1] != NO_SQUARE && parts(board, own, other) &&
                         parts(board, other, own);
            }
    }
    free(next);
    return json_integer(count);
}

static json_t *symmetries_json(const Board *board, const Square *tour, bool cycle)
{
    json_t *names = json_array();
    for (uint32_t rest = ktour_tour_symmetries(board, tour, cycle); rest; rest &= rest - 1)
        names = json_append(names, json_string(ktour_subgroups[__builtin_ctz(rest)].name));
    return names;
}

static json_t *sums_json(const Board *board, const Square *tour, uint32_t first, uint32_t count)
{
    uint64_t *sums = line_sums(board, tour);
    json_t *array = sums ? json_array() : NULL;
    for (uint32_t i = 0; sums && i < count; i++)
        array = json_append(array, json_integer((json_int_t)sums[first + i]));
    free(sums);
    return array;
}

json_t *ktour_traits_json(const Board *board, const Square *tour, bool cycle)
{
    const bool has_shape = tour && is_flat(board), has_lines = tour && !board->graph;
    bool is_magic = false;
    if (tour && ktour_is_magic(board, tour, &is_magic, NULL) != KTOUR_OK)
        return NULL;
    return json_pack("{sb so so so so so sb}", "closed",
                     tour && closes(board, tour, board_squares(board)), "symmetries",
                     has_shape ? symmetries_json(board, tour, cycle) : json_null(), "crossings",
                     has_shape ? crossings_json(board, tour, cycle) : json_null(), "angles",
                     has_shape ? angles_json(board, tour, cycle) : json_null(), "row_sums",
                     has_lines ? sums_json(board, tour, 0, board->rows) : json_null(), "col_sums",
                     has_lines ? sums_json(board, tour, board->rows, board->cols) : json_null(),
                     "magic", is_magic);
}
