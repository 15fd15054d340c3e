#include "sweep/sources.h"

static const Pattern ALL_ENDS = UINT64_C(0x5555555555555555);

/* Where a choice's source is in its diagram, for the degrees walked so far. */
typedef struct {
    NodeId node;
    uint32_t rank;
    uint32_t levels;
    uint32_t choice;
} SourceCursor;

/* A source of a pattern. They are chained, and the first few of an array only head the chains. */
typedef struct {
    uint32_t next; /* 0 at the end */
    uint32_t choice;
    uint32_t rank;
} Match;

typedef struct {
    const StageView *view;
    Walker *walker;
    uint32_t begin, end;
    SourceCursor cursors[1 + MAX_LEVELS][MAX_CHOICES];
} PatternWalk;

static Pattern one_edge_at(const Stage *stage, uint32_t level)
{
    return (Pattern)1 << 2 * (stage->width - 1U - level);
}

/* Links are added in the order of their levels. */
static Choice with_link(const Stage *stage, Choice choice, const Link *link)
{
    const Pattern edge = one_edge_at(stage, link->level);
    return (Choice){.levels = choice.levels | UINT32_C(1) << link->level,
                    .weight = choice.weight * link->weight,
                    .gain = choice.gain + edge,
                    .low = choice.high,
                    .high = {ALL_ENDS & -(edge << 2), edge << 1},
                    .links = choice.links | UINT32_C(1) << (link - stage->links),
                    .degree = (uint8_t)(choice.degree - 1),
                    .odd = choice.odd != link->odd};
}

static void offer(StageView *view, Choice choice)
{
    if (!(view->stage->required & ~choice.links))
        view->choices[view->choice_count++] = choice;
}

void ktour_list_choices(StageView *view)
{
    const Stage *stage = view->stage;
    const Link *const end = stage->links + stage->link_count;
    const Choice none = {.weight = 1, .degree = 2};
    view->choice_count = 0;
    if (stage->was_in_frontier)
        offer(view, none);
    for (const Link *link = stage->links; link < end; link++) {
        const Choice one = with_link(stage, none, link);
        if (stage->was_in_frontier)
            offer(view, one);
        for (const Link *other = stage->links; other < end; other++)
            if (other->level > link->level)
                offer(view, with_link(stage, one, other));
    }
}

static SourceCursor first_cursor(const StageView *view, uint32_t index)
{
    const Choice *choice = &view->choices[index];
    const Node *root = &view->from->nodes[view->from->root];
    if (!view->stage->was_in_frontier)
        return (SourceCursor){view->from->root, 0, choice->levels, index};
    return (SourceCursor){root->child[choice->degree], root->before[choice->degree], choice->levels,
                          index};
}

/* A level that the path filled up was an end before. */
static inline uint32_t place_of(Pattern pattern, EndMasks masks)
{
    return 2 * count_ends(pattern & masks.ends_before) + ((~pattern & masks.filled) == 0);
}

/* With none, nothing is spliced and nothing is barred. */
static inline uint32_t pairs_in(const StageView *view, Pattern pattern)
{
    return view->stage->allows_loops ? 0 : count_ends(pattern & ALL_ENDS) / 2;
}

/* False if the source has no ends, and so has closed its cycle, which can take no more edges. */
static inline bool find_splice(const StageView *view, const Choice *choice, Pattern pattern,
                               uint32_t pairs, Source *source)
{
    const uint32_t low = place_of(pattern, choice->low);
    const uint32_t high = place_of(pattern, choice->high) + 4 * is_end(low) - 2;
    const uint32_t pairs_before = pairs + is_end(low) + is_end(high) - 1;
    source->weight = choice->weight;
    source->spliced = (choice->levels != 0) & (pairs > 0); /* the last path may close on itself */
    source->splice = (Splice){(uint8_t)pairs_before, (uint8_t)low, (uint8_t)high};
    return pairs_before > 0 || !source->spliced || view->is_first;
}

