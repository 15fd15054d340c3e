/* A complete search, which decides for each move whether the tour uses it. It alone takes any
 * problem, with clues and a symmetry too. */
#ifndef KTOUR_SOLVER_SOLVER_H
#define KTOUR_SOLVER_SOLVER_H

#include "solver/search.h"
#include "solver/subproblem.h"

/* Refuses a puzzle that is too large. */
ktour_status ktour_check_puzzle_size(const Problem *problem, Error *error);

/* The most that it takes: it touches memory only as it goes deeper. */
uint64_t ktour_exhaust_bytes(const Subproblem *rest);

/* Seeks one tour; KTOUR_UNDECIDED after `effort`. It starts where the blame is highest, so each
 * call learns from those before. */
ktour_status ktour_exhaust(const Subproblem *rest, FindContext *search, uint64_t effort,
                           Square *tour, Error *error);

/* Gives the search another beginning than it would have. */
void ktour_blame_by_lot(const Subproblem *rest, Random *random);

/* The search for all the tours of a selective problem. */
typedef struct Solver Solver;

/* The problem is a normalised one that has passed ktour_rule_out; what it points to must outlive
 * the solver. `second` is as in a Subgroup. Any `seed` but 0 makes it go another way. The solver
 * may be freed whatever this returns. */
ktour_status ktour_solver_new(const Problem *problem, Symmetry second, uint64_t seed, Solver **made,
                              Error *error);
void ktour_solver_free(Solver *solver);

typedef struct {
    Square ends[2];
} SquarePair;

/* Begins a search for the tours that use just those of the moves whose bits are set in `used`. It
 * goes straight to the `guide`, if that is one of them, and then to those like it; or it is NULL.
 */
void ktour_solver_begin(Solver *solver, const SquarePair *moves, uint32_t count, uint64_t used,
                        const Square *guide);

/* With a fixed square each sequence comes once, and else each undirected tour. KTOUR_NO after the
 * last; KTOUR_UNDECIDED every few milliseconds. The tour lasts until the next call. */
ktour_status ktour_solver_next(Solver *solver, const Square **tour);

uint64_t ktour_solver_guesses(const Solver *solver);

enum {
    MOST_PROBED_MOVES = 20
};

/* Knuth's estimates, from one random way down the search. */
typedef struct {
    double guesses, tours;
    uint32_t move_count;
    SquarePair moves[MOST_PROBED_MOVES]; /* the first on that way that could go either way */
} SolverProbe;

SolverProbe ktour_solver_probe(Solver *solver, Random *random);

#endif
