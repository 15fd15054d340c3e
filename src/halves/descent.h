/* Counting the tours that have some degrees, depth first.
 *
 * When a free vertex is finished, the states of both halves fall into three parts by its degree,
 * and those never meet again. So each part is followed to the end, and joined there, before the
 * next is made. No whole layer ever exists, and no work is repeated. */
#ifndef KTOUR_HALVES_DESCENT_H
#define KTOUR_HALVES_DESCENT_H

#include "graph/engine.h"
#include "halves/bisection.h"

/* The working space for one bisection. */
typedef struct Descent Descent;

/* `seconds` is about how much work is to come. A check avoids the usual orders. The descent may be
 * freed whatever this returns. */
ktour_status ktour_descent_new(const Bisection *bisection, double seconds, bool is_check,
                               const Resources *resources, Descent **made, ktour_error *error);
void ktour_descent_free(Descent *descent);

/* The total weight of a unit: the bisection with some pins, in any order. What does not fit in
 * memory is done in parts. */
ktour_status ktour_descend(Descent *descent, const Bisection *unit, mpz_t count,
                           ktour_error *error);

#endif
