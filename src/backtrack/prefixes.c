#include "backtrack/prefixes.h"

#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "base/random.h"

enum {
    /* Only every so many prefixes are stored; the others are found by walking on from those. */
    MARK_SPACING = 32,
    /* Deep prefixes may be few but long in the finding: that is as bad as too many. */
    MOST_STEPS_EACH = 8,
    SPARE_STEPS = 1 << 22
};

static uint32_t freedom_for(uint32_t ways)
{
    static const uint32_t usual[] = {0, 0, 0, 3, 9, 14, 18, 22, 25};
    return ways < LENGTH_OF(usual) ? usual[ways] : 9 + 2 * MIN(ways, 64);
}

/* Stands on one prefix of a root after another. All but `opening` is indexed by path length. */
typedef struct {
    const Bitboards *graph;
    Opening opening;
    uint32_t base, goal, floor;
    uint32_t freedom[MAX_VERTICES + 1];
    uint64_t steps_left;
    Bits unvisited[MAX_VERTICES + 1], untried[MAX_VERTICES + 1], stranded[MAX_VERTICES + 1];
} PrefixCursor;

/* Of a set with few members, on any CPU. */
static uint32_t few_in(Bits bits)
{
    uint32_t size = 0;
    for (int i = 0; i < WORDS; i++)
        for (uint64_t word = WORD(bits, i); word; word &= word - 1)
            size++;
    return size;
}

/* Whether the path is viable, given that only the `suspects` have changed: each has lost a way or,
 * at a root, is new. */
static bool is_viable(PrefixCursor *cursor, Bits suspects, Bits stranded)
{
    const uint32_t length = cursor->opening.length;
    const Bits unvisited = cursor->unvisited[length];
    const Bits ways = unvisited | bit(cursor->opening.path[length - 1]);
    for (suspects &= unvisited; any(suspects);) {
        const Vertex vertex = pop_lowest(&suspects);
        const uint32_t its_ways = few_in(cursor->graph->neighbours[vertex] & ways);
        if (its_ways == 0)
            return false;
        if (its_ways == 1)
            stranded |= bit(vertex);
        cursor->freedom[length] += freedom_for(its_ways);
        cursor->freedom[length] -= length > cursor->base ? freedom_for(its_ways + 1) : 0;
    }
    stranded &= unvisited;
    cursor->stranded[length] = stranded;
    cursor->untried[length] =
        cursor->graph->neighbours[cursor->opening.path[length - 1]] & unvisited;
    return !several(stranded) && !any(stranded & ~cursor->opening.ends);
}

static bool is_prefix(const PrefixCursor *cursor)
{
    return cursor->opening.length == cursor->goal ||
           cursor->freedom[cursor->opening.length] < cursor->floor;
}

static bool start_at(PrefixCursor *cursor, const Prefixes *prefixes, uint32_t root)
{
    const Bitboards *graph = cursor->graph = &prefixes->forest->graph;
    cursor->opening = prefixes->forest->roots[root].opening;
    const uint32_t base = cursor->base = cursor->opening.length;
    cursor->goal =
        prefixes->reach.depth < graph->size - base ? base + prefixes->reach.depth : graph->size;
    cursor->floor = prefixes->reach.floor;
    cursor->freedom[base] = 0;
    cursor->unvisited[base] = graph->all;
    for (uint32_t i = 0; i < base; i++)
        cursor->unvisited[base] ^= bit(cursor->opening.path[i]);
    return is_viable(cursor, graph->all, NO_BITS);
}

/* Makes the lowest untried move, and takes it back unless the path stays viable. */
static void try_move(PrefixCursor *cursor)
{
    const uint32_t length = cursor->opening.length++;
    const Vertex from = cursor->opening.path[length - 1];
    const Vertex to = pop_lowest(&cursor->untried[length]);
    cursor->opening.path[length] = (uint8_t)to;
    cursor->unvisited[length + 1] = cursor->unvisited[length] ^ bit(to);
    const uint32_t had_ways = 1 + few_in(cursor->graph->neighbours[to] & cursor->unvisited[length]);
    cursor->freedom[length + 1] = cursor->freedom[length] - freedom_for(had_ways);
    if (!is_viable(cursor, cursor->graph->neighbours[from], cursor->stranded[length]))
        cursor->opening.length--;
}

/* Walks on to the first prefix from here; false if there is none, or the steps run out. */
static bool descend(PrefixCursor *cursor)
{
    while (!is_prefix(cursor)) {
        if (cursor->steps_left == 0)
            return false;
        cursor->steps_left--;
        if (any(cursor->untried[cursor->opening.length]))
            try_move(cursor);
        else if (cursor->opening.length-- == cursor->base)
            return false;
    }
    return true;
}

