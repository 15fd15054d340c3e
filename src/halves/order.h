/* Choosing a bisection: its separator, the halves of the edges inside that, and its order. */
#ifndef KTOUR_HALVES_ORDER_H
#define KTOUR_HALVES_ORDER_H

#include "graph/engine.h"
#include "halves/bisection.h"
#include "halves/model.h"

/* Of the memory, an order is chosen for this share: the forecast is often a little low. */
static const double SAFE_SHARE = 0.9;

/* By how much a lack of memory may multiply a plan's time. Past that, it is better to ask for more
 * memory; unless hardly a node has more. */
static inline double highest_price(double memory)
{
    return memory < 500e9 ? 40 : 4000;
}

/* Spends a few hundredths of the time that the count will take, and a few seconds at most. Takes
 * another separator than that of `unlike`, unless that is NULL or all others are far slower. */
ktour_status ktour_choose_bisection(const Network *network, const PlanLimits *limits,
                                    const Bisection *unlike, const Control *control,
                                    Bisection *best, Error *error);

/* Gives a bisection the order that suits its pins, in `memory`; `rules` are those from before it
 * had any. Spends about a hundredth of the time that `threads` will take. For a check, goes on to
 * an order that has as few layers in common with that one as a small price allows. False if memory
 * runs out. */
bool ktour_reorder(Bisection *bisection, const Rules *rules, const Resources *resources,
                   bool is_check);

/* The free vertex whose three degrees are quickest to count apart in `memory`. */
uint32_t ktour_choose_pin(const Bisection *bisection, const Rules *rules, double memory);

/* separator.c */
enum {
    MAX_CANDIDATES = 12
};

/* Lists the most promising first, none an image of another, and returns how many. They have no
 * order yet. Each of the `tries` takes about a millisecond. */
uint32_t ktour_find_separators(const Network *network, uint32_t tries,
                               Bisection candidates[MAX_CANDIDATES]);

/* Whether one separator is the other, or its mirror image. */
bool ktour_have_like_separators(const Bisection *one, const Bisection *other);

#endif
