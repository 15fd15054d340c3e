/* The knight on a board four squares wide. From an outer line it can only move to an inner one. So
 * the squares fall into two layers, each with the outer squares of one colour and the inner squares
 * of the other, and only a move between two inner squares passes from layer to layer. */
#ifndef KTOUR_BOARD_FOUR_LINES_H
#define KTOUR_BOARD_FOUR_LINES_H

#include "board/problem.h"

/* 0 or 1. The board has four rows or four columns. */
uint32_t ktour_layer(const Board *board, Square square);

/* KTOUR_NO if the layers leave no room for a tour; KTOUR_OK proves nothing. */
ktour_status ktour_rule_out_by_layers(const Problem *problem, ktour_error *reason);

#endif
