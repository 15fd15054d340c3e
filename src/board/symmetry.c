#include "board/symmetry.h"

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

static SymmetryGroup bounding_box(const Board *board)
{
    if (board->hole_count == 0 || !is_flat(board))
        return (SymmetryGroup){.rows = board->rows, .cols = board->cols};
    uint32_t top = UINT32_MAX, left = UINT32_MAX, bottom = 0, right = 0;
    for (Square square = 0; square < board_area(board); square++) {
        if (is_hole(board, square))
            continue;
        const uint32_t row = row_of(board, square), col = col_of(board, square);
        top = row < top ? row : top;
        left = col < left ? col : left;
        bottom = row;
        right = col > right ? col : right;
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
    SymmetryGroup group = bounding_box(board);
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
            is_of_whole = keeps_shape(board, &whole, (Symmetry)parts) &&
                          act_alike(board, &shape, shape.members[i], &whole, (Symmetry)parts);
        if (is_of_whole)
            group.members[group.order++] = shape.members[i];
    }
    return group;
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
        leader = image < leader ? image : leader;
    }
    return leader;
}

uint32_t ktour_orbit_size(const Board *board, const SymmetryGroup *group, Square square)
{
    uint32_t fixing = 1; /* the identity */
    for (uint32_t i = 1; i < group->order; i++)
        fixing += ktour_image(board, group, group->members[i], square) == square;
    return group->order / fixing;
}
