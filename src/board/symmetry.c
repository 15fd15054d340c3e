#include "board/symmetry.h"

#define ONE(a) (1U << IDENTITY | 1U << (a))
#define TWO(a, b) (ONE(a) | ONE(b) | ONE(HALF_TURN))

const Subgroup ktour_subgroups[SUBGROUP_COUNT] = {
    {"none", IDENTITY, IDENTITY, 1U << IDENTITY},
    {"half-turn", HALF_TURN, IDENTITY, ONE(HALF_TURN)},
    {"quarter-turn", QUARTER_TURN, IDENTITY, TWO(QUARTER_TURN, QUARTER_TURN ^ HALF_TURN)},
    {"flip-rows", FLIP_ROWS, IDENTITY, ONE(FLIP_ROWS)},
    {"flip-cols", FLIP_COLS, IDENTITY, ONE(FLIP_COLS)},
    {"diagonal", TRANSPOSE, IDENTITY, ONE(TRANSPOSE)},
    {"antidiagonal", ANTIDIAGONAL, IDENTITY, ONE(ANTIDIAGONAL)},
    {"both-flips", FLIP_ROWS, FLIP_COLS, TWO(FLIP_ROWS, FLIP_COLS)},
    {"both-diagonals", TRANSPOSE, ANTIDIAGONAL, TWO(TRANSPOSE, ANTIDIAGONAL)},
    {"all-eight", FLIP_ROWS, TRANSPOSE, (1U << MAX_SYMMETRIES) - 1},
};

const Subgroup *ktour_subgroup_of(Symmetry first, Symmetry second)
{
    const Symmetry own = is_quarter_turn(first) ? QUARTER_TURN : first;
    for (const Subgroup *group = ktour_subgroups; group < ktour_subgroups + SUBGROUP_COUNT; group++)
        if (group->first == own && group->second == second)
            return group;
    return NULL;
}

Square ktour_image(const Board *board, const SymmetryGroup *group, Symmetry symmetry, Square square)
{
    const uint32_t from_row = row_of(board, square) - group->top;
    const uint32_t from_col = col_of(board, square) - group->left;
    uint32_t row = symmetry & TRANSPOSE ? from_col : from_row;
    uint32_t col = symmetry & TRANSPOSE ? from_row : from_col;
    if (symmetry & FLIP_ROWS)
        row = group->rows - 1 - row;
    if (symmetry & FLIP_COLS)
        col = group->cols - 1 - col;
    return square_at(board, group->top + row, group->left + col);
}

SymmetryGroup ktour_bounding_box(const Board *board)
{
    if (board->hole_count == 0 || !is_flat(board))
        return (SymmetryGroup){.rows = board->rows, .cols = board->cols};
    uint32_t top = UINT32_MAX, left = UINT32_MAX, bottom = 0, right = 0;
    for (Square square = 0; square < board_area(board); square++) {
        if (is_hole(board, square))
            continue;
        const uint32_t row = row_of(board, square), col = col_of(board, square);
        top = MIN(row, top);
        left = MIN(col, left);
        bottom = row;
        right = MAX(col, right);
    }
    return (SymmetryGroup){
        .top = top, .left = left, .rows = bottom - top + 1, .cols = right - left + 1};
}

static bool keeps_shape(const Board *board, const SymmetryGroup *group, Symmetry symmetry)
{
    const bool is_cylinder = board->movement.wrap == WRAP_ROWS || board->movement.wrap == WRAP_COLS;
    if ((symmetry & TRANSPOSE) && (group->rows != group->cols || is_cylinder))
        return false;
    if (board->graph)
        return symmetry == IDENTITY;
    for (Square square = 0; board->hole_count > 0 && square < board_area(board); square++)
        if (!is_hole(board, square) && is_hole(board, ktour_image(board, group, symmetry, square)))
            return false;
    EACH_MARK (mark, board, ANY_RULE)
        if (ktour_move_rules(board, ktour_image(board, group, symmetry, mark->ends[0]),
                             ktour_image(board, group, symmetry, mark->ends[1])) != mark->rules)
            return false;
    return true;
}

static bool act_alike(const Board *board, const SymmetryGroup *box_a, Symmetry a,
                      const SymmetryGroup *box_b, Symmetry b)
{
    for (Square square = 0; square < board_area(board); square++)
        if (!is_hole(board, square) &&
            ktour_image(board, box_a, a, square) != ktour_image(board, box_b, b, square))
            return false;
    return true;
}

SymmetryGroup ktour_symmetries(const Board *board)
{
    SymmetryGroup group = ktour_bounding_box(board);
    for (uint32_t parts = IDENTITY; parts < MAX_SYMMETRIES; parts++) {
        const Symmetry symmetry = (Symmetry)parts;
        bool is_new = keeps_shape(board, &group, symmetry);
        for (uint32_t i = 0; is_new && i < group.order; i++)
            is_new = !act_alike(board, &group, group.members[i], &group, symmetry);
        if (is_new)
            group.members[group.order++] = symmetry;
    }
    return group;
}

SymmetryGroup ktour_class_symmetries(const Board *board)
{
    const SymmetryGroup shape = ktour_symmetries(board),
                        whole = {.rows = board->rows, .cols = board->cols};
    SymmetryGroup group = shape;
    group.order = 0;
    for (uint32_t i = 0; i < shape.order; i++) {
        bool is_of_whole = false;
        for (uint32_t parts = IDENTITY; parts < MAX_SYMMETRIES && !is_of_whole; parts++)
            is_of_whole = ktour_keeps_board(board, (Symmetry)parts) &&
                          act_alike(board, &shape, shape.members[i], &whole, (Symmetry)parts);
        if (is_of_whole)
            group.members[group.order++] = shape.members[i];
    }
    return group;
}

SymmetrySet ktour_members_of(const SymmetryGroup *group)
{
    SymmetrySet members = 0;
    for (uint32_t i = 0; i < group->order; i++)
        members |= 1U << group->members[i];
    return members;
}

bool ktour_keeps_board(const Board *board, Symmetry symmetry)
{
    return keeps_shape(board, &(SymmetryGroup){.rows = board->rows, .cols = board->cols}, symmetry);
}

Symmetry ktour_acting_symmetry(const Board *board, Symmetry symmetry)
{
    if (symmetry == IDENTITY)
        return IDENTITY;
    const SymmetryGroup group = ktour_symmetries(board);
    for (uint32_t i = 0; i < group.order; i++)
        if (group.members[i] < symmetry &&
            act_alike(board, &group, group.members[i], &group, symmetry))
            return group.members[i];
    return symmetry;
}

SymmetryGroup ktour_stabiliser(const Board *board, const SymmetryGroup *group, Square square)
{
    SymmetryGroup stabiliser = *group;
    stabiliser.order = 0;
    for (uint32_t i = 0; i < group->order; i++)
        if (ktour_image(board, group, group->members[i], square) == square)
            stabiliser.members[stabiliser.order++] = group->members[i];
    return stabiliser;
}

Square ktour_orbit_leader(const Board *board, const SymmetryGroup *group, Square square)
{
    Square leader = square;
    for (uint32_t i = 1; i < group->order; i++) {
        const Square image = ktour_image(board, group, group->members[i], square);
        leader = MIN(image, leader);
    }
    return leader;
}
