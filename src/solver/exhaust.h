/* A complete search, which decides for each move whether the tour uses it. It alone takes any
 * problem, with clues and a symmetry too. */
#ifndef KTOUR_SOLVER_EXHAUST_H
#define KTOUR_SOLVER_EXHAUST_H

#include "solver/decisions.h"

/* The most that it takes: it touches memory only as it goes deeper. */
uint64_t ktour_exhaust_bytes(const Subproblem *rest);

/* KTOUR_UNDECIDED after `effort`. It starts where the blame is highest, so each call learns from
 * those before. */
ktour_status ktour_exhaust(const Subproblem *rest, FindContext *search, uint64_t effort,
                           Square *tour, Error *error);

/* Gives the search another beginning than it would have. */
void ktour_blame_by_lot(const Subproblem *rest, Random *random);

/* An edge that is decided one way for now, and will be the other if that leads nowhere. */
typedef struct {
    WholeEdge edge;
    EdgeState otherwise;
    TrailMark before;
} Assumption;

typedef struct {
    Decisions known;
    Assumption *guesses;
    Links *links;   /* of the last tour, or of a guide */
    bool is_guided; /* by those links, until a tour takes their place */
    bool is_sound;  /* no contradiction is known, and the last tour is not what is decided */
} MoveSearch;

/* With room for `most_guesses` at once. False if memory runs out; free it even so. */
bool ktour_move_search_init(MoveSearch *search, const Subproblem *rest, Symmetry second,
                            FindContext *context, size_t most_guesses);
void ktour_move_search_free(MoveSearch *search);

/* Goes on to the next set of moves that is a tour; KTOUR_NO after the last. KTOUR_UNDECIDED once
 * the context's work passes `until`, and then it can go on. */
ktour_status ktour_next_tour(MoveSearch *search, uint64_t until, Square *tour);

/* Its two steps. The first is false if nothing is left to decide, and then the second is due. */
bool ktour_choose_edge(const Decisions *known, WholeEdge *edge);
void ktour_take_decided_tour(MoveSearch *search, Square *tour);

#endif