static bool visit_pattern(const PatternWalk *walk, Pattern pattern, uint32_t rank,
                          uint32_t first_match)
{
    const StageView *view = walk->view;
    const Match *matches = walk->walker->matches.data;
    const size_t parities = view->parities;
    const uint32_t pairs = pairs_in(view, pattern);
    for (uint32_t parity = 0; parity < parities; parity++) {
        Source sources[MAX_CHOICES];
        uint32_t found = 0;
        for (uint32_t at = first_match; at; at = matches[at].next) {
            const Choice *choice = &view->choices[matches[at].choice];
            const Run *list =
                view->from_lists[matches[at].rank * parities + (parity ^ choice->odd)];
            sources[found].list = list;
            found += list && find_splice(view, choice, pattern, pairs, &sources[found]);
        }
        if (!ktour_gather(&walk->walker->gatherer, sources, found, pairs,
                          &view->to_lists[rank * parities + parity]))
            return false;
    }
    return !should_stop(view->control);
}

/* Chains each source under a cursor to the slot of the pattern that it leads to. Slot 0 takes
 * those that lead to none. Returns the first free match. */
static uint32_t match_sources(const PatternWalk *walk, SourceCursor cursor, uint32_t free)
{
    const StageView *view = walk->view;
    const uint16_t *slot_of_tail = walk->walker->slot_of_tail;
    Match *matches = walk->walker->matches.data;
    const Tail *tails = tails_of(view->from_tails, cursor.node);
    const size_t gain = view->choices[cursor.choice].gain % TAIL_VALUES;
    const uint32_t count = view->from->nodes[cursor.node].before[DEGREES];
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t slot = slot_of_tail[tails[i] + gain];
        matches[free] = (Match){matches[slot].next, cursor.choice, cursor.rank + i};
        matches[slot].next = free;
        free += slot != 0;
    }
    return free;
}

/* The patterns under a node where the tails begin. */
static bool visit_tails(const PatternWalk *walk, Pattern head, NodeId node, uint32_t rank,
                        const SourceCursor *cursors, uint32_t cursor_count)
{
    const StageView *view = walk->view;
    Walker *walker = walk->walker;
    const uint32_t past = rank + view->to->nodes[node].before[DEGREES];
    const uint32_t begin = MAX(rank, walk->begin);
    const uint32_t count = MIN(past, walk->end) - begin;
    const Tail *tails = tails_of(view->to_tails, node) + (begin - rank);
    if (!scratch_reserve(&walker->matches, (2 + count * (1 + cursor_count)) * sizeof(Match),
                         budget_of(&walker->gatherer)))
        return false;

    Match *heads = (Match *)walker->matches.data + 1;
    for (uint32_t i = 0; i < count; i++) {
        walker->slot_of_tail[tails[i]] = (uint16_t)(1 + i);
        heads[i].next = 0;
    }
    for (uint32_t i = 0, free = 1 + count; i < cursor_count; i++)
        free = match_sources(walk, cursors[i], free);
    bool going = true;
    for (uint32_t i = 0; i < count; i++) {
        walker->slot_of_tail[tails[i]] = 0;
        going = going && visit_pattern(walk, head | tails[i], begin + i, heads[i].next);
    }
    return going;
}

/* Moves the cursors past a level that has `degree`, and returns how many are left. */
static inline uint32_t follow(const StageView *view, uint32_t level, uint32_t degree,
                              const SourceCursor *cursors, uint32_t count,
                              SourceCursor *restrict next)
{
    const Node *nodes = view->from->nodes;
    uint32_t kept = 0;
    if (view->stage->entering >> level & 1)
        for (uint32_t i = 0; i < count; i++) {
            next[kept] = cursors[i];
            kept += (cursors[i].levels >> level & 1) == degree;
        }
    else
        for (uint32_t i = 0; i < count; i++) {
            SourceCursor cursor = cursors[i];
            const uint32_t before = (degree - (cursor.levels >> level & 1)) % (DEGREES + 1);
            cursor.rank += nodes[cursor.node].before[before];
            cursor.node = nodes[cursor.node].child[before];
            next[kept] = cursor;
            kept += cursor.node != EMPTY_SET;
        }
    return kept;
}

