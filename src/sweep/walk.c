#include "sweep/walk.h"

/* Where a choice's source is in its diagram, for the degrees walked so far. */
typedef struct {
    NodeId node;
    uint32_t rank;
    uint32_t levels;
    uint32_t choice;
} Cursor;

typedef struct {
    const Passage *passage;
    Gatherer *gatherer;
    uint32_t begin, end;
    /* For the vertex and each level: twice the ends before it, plus 1 if a link filled it up. */
    uint8_t places[1 + MAX_LEVELS];
    Cursor cursors[1 + MAX_LEVELS][MAX_CHOICES];
} Walk;

static Choice choice_of_two(Link a, Link b)
{
    return (Choice){.levels = UINT32_C(1) << a.level | UINT32_C(1) << b.level,
                    .weight = (uint32_t)a.weight * b.weight,
                    .low = (uint8_t)(1 + (a.level < b.level ? a.level : b.level)),
                    .high = (uint8_t)(1 + (a.level < b.level ? b.level : a.level)),
                    .odd = a.odd != b.odd};
}

void ktour_list_choices(Passage *passage)
{
    const Stage *stage = passage->stage;
    Choice *next = passage->choices;
    if (stage->waited)
        *next++ = (Choice){.weight = 1, .degree = 2};
    for (const Link *link = stage->links; link < stage->links + stage->link_count; link++) {
        if (stage->waited)
            *next++ = (Choice){.levels = UINT32_C(1) << link->level,
                               .weight = link->weight,
                               .high = (uint8_t)(1 + link->level),
                               .degree = 1,
                               .odd = link->odd};
        for (const Link *other = stage->links; other < link; other++)
            if (other->level != link->level)
                *next++ = choice_of_two(*other, *link);
    }
    passage->choice_count = (uint32_t)(next - passage->choices);
}

static Cursor first_cursor(const Passage *passage, uint32_t index)
{
    const Choice *choice = &passage->choices[index];
    const Node *root = &passage->from->nodes[passage->from->root];
    if (!passage->stage->waited)
        return (Cursor){passage->from->root, 0, choice->levels, index};
    return (Cursor){root->child[choice->degree], root->before[choice->degree], choice->levels,
                    index};
}

/* False if the source has no ends, and so has closed its cycle, which can take no more edges. */
static inline bool find_splice(const Walk *walk, const Choice *choice, uint32_t pairs,
                               Source *source)
{
    source->weight = choice->weight;
    source->spliced = choice->levels != 0 && pairs > 0;
    if (!source->spliced)
        return true; /* the last path may be joined to itself */
    const uint32_t low = walk->places[choice->low];
    const uint32_t high = walk->places[choice->high] + (is_end(low) ? 2U : -2U);
    const uint32_t pairs_before = pairs + is_end(low) + is_end(high) - 1;
    source->splice = (Splice){(uint8_t)pairs_before, (uint8_t)low, (uint8_t)high};
    return pairs_before > 0 || walk->passage->is_first;
}

static bool visit_pattern(const Walk *walk, uint32_t rank, uint32_t pairs, const Cursor *cursors,
                          uint32_t count)
{
    const Passage *passage = walk->passage;
    const size_t parities = passage->parities;
    for (uint32_t parity = 0; parity < parities; parity++) {
        Source sources[MAX_CHOICES];
        uint32_t found = 0;
        for (const Cursor *cursor = cursors; cursor < cursors + count; cursor++) {
            const Choice *choice = &passage->choices[cursor->choice];
            const Run *list = passage->from_lists[cursor->rank * parities + (parity ^ choice->odd)];
            sources[found].list = list;
            found += list && find_splice(walk, choice, pairs, &sources[found]);
        }
        if (!ktour_gather(walk->gatherer, sources, found, pairs,
                          &passage->to_lists[rank * parities + parity]))
            return false;
    }
    return !should_stop(passage->control);
}

