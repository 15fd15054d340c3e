/* The last few levels of a diagram, spelt out: for each node there, a list of its patterns. Lists
 * are matched much faster than diagrams are walked. */
#include "sweep/diagram.h"

/* Returns the length of all the lists. */
static size_t place_lists(TailPlace *places, const Diagram *diagram, uint32_t levels)
{
    uint32_t length = 1;
    places[EMPTY_SET] = places[PAST_LEVELS] = (TailPlace){0};
    for (NodeId id = PAST_LEVELS + 1; id < diagram->node_count; id++) {
        const Node *node = &diagram->nodes[id];
        /* Children that are not empty have the same height. */
        const uint32_t height = 1 + (places[node->child[0]].height | places[node->child[1]].height |
                                     places[node->child[2]].height);
        places[id] = (TailPlace){height, length};
        length += height <= levels ? node->before[DEGREES] : 0;
    }
    return length;
}

bool ktour_tails_list(Tails *tails, const Diagram *diagram, const Stage *stage, bool before,
                      Budget *budget)
{
    uint32_t shifts[1 + TAIL_LEVELS] = {0}, levels = 0; /* for each height */
    for (uint32_t level = stage->width; level-- > head_levels(stage);)
        if (!(before && stage->entering >> level & 1))
            shifts[++levels] = 2 * (stage->width - 1U - level);
    if (!scratch_reserve(&tails->places, diagram->node_count * sizeof(TailPlace), budget))
        return false;
    TailPlace *places = tails->places.data;
    if (!scratch_reserve(&tails->lists, place_lists(places, diagram, levels) * sizeof(Tail),
                         budget))
        return false;

    Tail *next = tails->lists.data;
    *next++ = 0;
    for (NodeId id = PAST_LEVELS + 1; id < diagram->node_count; id++) {
        if (places[id].height > levels)
            continue;
        for (uint32_t degree = 0; degree < DEGREES; degree++) {
            const NodeId child = diagram->nodes[id].child[degree];
            const Tail *rest = tails_of(tails, child);
            const Tail top = (Tail)(degree << shifts[places[id].height]);
            for (uint32_t i = diagram->nodes[child].before[DEGREES]; i > 0; i--)
                *next++ = top | *rest++;
        }
    }
    return true;
}

void ktour_tails_free(Tails *tails, Budget *budget)
{
    ktour_scratch_free(&tails->places, budget);
    ktour_scratch_free(&tails->lists, budget);
}