static bool descend(PatternWalk *walk, uint32_t level, Pattern head, NodeId at, uint32_t rank,
                    uint32_t count)
{
    const StageView *view = walk->view;
    if (level == head_levels(view->stage))
        return visit_tails(walk, head, at, rank, walk->cursors[level], count);
    const Node *node = &view->to->nodes[at];
    for (uint32_t degree = 0; degree < DEGREES; degree++) {
        if (node->child[degree] == EMPTY_SET || rank + node->before[degree] >= walk->end ||
            rank + node->before[degree + 1] <= walk->begin)
            continue;
        const uint32_t kept =
            follow(view, level, degree, walk->cursors[level], count, walk->cursors[level + 1]);
        if (!descend(walk, level + 1, head + degree * one_edge_at(view->stage, level),
                     node->child[degree], rank + node->before[degree], kept))
            return false;
    }
    return true;
}

bool ktour_walk_patterns(const StageView *view, uint32_t begin, uint32_t end, Walker *walker)
{
    PatternWalk walk;
    walk.view = view;
    walk.walker = walker;
    walk.begin = begin;
    walk.end = end;
    uint32_t count = 0;
    for (uint32_t i = 0; i < view->choice_count; i++) {
        walk.cursors[0][count] = first_cursor(view, i);
        count += walk.cursors[0][count].node != EMPTY_SET;
    }
    return descend(&walk, 0, 0, view->to->root, 0, count);
}

bool ktour_source_of(const StageView *view, uint32_t choice, Pattern pattern, uint32_t parity,
                     Source *source, Pattern *before)
{
    const Stage *stage = view->stage;
    const Choice *own = &view->choices[choice];
    SourceCursor cursor = first_cursor(view, choice);
    *before = own->degree;
    for (uint32_t level = 0; level < stage->width; level++) {
        const uint32_t degree = pattern >> 2 * (stage->width - 1U - level) & 3;
        SourceCursor next;
        if (follow(view, level, degree, &cursor, 1, &next) == 0)
            return false;
        cursor = next;
        if (!(stage->entering >> level & 1))
            *before = *before << 2 | (degree - (own->levels >> level & 1));
    }
    if (cursor.node == EMPTY_SET)
        return false;
    source->list = view->from_lists[(size_t)cursor.rank * view->parities + (parity ^ own->odd)];
    return source->list && find_splice(view, own, pattern, pairs_in(view, pattern), source);
}

/* A choice keeps the order of patterns, so later ones have no source before this one's, or before
 * the place where the search for it ends. */
static uint32_t least_source(const StageView *view, uint32_t rank, SourceCursor cursor)
{
    const Node *node = &view->to->nodes[view->to->root];
    for (uint32_t level = 0; level < view->stage->width; level++) {
        uint32_t degree = 0;
        while (rank >= node->before[degree + 1])
            degree++;
        rank -= node->before[degree];
        node = &view->to->nodes[node->child[degree]];
        SourceCursor next;
        if (follow(view, level, degree, &cursor, 1, &next) == 0)
            break;
        cursor = next;
    }
    return cursor.rank;
}

void ktour_spent_sources(const StageView *view, uint32_t rank, uint32_t degree, uint32_t *begin,
                         uint32_t *end)
{
    const Node *root = &view->from->nodes[view->from->root];
    const bool waited = view->stage->was_in_frontier;
    *begin = waited ? root->before[degree] : degree == 0 ? 0 : root->before[DEGREES];
    *end = root->before[waited ? degree + 1 : DEGREES];
    for (uint32_t i = 0; i < view->choice_count; i++)
        if (view->choices[i].degree == degree) {
            const uint32_t least = least_source(view, rank, first_cursor(view, i));
            *end = MIN(least, *end);
        }
}