static bool step_on(PrefixCursor *cursor)
{
    return cursor->opening.length-- > cursor->base && descend(cursor);
}

static ktour_status mark(Prefixes *prefixes, const PrefixCursor *cursor, Error *error)
{
    const uint64_t index = prefixes->count / MARK_SPACING;
    RESERVE(prefixes->marks, prefixes->capacity, (index + 1) * prefixes->reach.depth, error);
    memcpy(prefixes->marks + index * prefixes->reach.depth, cursor->opening.path + cursor->base,
           cursor->opening.length - cursor->base);
    return KTOUR_OK;
}

/* Knuth's estimate of the steps that listing them all would take, to spare the wait for a refusal.
 */
static bool are_countless(const Prefixes *prefixes, uint64_t most)
{
    const Forest *forest = prefixes->forest;
    const uint32_t probes = forest->count && prefixes->reach.depth > 4 ? 2000 : 0;
    Random random = {1};
    PrefixCursor cursor;
    double steps = 0;
    for (uint32_t probe = 0; probe < probes; probe++) {
        double like_it = (double)forest->count / probes;
        bool viable = start_at(&cursor, prefixes, probe % forest->count);
        for (uint32_t length = cursor.base; viable && length < cursor.goal; length++) {
            const uint32_t moves = size_of(cursor.untried[length]);
            like_it *= moves;
            steps += like_it;
            for (uint32_t skip = random_below(&random, moves); skip > 0; skip--)
                pop_lowest(&cursor.untried[length]);
            if (moves > 0)
                try_move(&cursor);
            viable = cursor.opening.length > length;
        }
    }
    return steps > (double)most * MOST_STEPS_EACH;
}

static ktour_status refuse(Reach reach, uint64_t most, Error *error)
{
    return FAIL(error, KTOUR_BAD_INPUT,
                "a split depth of %u is too deep: a count has at most %llu prefixes", reach.depth,
                (unsigned long long)most);
}

ktour_status ktour_prefixes_init(Prefixes *prefixes, const Forest *forest, Reach reach,
                                 uint64_t most, const Control *control, Error *error)
{
    *prefixes = (Prefixes){.forest = forest, .reach = reach};
    if (reach.floor == 0 && are_countless(prefixes, most))
        return refuse(reach, most, error);
    prefixes->first_of_root = calloc(forest->count + 1, sizeof *prefixes->first_of_root);
    if (!prefixes->first_of_root)
        return OUT_OF_MEMORY(error);
    PrefixCursor cursor;
    cursor.steps_left = most * MOST_STEPS_EACH + SPARE_STEPS;
    for (uint32_t root = 0; root < forest->count; root++) {
        for (bool found = start_at(&cursor, prefixes, root) && descend(&cursor); found;
             found = step_on(&cursor)) {
            if (prefixes->count % MARK_SPACING == 0)
                TRY(mark(prefixes, &cursor, error));
            TRY(heed_stop(control, error));
            if (++prefixes->count > most)
                return refuse(reach, most, error);
        }
        prefixes->first_of_root[root + 1] = prefixes->count;
    }
    return cursor.steps_left ? KTOUR_OK : refuse(reach, most, error);
}

void ktour_prefixes_free(Prefixes *prefixes)
{
    free(prefixes->first_of_root);
    free(prefixes->marks);
}

uint32_t ktour_freedom_of(const Forest *forest)
{
    uint32_t most = 0;
    PrefixCursor cursor;
    for (uint32_t root = 0; root < forest->count; root++)
        if (start_at(&cursor, &(Prefixes){.forest = forest}, root) &&
            cursor.freedom[cursor.base] > most)
            most = cursor.freedom[cursor.base];
    return most;
}

uint32_t ktour_root_of_prefix(const Prefixes *prefixes, uint64_t number)
{
    uint32_t root = 0;
    while (prefixes->first_of_root[root + 1] <= number)
        root++;
    return root;
}

Opening ktour_prefix(const Prefixes *prefixes, uint64_t number)
{
    const uint32_t root = ktour_root_of_prefix(prefixes, number);
    PrefixCursor cursor;
    cursor.steps_left = UINT64_MAX;
    start_at(&cursor, prefixes, root);
    uint64_t at = number - number % MARK_SPACING;
    if (at >= prefixes->first_of_root[root]) {
        const uint8_t *moves = prefixes->marks + at / MARK_SPACING * prefixes->reach.depth;
        for (uint32_t length = cursor.base; !is_prefix(&cursor); length++) {
            while (lowest(cursor.untried[length]) != moves[length - cursor.base])
                pop_lowest(&cursor.untried[length]);
            try_move(&cursor);
        }
    } else {
        at = prefixes->first_of_root[root];
        descend(&cursor);
    }
    for (; at < number; at++)
        step_on(&cursor);
    return cursor.opening;
}
