#include "run/queue.h"

#include <math.h>

#include "base/array.h"

/* Estimates are rough, so the ranks need some short parts to even out their times. */
static const double PARTS_FOR_A_RANK = 1.3;
/* Near a rank's share, dividing must take more off the longest part than it adds to each rank's
 * share, which the last to finish gets more of. A pin that gains nothing itself may open the way
 * for the next. */
static const double UNEVENNESS = 1.5, LATER_GAIN = 0.1;
/* Parts that repeat more than this of the whole are hardly shorter, as on a long board. */
static const double MOST_ADDED = 1.4;
/* Of all the work, a part that is divided has at least this share. */
static const double LEAST_SHARE = 1.0 / 8192;

Queue ktour_queue_for(const Plan *plan, uint32_t ranks, double seconds)
{
    const double share = fmax(1 / (PARTS_FOR_A_RANK * ranks), LEAST_SHARE);
    return (Queue){plan, ranks, seconds, .share = ranks > 1 ? share : HUGE_VAL};
}

static Waiting with_estimate(const Plan *plan, Subunit subunit)
{
    const Part *part = ktour_part_of_unit(plan, subunit.unit);
    const Subunit own = {subunit.unit - part->first_unit, subunit.pins};
    return (Waiting){subunit, subunit.pins ? part->engine->part_seconds(part->plan, own)
                                           : ktour_unit_seconds(plan, subunit.unit)};
}

/* An empty part goes at once, lest its unit wait for it. */
static ktour_status insert(Queue *queue, Waiting waiting, Error *error)
{
    RESERVE(queue->at, queue->capacity, queue->count + 1, error);
    size_t place = queue->count++;
    for (; waiting.seconds > 0 && place > 0 &&
           (queue->at[place - 1].seconds >= waiting.seconds || queue->at[place - 1].seconds == 0);
         place--)
        queue->at[place] = queue->at[place - 1];
    queue->at[place] = waiting;
    return KTOUR_OK;
}

ktour_status ktour_queue_add(void *untyped, Subunit subunit, Error *error)
{
    Queue *queue = untyped;
    return insert(queue, with_estimate(queue->plan, subunit), error);
}

/* On the first free place, whose branches share the fewest stages. Each part repeats those, so the
 * work grows, and with it the length that a part may have. */
static bool divide(Queue *queue, const Waiting *whole, Waiting parts[3])
{
    const Subunit subunit = whole->subunit;
    const uint32_t place = first_place(~pinned_places(subunit.pins));
    if (whole->seconds <= queue->share * queue->seconds ||
        place >= ktour_places_of(queue->plan, subunit.unit))
        return false;
    for (uint32_t degree = 0; degree <= 2; degree++)
        parts[degree] = with_estimate(
            queue->plan, (Subunit){subunit.unit, with_pin(subunit.pins, place, degree)});
    const double added =
        fmax(parts[0].seconds + parts[1].seconds + parts[2].seconds - whole->seconds, 0);
    const double longest = fmax(fmax(parts[0].seconds, parts[1].seconds), parts[2].seconds);
    const bool may_lose = UNEVENNESS * (queue->seconds + added) / queue->ranks > whole->seconds;
    if (added > MOST_ADDED * whole->seconds ||
        (may_lose &&
         UNEVENNESS * added / queue->ranks > (1 + LATER_GAIN) * whole->seconds - longest))
        return false;
    queue->seconds += added;
    return true;
}

ktour_status ktour_queue_take(Queue *queue, Waiting *next, Error *error)
{
    Waiting parts[3];
    for (*next = queue->at[--queue->count]; divide(queue, next, parts);
         *next = queue->at[--queue->count])
        for (size_t i = 0; i < LENGTH_OF(parts); i++)
            TRY(insert(queue, parts[i], error));
    return KTOUR_OK;
}
