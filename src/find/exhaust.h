/* A complete search, which decides for each move whether the tour uses it. It alone takes any
 * problem, with clues and a symmetry too. */
#ifndef KTOUR_FIND_EXHAUST_H
#define KTOUR_FIND_EXHAUST_H

#include "find/search.h"
#include "find/subproblem.h"

/* The most that it takes: it touches memory only as it goes deeper. */
uint64_t ktour_exhaust_bytes(const Subproblem *rest);

/* KTOUR_UNDECIDED after `effort`. `blame` has a count for each square, zero at first, of the dead
 * ends met there; the search starts where it is highest, so keep it for the next call. */
ktour_status ktour_exhaust(const Subproblem *rest, FindContext *search, uint64_t effort,
                           uint32_t *blame, Square *tour, ktour_error *error);

/* Gives the search another beginning than it would have. */
void ktour_blame_by_lot(const Subproblem *rest, Random *random, uint32_t *blame);

/* Refuses a puzzle that is too large. */
ktour_status ktour_check_puzzle_size(const Problem *problem, ktour_error *error);

/* The same search, for all the tours of a selective problem. */
typedef struct Solver Solver;

/* The problem is a plainest one that has passed ktour_rule_out; what it points to must outlive the
 * solver. `second` is as in a Subgroup. Any `seed` but 0 makes it go another way. The solver may be
 * freed whatever this returns. */
ktour_status ktour_solver_new(const Problem *problem, Symmetry second, uint64_t seed, Solver **made,
                              ktour_error *error);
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
