/* The plainest search that can be written, as a yardstick: no pruning, no symmetry, and its own
 * idea of a move. */
#ifndef KTOUR_TESTS_REFERENCE_H
#define KTOUR_TESTS_REFERENCE_H

#include "board/problem.h"

enum {
    REFERENCE_MAX_AREA = 1024,
    REFERENCE_MAX_DEGREE = 24
};

bool reference_is_move(const Board *board, Square a, Square b);

typedef void (*TourVisitor)(const Square *tour, uint32_t length, void *context);

/* Counts the problem's tours as sequences of squares, and shows each to `visit` unless NULL. */
uint64_t reference_count(const Problem *problem, TourVisitor visit, void *context);

#endif