/* Moves the cursors past a level that has `degree`, and returns how many are left. */
static inline uint32_t follow(const Passage *passage, uint32_t level, uint32_t degree,
                              const Cursor *cursors, uint32_t count, Cursor *restrict next)
{
    const Node *nodes = passage->from->nodes;
    uint32_t kept = 0;
    if (passage->stage->entering >> level & 1)
        for (uint32_t i = 0; i < count; i++) {
            next[kept] = cursors[i];
            kept += (cursors[i].levels >> level & 1) == degree;
        }
    else
        for (uint32_t i = 0; i < count; i++) {
            Cursor cursor = cursors[i];
            const uint32_t before = (degree - (cursor.levels >> level & 1)) % (DEGREES + 1);
            cursor.rank += nodes[cursor.node].before[before];
            cursor.node = nodes[cursor.node].child[before];
            next[kept] = cursor;
            kept += cursor.node != EMPTY_SET;
        }
    return kept;
}

static bool descend(Walk *walk, uint32_t level, NodeId at, uint32_t rank, uint32_t ends,
                    uint32_t count)
{
    const Passage *passage = walk->passage;
    if (at == PAST_LEVELS)
        return visit_pattern(walk, rank, ends / 2, walk->cursors[level], count);
    const Node *node = &passage->to->nodes[at];
    for (uint32_t degree = 0; degree < DEGREES; degree++) {
        if (node->child[degree] == EMPTY_SET || rank + node->before[degree] >= walk->end ||
            rank + node->before[degree + 1] <= walk->begin)
            continue;
        walk->places[1 + level] = (uint8_t)(2 * ends + (degree == 2));
        const uint32_t kept =
            follow(passage, level, degree, walk->cursors[level], count, walk->cursors[level + 1]);
        if (!descend(walk, level + 1, node->child[degree], rank + node->before[degree],
                     ends + (degree == 1), kept))
            return false;
    }
    return true;
}

bool ktour_walk_patterns(const Passage *passage, uint32_t begin, uint32_t end, Gatherer *gatherer)
{
    Walk walk;
    walk.passage = passage;
    walk.gatherer = gatherer;
    walk.begin = begin;
    walk.end = end;
    walk.places[0] = 1;
    uint32_t count = 0;
    for (uint32_t i = 0; i < passage->choice_count; i++) {
        walk.cursors[0][count] = first_cursor(passage, i);
        count += walk.cursors[0][count].node != EMPTY_SET;
    }
    return descend(&walk, 0, passage->to->root, 0, 0, count);
}

/* A choice keeps the order of patterns, so later ones have no source before this one's, or before
 * the place where the search for it ends. */
static uint32_t least_source(const Passage *passage, uint32_t rank, Cursor cursor)
{
    const Node *node = &passage->to->nodes[passage->to->root];
    for (uint32_t level = 0; level < passage->stage->width; level++) {
        uint32_t degree = 0;
        while (rank >= node->before[degree + 1])
            degree++;
        rank -= node->before[degree];
        node = &passage->to->nodes[node->child[degree]];
        Cursor next;
        if (follow(passage, level, degree, &cursor, 1, &next) == 0)
            break;
        cursor = next;
    }
    return cursor.rank;
}

void ktour_spent_sources(const Passage *passage, uint32_t rank, uint32_t degree, uint32_t *begin,
                         uint32_t *end)
{
    const Node *root = &passage->from->nodes[passage->from->root];
    const bool waited = passage->stage->waited;
    *begin = waited ? root->before[degree] : degree == 0 ? 0 : root->before[DEGREES];
    *end = root->before[waited ? degree + 1 : DEGREES];
    for (uint32_t i = 0; i < passage->choice_count; i++)
        if (passage->choices[i].degree == degree) {
            const uint32_t least = least_source(passage, rank, first_cursor(passage, i));
            *end = least < *end ? least : *end;
        }
}
