/* The openings that are left to search once symmetry and reversal have done their work. */
#ifndef KTOUR_BACKTRACK_ROOTS_H
#define KTOUR_BACKTRACK_ROOTS_H

#include "backtrack/bitboards.h"
#include "graph/term.h"

/* Each tour of the opening stands for `weight` tours of the problem, which are its `images`; and,
 * if its end is a double one, for their reverses too. Every tour is stood for exactly once. */
typedef struct {
    Opening opening;
    uint32_t weight;
    Symmetry images[MAX_SYMMETRIES];
} Root;

typedef struct {
    Bitboards graph;
    bool backward; /* only the end is fixed, so the openings start there */
    uint32_t count;
    size_t capacity;
    Root *roots;
} Forest;

/* Roots for the tours of a term, unless it is selective; strictly open is taken as open.
 * `other_way` uses no symmetry and takes the squares in the opposite order, as a check. The forest
 * may be freed whatever this returns. */
ktour_status ktour_forest_init(Forest *forest, const Term *term, bool other_way, Error *error);
void ktour_forest_free(Forest *forest);

/* In any order. The roots of `distinct` must differ from each other. */
bool ktour_have_same_roots(const Forest *forest, const Forest *distinct);

/* Appends a copy. */
ktour_status ktour_forest_add(Forest *forest, const Root *root, Error *error);

#endif
