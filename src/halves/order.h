/* Choosing a bisection: its separator, the halves of the edges inside that, and its order. */
#ifndef KTOUR_HALVES_ORDER_H
#define KTOUR_HALVES_ORDER_H

#include "graph/engine.h"
#include "halves/model.h"

/* Spends about a hundredth of the time that the count will take, and a few seconds at most. Takes
 * another separator than that of `unlike`, unless that is NULL or all others are far slower. */
ktour_status ktour_choose_bisection(const Network *network, const PlanLimits *limits,
                                    const Bisection *unlike, const Control *control,
                                    Bisection *best, ktour_error *error);

/* Gives a bisection another order, with the same one for its separator, and so the same units. It
 * has as few layers in common with the old one as a small price allows. */
ktour_status ktour_reorder(Bisection *bisection, const PlanLimits *limits, const Control *control,
                           ktour_error *error);

#endif
