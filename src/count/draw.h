/* Tours drawn at random from those of a list, each as likely as any other. */
#ifndef KTOUR_COUNT_DRAW_H
#define KTOUR_COUNT_DRAW_H

#include "count/list.h"

/* The draws are independent. The same seed gives the same ones, on any number of threads, and more
 * draws continue fewer. The outlet is called on this thread. KTOUR_NO if there is no tour;
 * KTOUR_INCOMPLETE if the control stops it. */
ktour_status ktour_draw_tours(const Problem *problem, Convention convention, uint64_t count,
                              uint64_t seed, const Resources *resources, const TourOutlet *outlet,
                              ktour_error *error);

#endif
