/* ktour-referee recounts units of a count in halves, as docs/ledger.md defines them. It shares no
 * code with ktour. docs/referee.md has the method. */
#include <gmp.h>
#include <jansson.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <time.h>

/* clang-format off */
enum { VERTICES = 256, MAX_WIDTH = 24, MAX_STEPS = 4096, SLOTS = 32 }; /* limits */
enum { FEW = 8, AHEAD = 16 };        /* states to join one by one, and to fetch early */
enum { BAD_INPUT = 2, FAILURE = 4 }; /* exit statuses */
enum { NONE, FIRST, SECOND, BOTH };  /* the half of an edge or a vertex */
enum { FREE = 3, FULL = SLOTS };     /* a degree that is not pinned; a mate, as State says */
enum { UNIT, SAMPLE, SEED, MEMORY, OPTIONS };
/* clang-format on */

#define SAY(...) (fprintf(stderr, "ktour-referee: " __VA_ARGS__), fputc('\n', stderr))
#define NEED(condition, ...) ((condition) ? (void)0 : (SAY(__VA_ARGS__), exit(BAD_INPUT)))
#define MUST(condition, ...) ((condition) ? (void)0 : (SAY(__VA_ARGS__), exit(FAILURE)))

/* The choices of edges so far that leave the same paths. Each vertex in use has a slot. Its mate is
 * that slot itself with no edge, the other end of its path with one edge, and FULL with two. */
typedef struct {
    uint8_t mate[SLOTS];
    uint64_t ways;
} State;

typedef struct {
    State *at; /* at the top of its half's stack, so it can grow to `room` states */
    size_t size, room;
} Layer;

/* An edge, and for each end its slot, its later edges in that half, and the degree due there. With
 * the half BOTH it is no edge, but the point where a free square of the separator is complete. */
typedef struct {
    int32_t half, end[2], slot[2], left[2], due[2];
} Step;

typedef struct {
    int32_t symmetry, size, compare[MAX_WIDTH][4];
} Rule;

/* The term in hand. The vertex `hub` is joined to the ends of an open tour, which makes that a
 * cycle. It follows the separator's `width` squares, whose places are their slots. */
static int32_t rows, cols, hub, start, width, separator[MAX_WIDTH + 1], place[VERTICES];
static int32_t top, bottom, leftmost, rightmost, order[VERTICES], order_size, step_count;
static uint8_t side[VERTICES], edge[VERTICES][VERTICES];
static uint8_t pin[MAX_WIDTH + 1]; /* the degrees in the first half, by place */
static Rule swap, keep;
static Step steps[MAX_STEPS];
static Layer stacks[2];
static uint64_t *buckets;
static mpz_t total, pairs, scratch;

/* ---- The count ---- */

static int32_t degree(const State *state, int32_t slot)
{
    return (state->mate[slot] != slot) + (state->mate[slot] == FULL);
}

/* Adds an edge, unless that gives a degree of 3 or a cycle. Each half has a square of its own, so
 * a cycle within one is no tour; and the join never adds a tour's last edge. */
static bool add_edge(State *state, int32_t u, int32_t v)
{
    const uint8_t a = state->mate[u], b = state->mate[v];
    if (a == FULL || b == FULL || a == v)
        return false;
    state->mate[u] = state->mate[v] = FULL;
    state->mate[a] = b, state->mate[b] = a;
    return true;
}

static uint64_t hash(const State *state)
{
    uint64_t word[SLOTS / 8], sum = 0;
    memcpy(word, state->mate, SLOTS);
    for (int32_t i = 0; i < SLOTS / 8; i++)
        sum = (sum ^ sum >> 29 ^ word[i]) * 0x9e3779b97f4a7c15;
    return sum >> 32 | 1;
}

/* Adds up equal states, and drops those with no ways. A bucket has a state's hash and index. */
static void merge(Layer *layer)
{
    State *const at = layer->at;
    const size_t size = layer->size, range = 2 * size;
    memset(buckets, 0, range * sizeof *buckets);
    layer->size = 0;
    for (size_t i = 0; i < size; i++) {
        if (i + AHEAD < size)
            __builtin_prefetch(&buckets[hash(&at[i + AHEAD]) * range >> 32]);
        if (!at[i].ways)
            continue;
        const uint64_t own = hash(&at[i]);
        uint64_t *b = &buckets[own * range >> 32];
        while (*b && (*b >> 32 != own || memcmp(at[(uint32_t)*b].mate, at[i].mate, SLOTS) != 0))
            b = b + 1 < buckets + range ? b + 1 : buckets;
        if (*b)
            NEED((at[(uint32_t)*b].ways += at[i].ways) >= at[i].ways, "a half passes 2^64 ways");
        else
            *b = own << 32 | layer->size, at[layer->size++] = at[i];
    }
}

/* Can both ends still get the degrees due? An inner square that is done empties its slot. */
static bool settle(State *state, const Step *step)
{
    for (int32_t e = 0; e < 2; e++) {
        const int32_t lacking = step->due[e] - degree(state, step->slot[e]);
        if (step->due[e] != FREE && (lacking < 0 || lacking > step->left[e]))
            return false;
        if (!step->left[e] && side[step->end[e]] != BOTH)
            state->mate[step->slot[e]] = (uint8_t)step->slot[e];
    }
    return true;
}

/* Each state goes on with the edge and without. This, join and sweep fail for lack of memory. */
static bool sweep_edge(Layer *layer, const Step *step)
{
    const bool required = step->end[0] == start && step->end[1] == hub;
    for (State *s = layer->at, *end = s + layer->size; s < end && layer->size < layer->room; s++) {
        State *with = memcpy(&layer->at[layer->size], s, sizeof *s);
        layer->size += add_edge(with, step->slot[0], step->slot[1]) && settle(with, step);
        if (required || !settle(s, step))
            s->ways = 0;
    }
    return layer->size < layer->room && (merge(layer), true);
}

static Layer above(Layer layer)
{
    return (Layer){layer.at + layer.size, 0, layer.room - layer.size};
}

/* Adds up the pairs of states, one of each layer, whose paths make one cycle through the slots in
 * `ends`. A few are tried one by one. Else: a path from u to v in `a` acts on `b` as an edge, and
 * adding that leaves the same problem with two ends less, and makes states of `b` equal. */
static bool join(Layer a, Layer b, uint32_t ends)
{
    if (a.size < b.size)
        return join(b, a, ends);
    const int32_t u = __builtin_ctz(ends | 1U << width), all = __builtin_popcount(ends);
    for (const State *y = b.at; b.size <= FEW && y < b.at + b.size; y++)
        for (const State *x = a.at; x < a.at + a.size; x++) {
            int32_t length = 2;
            for (int32_t v = y->mate[x->mate[u]]; v != u; v = y->mate[x->mate[v]])
                length += 2;
            if (length == all)
                mpz_set_ui(scratch, x->ways), mpz_addmul_ui(pairs, scratch, y->ways);
        }
    for (int32_t v = u + 1; b.size > FEW && v <= width; v++) {
        Layer some = above(a), rest = above(b);
        if (some.room < a.size || rest.room < b.size)
            return false;
        for (size_t i = 0; ends >> v & 1 && i < a.size; i++)
            if (a.at[i].mate[u] == v)
                some.at[some.size++] = a.at[i];
        for (size_t i = 0; some.size && i < b.size; i++)
            rest.size += add_edge(memcpy(&rest.at[rest.size], &b.at[i], sizeof(State)), u, v);
        merge(&rest);
        if (!join(some, rest, ends & ~(1U << u | 1U << v)))
            return false;
    }
    return true;
}

/* While free degrees leave a rule's factor open it is given as 1, so that 0 is always final. */
static uint32_t factor(const Rule *rule)
{
    for (int32_t n = 0; n < rule->size; n++) {
        int32_t value[2];
        for (int32_t e = 0; e < 2; e++) {
            const int32_t i = pin[rule->compare[n][2 * e]], j = pin[rule->compare[n][2 * e + 1]];
            if (i == FREE || j == FREE)
                return 1;
            const int32_t sorted_pair = i < 2 - j ? 3 * i + (2 - j) : 3 * (2 - j) + i;
            value[e] = rule == &swap ? (e ? 2 - j : i) : swap.symmetry ? sorted_pair : i;
        }
        if (value[0] != value[1])
            return value[0] < value[1] ? 2 : 0;
    }
    return 1;
}

/* The layer that results has no room left if it lacks any state. */
static Layer with_degree(Layer from, int32_t slot, int32_t wanted)
{
    Layer to = above(from);
    for (size_t i = 0; i < from.size && to.size < to.room; i++)
        if (degree(&from.at[i], slot) == wanted)
            to.at[to.size++] = from.at[i];
    return to;
}

/* Adds the weights of the cycles that go on from these layers at step t. A square's degrees in the
 * halves add up to 2, so its three cases never meet again, and are followed one after another. */
static bool sweep(Layer first, Layer second, int32_t t)
{
    const uint32_t weight = factor(&swap) * factor(&keep);
    bool fits = first.size < first.room && second.size < second.room;
    if (!fits || !weight || !first.size || !second.size)
        return fits;
    if (t == step_count) {
        uint32_t ends = 0;
        for (int32_t slot = 0; slot <= width; slot++)
            ends |= (uint32_t)(pin[slot] == 1) << slot;
        mpz_set_ui(pairs, 0);
        return join(first, second, ends) && (mpz_addmul_ui(total, pairs, weight), true);
    }
    if (steps[t].half != BOTH)
        return sweep_edge(steps[t].half == FIRST ? &first : &second, &steps[t]) &&
               sweep(first, second, t + 1);
    const int32_t slot = place[steps[t].end[0]];
    for (int32_t i = 1; fits && i <= 3; i++) { /* 1 has the most states, so it fails soonest */
        const uint8_t d = pin[slot] = (uint8_t)(i % 3);
        fits = sweep(with_degree(first, slot, d), with_degree(second, slot, 2 - d), t + 1);
    }
    pin[slot] = FREE;
    return fits;
}

static int32_t due(int32_t v, int32_t half)
{
    if (side[v] != BOTH)
        return side[v] == half ? 2 : 0;
    return half == FIRST || pin[place[v]] == FREE ? pin[place[v]] : 2 - pin[place[v]];
}

/* From the last step back, each inner square takes a slot whose owner's steps all come later.
 * Fails if a vertex has fewer edges than are due. */
static bool assign_slots(int32_t half)
{
    int32_t slot[VERTICES], first[VERTICES], left[VERTICES] = {0}, owned_from[SLOTS];
    for (int32_t v = 0; v <= hub; v++)
        first[v] = step_count, slot[v] = side[v] == BOTH ? place[v] : -1;
    for (int32_t t = step_count; t--;)
        if (steps[t].half & half)
            first[steps[t].end[0]] = first[steps[t].end[1]] = t;
    for (int32_t s = 0; s < SLOTS; s++)
        owned_from[s] = s <= width ? first[separator[s]] : step_count;
    for (int32_t t = step_count; t--;)
        for (int32_t e = 0; e < 2 && steps[t].half == half; e++) {
            const int32_t v = steps[t].end[e];
            for (int32_t s = 0; slot[v] < 0 && s < SLOTS; s++)
                if (owned_from[s] > t)
                    owned_from[s] = first[v], slot[v] = s;
            NEED(slot[v] >= 0, "a half has over %d squares in its frontier", SLOTS);
            steps[t].slot[e] = slot[v], steps[t].left[e] = left[v]++;
            steps[t].due[e] = due(v, half);
        }
    for (int32_t v = 0; v <= hub; v++)
        if (due(v, half) != FREE && left[v] < due(v, half))
            return false;
    return true;
}

/* Each vertex in turn has its edges to later ones, but for those that a pin rules out. */
static bool list_steps(void)
{
    step_count = 0;
    for (const int32_t *u = order; u < order + order_size; u++) {
        NEED(step_count + order_size < MAX_STEPS, "the board has too many moves");
        for (const int32_t *v = u + 1; v < order + order_size; v++)
            if (edge[*u][*v] && due(*u, edge[*u][*v]) && due(*v, edge[*u][*v]))
                steps[step_count++] = (Step){.half = edge[*u][*v], .end = {*u, *v}};
            else if (*u == start && *v == hub) /* every tour needs that edge */
                return false;
        if (due(*u, FIRST) == FREE)
            steps[step_count++] = (Step){.half = BOTH, .end = {*u, *u}};
    }
    return assign_slots(FIRST) && assign_slots(SECOND);
}

/* Adds the weights of the cycles with the pins. If they do not fit, begins again with one more. */
static void count(void)
{
    mpz_t before;
    mpz_init_set(before, total);
    stacks[0].at->ways = stacks[1].at->ways = 1;
    for (int32_t slot = 0; slot < SLOTS; slot++)
        stacks[0].at->mate[slot] = stacks[1].at->mate[slot] = (uint8_t)slot;
    if (list_steps() && !sweep(stacks[0], stacks[1], 0)) {
        mpz_set(total, before);
        uint8_t *next = memchr(pin, FREE, (size_t)width);
        NEED(next, "the unit needs more --memory, even with the whole separator pinned");
        for (*next = 0; *next < FREE; ++*next)
            count();
    }
    mpz_clear(before);
}

/* Sets `total` for the degrees of a unit, followed by those of a part. */
static void count_degrees(const char *unit, const char *part)
{
    const size_t n = strspn(unit, "012"), all = n + strspn(part, "012.");
    NEED(!unit[n] && !part[all - n] && all <= (size_t)width, "bad degrees '%s%s'", unit, part);
    for (size_t i = 0; i < sizeof pin; i++) {
        const int32_t sign = i < n ? unit[i] : i < all ? part[i - n] : '.';
        pin[i] = (uint8_t)(sign == '.' ? FREE : sign - '0');
    }
    mpz_set_ui(total, 0);
    count();
    if (side[hub] && start < 0) /* a cycle through the hub is a tour in each direction */
        mpz_mul_ui(total, total, 2);
}

/* ---- The board, and the plan's claims ---- */

static json_t *get(const json_t *object, const char *key)
{
    return json_is_null(json_object_get(object, key)) ? NULL : json_object_get(object, key);
}

static const char *text(const json_t *value)
{
    return json_is_string(value) ? json_string_value(value) : "";
}

static int32_t below(const json_t *value, int32_t limit)
{
    const json_int_t n = json_is_integer(value) ? json_integer_value(value) : -1;
    NEED(n >= 0 && n < limit, "the ledger lacks a number from 0 to %d where one is due", limit - 1);
    return (int32_t)n;
}

static int32_t read_list(int32_t *list, size_t room, const json_t *array, int32_t limit)
{
    NEED(json_array_size(array) <= room, "the ledger has a list of over %zu numbers", room);
    for (size_t i = 0; i < json_array_size(array); i++)
        list[i] = below(json_array_get(array, i), limit);
    return (int32_t)json_array_size(array);
}

static bool is_leap(int32_t from, int32_t to, int32_t length, int32_t wrap)
{
    return wrap ? (to - from + length) % wrap == 0 || (to - from - length) % wrap == 0
                : abs(to - from) == length;
}

/* Any further field of the problem, a prefix or an end would change the tours, and is refused. */
static void make_board(json_t *problem)
{
    json_t *r, *c, *leaper, *removed, *unused;
    const char *wrap = "none";
    const int32_t refused =
        json_unpack(problem, "{so so so s?s so so s[!] sn so so s?o !}", "rows", &r, "cols", &c,
                    "leaper", &leaper, "wrap", &wrap, "holes", &removed, "kind", &unused, "prefix",
                    "end", "by_start", &unused, "classes", &unused, "by_symmetry", &unused);
    NEED(!refused, "graphs, fixed squares or moves, clues and symmetric tours are not handled");
    rows = below(r, INT16_MAX), cols = below(c, INT16_MAX), hub = rows * cols;
    NEED(hub < VERTICES, "the board has over %d squares", VERTICES - 1);
    const int32_t wrap_rows = strcmp(wrap, "rows") == 0 || strcmp(wrap, "both") == 0 ? rows : 0;
    const int32_t wrap_cols = strcmp(wrap, "cols") == 0 || strcmp(wrap, "both") == 0 ? cols : 0;
    int32_t holes[VERTICES], leap[2] = {0};
    memset(edge, NONE, sizeof edge), memset(side, SECOND, sizeof side), side[hub] = NONE;
    for (int32_t n = read_list(holes, VERTICES, removed, hub); n--;)
        side[holes[n]] = NONE;
    top = rows, leftmost = cols, bottom = rightmost = 0;
    for (int32_t v = 0; v < hub; v++)
        if (side[v]) {
            top = MIN(top, v / cols), leftmost = MIN(leftmost, v % cols);
            bottom = MAX(bottom, v / cols), rightmost = MAX(rightmost, v % cols);
        }
    for (size_t i = 0; i < json_array_size(leaper); i++) {
        const json_t *one = json_array_get(leaper, i);
        read_list(leap, 2, json_is_array(one) ? one : leaper, INT32_MAX / 2);
        for (int32_t u = 0; u < hub; u++)
            for (int32_t v = 0; v < hub; v++)
                for (int32_t k = 0; k < 2 && u != v && side[u] && side[v]; k++)
                    if (is_leap(u / cols, v / cols, leap[k], wrap_rows) &&
                        is_leap(u % cols, v % cols, leap[1 - k], wrap_cols))
                        edge[u][v] = SECOND;
    }
}

/* Colour the squares 1 and -1. If every move changes colour, the colours of a tour's ends add up
 * to twice the sum of all. Only the squares that this allows are joined to the hub. */
static void add_hub(void)
{
    int32_t colour[VERTICES] = {0}, sum = 0;
    bool alternates = true;
    for (int32_t u = 0; u < hub; u++) {
        sum += colour[u] = !side[u] ? 0 : (u / cols + u % cols) % 2 ? -1 : 1;
        for (int32_t v = 0; v < u; v++)
            alternates &= !edge[u][v] || colour[u] != colour[v];
    }
    for (int32_t v = 0; v < hub; v++) {
        const int32_t other = 2 * sum - colour[v];
        const bool allowed = start < 0 ? abs(other) == 1 : v == start || other == colour[start];
        edge[v][hub] = edge[hub][v] = side[v] && (allowed || !alternates) ? SECOND : NONE;
    }
    side[hub] = BOTH;
}

static void divide_board(const json_t *plan)
{
    int32_t half[VERTICES];
    const int32_t size = read_list(half, VERTICES, get(plan, "first_half"), hub);
    width = read_list(separator, MAX_WIDTH, get(plan, "separator"), hub);
    separator[width] = hub, place[hub] = width;
    for (int32_t i = 0; i < width + size; i++) {
        const int32_t v = i < width ? separator[i] : half[i - width];
        NEED(side[v] == SECOND, "square %d is a hole, or is in the plan twice", v);
        side[v] = i < width ? BOTH : FIRST, place[v] = i;
    }
    NEED(size && memchr(side, SECOND, (size_t)hub), "a half has no square");
    for (const int32_t *u = half; u < half + size; u++)
        for (int32_t v = 0; v <= hub; v++) {
            NEED(!edge[*u][v] || side[v] != SECOND, "the move %d-%d skips the separator", *u, v);
            edge[*u][v] = edge[v][*u] = edge[*u][v] ? FIRST : NONE;
        }
    const json_t *pair;
    for (size_t i = 0; (pair = json_array_get(get(plan, "first_edges"), i)); i++) {
        const json_t *from = json_array_get(pair, 0), *to = json_array_get(pair, 1);
        const int32_t u = below(from, hub), v = strcmp(text(to), "hub") == 0 ? hub : below(to, hub);
        const bool within = side[u] == BOTH && side[v] == BOTH && (edge[u][v] || v == hub);
        NEED(within, "%d-%d is no move within the separator", u, v);
        edge[u][v] = edge[v][u] = edge[u][v] ? FIRST : NONE;
    }
}

/* The order affects only time and memory, provided that it has each square once. */
static void read_order(const json_t *json)
{
    int32_t times[VERTICES] = {0};
    order_size = read_list(order, VERTICES - 1, json, hub);
    for (int32_t i = 0; i < order_size; i++)
        times[order[i]]++;
    for (int32_t v = 0; v < hub; v++)
        NEED(times[v] == (side[v] != NONE), "the order has square %d %d times", v, times[v]);
    order[order_size++] = hub;
}

/* A symmetry acts on the smallest rectangle that holds the squares. */
static int32_t image(const Rule *rule, int32_t v)
{
    if (v == hub || !side[v])
        return v;
    const int32_t s = rule->symmetry, row = v / cols - top, col = v % cols - leftmost;
    const int32_t r = s & 1 ? col : row, c = s & 1 ? row : col;
    return (s & 2 ? bottom - r : top + r) * cols + (s & 4 ? rightmost - c : leftmost + c);
}

/* Does the rule's symmetry exchange places i and j, and take each of their edges to the other half
 * (swap) or its own (keep)? Then a tour's image has 2 - d[j], or d[j], at i, and likewise at j. */
static bool exchanges(const Rule *rule, int32_t i, int32_t j)
{
    const int32_t a = separator[i], b = separator[j], flip = rule == &swap ? BOTH : NONE;
    bool valid = image(rule, a) == b && image(rule, b) == a;
    for (int32_t v = 0; v <= hub; v++)
        valid = valid && (!edge[a][v] || edge[b][image(rule, v)] == (edge[a][v] ^ flip)) &&
                (!edge[b][v] || edge[a][image(rule, v)] == (edge[b][v] ^ flip));
    return valid;
}

/* If a symmetry exchanges the two values of each comparison, the factors of a tour and its image
 * add up to 2, and so all factors to the number of tours. For the product of both rules to do so,
 * the swap must also leave each value of `keep` alone, by exchanging the places of its pair. */
static void read_rule(Rule *rule, const json_t *json)
{
    *rule = (Rule){.symmetry = below(get(json, "symmetry"), 8)};
    bool valid = rule->symmetry % 2 == 0 || bottom - top == rightmost - leftmost;
    valid = valid && (start < 0 || image(rule, start) == start);
    for (int32_t u = 0; u <= hub; u++)
        for (int32_t v = 0; v <= hub; v++)
            valid = valid && !edge[u][v] == !edge[image(rule, u)][image(rule, v)];
    NEED(valid, "%d is no symmetry of the problem", rule->symmetry);
    for (const json_t *one; (one = json_array_get(get(json, "compare"), (size_t)rule->size));) {
        NEED(rule->size < MAX_WIDTH, "a rule has too many comparisons");
        int32_t *c = rule->compare[rule->size++];
        valid = read_list(c, 4, one, width) == (rule == &swap ? 2 : 4);
        if (rule == &swap)
            c[2] = c[0], c[3] = c[1];
        else
            valid = valid && exchanges(&keep, c[0], c[2]) && exchanges(&keep, c[1], c[3]);
        if (rule == &swap || swap.symmetry)
            valid = valid && exchanges(&swap, c[0], c[1]) && exchanges(&swap, c[2], c[3]);
        NEED(valid, "symmetry %d does not justify its comparison %d", rule->symmetry, rule->size);
    }
}

/* No two units may overlap, and degrees that have no unit must count 0. */
static void check_units(const json_t *units, const char *prefix)
{
    const size_t length = strlen(prefix);
    size_t equal = 0, within = 0;
    for (size_t i = 0; i < json_array_size(units); i++)
        if (strncmp(text(json_array_get(units, i)), prefix, length) == 0)
            within++, equal += !text(json_array_get(units, i))[length];
    NEED(equal ? within == 1 : !within || length < (size_t)width, "units overlap at '%s'", prefix);
    if (!within)
        count_degrees(prefix, "");
    NEED(within || mpz_sgn(total) == 0, "no unit has the tours with the degrees '%s'", prefix);
    char longer[MAX_WIDTH + 1] = "";
    memcpy(longer, prefix, length + 1);
    for (char digit = '0'; within && !equal && digit <= '2'; digit++)
        longer[length] = digit, check_units(units, longer);
}

/* ---- The ledger and the command ---- */

static const char handled[] = "all open or closed tours of one board, in halves";
static json_t *header, *records;

static void read_ledger(const char *path)
{
    FILE *file = fopen(path, "r");
    NEED(file, "cannot open %s", path);
    char *line = NULL;
    for (size_t room = 0, number = 1; getline(&line, &room, file) > 0 || number == 1; number++) {
        json_t *object = feof(file) || ferror(file) ? NULL : json_loads(line, 0, NULL);
        if (number == 1 || get(object, "ktour_ledger")) {
            const json_int_t format = json_integer_value(get(object, "ktour_ledger"));
            NEED(format >= 1 && format <= 4, "%s is no ledger of formats 1 to 4", path);
            header = header ? header : json_incref(object);
            NEED(json_equal(get(object, "problem"), get(header, "problem")) &&
                     json_equal(get(object, "plan"), get(header, "plan")),
                 "%s is of another problem or plan", path);
        } else if (!object)
            SAY("%s: line %zu is damaged, and is left out", path, number);
        else
            MUST(json_array_append(records, object) == 0, "out of memory");
        json_decref(object);
    }
    MUST(feof(file) && fclose(file) == 0, "cannot read %s", path);
    free(line);
}

static int32_t unit_of(const json_t *record)
{
    return below(get(record, get(record, "part") ? "part_of" : "unit"), INT32_MAX);
}

/* A unit's term and degrees; or NULL if that term is of a kind that is not handled, or follows one
 * that backtracks, which does not say how many units it has. */
static const json_t *term_of(int32_t unit, const char **degrees)
{
    const json_t *terms = get(get(header, "plan"), "terms"), *term, *units;
    for (size_t i = 0; (units = get(get(term = json_array_get(terms, i), "units"), "units")); i++) {
        const char *kind = text(get(term, "kind"));
        const bool closed = strcmp(kind, "closed") == 0 && !get(term, "start");
        const bool known = closed || strcmp(kind, "open") == 0;
        const bool halves = json_integer_value(get(get(term, "units"), "version")) == 2;
        *degrees = text(json_array_get(units, (size_t)unit));
        unit -= halves ? (int32_t)json_array_size(units) : below(units, INT32_MAX);
        if (unit < 0)
            return halves && known && below(get(term, "symmetry"), 8) == 0 ? term : NULL;
    }
    return NULL;
}

static void load_term(const json_t *term)
{
    const json_t *plan = get(term, "units");
    make_board(get(header, "problem"));
    start = get(term, "start") ? below(get(term, "start"), hub) : -1;
    if (strcmp(text(get(term, "kind")), "open") == 0)
        add_hub();
    divide_board(plan), read_order(get(plan, "order"));
    read_rule(&swap, get(plan, "swap")), read_rule(&keep, get(plan, "keep"));
    check_units(get(plan, "units"), "");
}

static bool recount(const json_t *record)
{
    static const json_t *loaded;
    const char *part = text(get(record, "part")), *degrees;
    const json_t *term = term_of(unit_of(record), &degrees);
    NEED(term, "unit %d is not of a term for %s", unit_of(record), handled);
    if (term != loaded)
        load_term(loaded = term);
    count_degrees(degrees, part);
    const char *tally = text(get(get(record, "tallies"), text(get(term, "name"))));
    const bool agree = mpz_set_str(scratch, tally, 10) == 0 && mpz_cmp(total, scratch) == 0;
    gmp_printf("unit %d%s%s: referee %Zd, ledger %s: %s\n", unit_of(record), *part ? " part " : "",
               part, total, tally, agree ? "agree" : "DIFFER");
    MUST(fflush(stdout) == 0 && !ferror(stdout), "cannot write the result");
    return agree;
}

/* Recounts the records of one unit, or else draws `sample` of those that are handled. */
static bool recount_chosen(int64_t unit, int64_t sample, int64_t seed)
{
    json_t *chosen = json_array(), *record;
    const char *degrees;
    for (size_t i = 0; (record = json_array_get(records, i)); i++)
        if (unit >= 0 ? unit_of(record) == unit : term_of(unit_of(record), &degrees) != NULL)
            MUST(json_array_append(chosen, record) == 0, "out of memory");
    const size_t size = json_array_size(chosen), all = json_array_size(records);
    NEED(size, "no record is of %s", unit >= 0 ? "that unit" : handled);
    if (unit < 0)
        SAY("drawing from %zu of %zu records, with --seed %jd", size, all, (intmax_t)seed);
    bool agree = true;
    srand48(seed);
    for (size_t i = 0; i < size; i++)
        if (unit >= 0 || drand48() * (double)(size - i) < (double)sample)
            sample--, agree &= recount(json_array_get(chosen, i));
    json_decref(chosen);
    return agree;
}

static int64_t parse_number(const char *word, const char *suffixes)
{
    char *end;
    const int64_t n = strtoll(word, &end, 10);
    const char *suffix = *end ? strchr(suffixes, *end) : NULL;
    const int64_t shift = suffix ? 10 * (suffix - suffixes + 1) : 0;
    NEED(end > word && !end[!!suffix] && n >= 0 && n < INT64_MAX >> shift, "bad number '%s'", word);
    return n << shift;
}

/* Each half gets a stack, and the hash table two buckets for each state of one. */
static void allocate(int64_t memory)
{
    const size_t each = 2 * sizeof(State) + 2 * sizeof *buckets;
    const size_t room = MIN((size_t)memory / each + 1, INT32_MAX);
    for (int32_t i = 0; i < 2; i++)
        stacks[i] = (Layer){malloc(room * sizeof(State)), 1, room};
    buckets = malloc(2 * room * sizeof *buckets);
    MUST(stacks[0].at && stacks[1].at && buckets, "out of memory; state less with --memory");
    mpz_inits(total, pairs, scratch, NULL);
}

int main(int argc, char **argv)
{
    static const char usage[] =
        "usage: ktour-referee LEDGER... (--unit N | --sample N [--seed N]) [--memory SIZE]";
    static const char *const names[OPTIONS] = {"--unit", "--sample", "--seed", "--memory"};
    int64_t value[OPTIONS] = {-1, -1, time(NULL), INT64_C(2) << 30};
    MUST(records = json_array(), "out of memory");
    for (int32_t i = 1, o; i < argc; i++) {
        if (strcmp(argv[i], "--help") == 0)
            return puts(usage) < 0 || fflush(stdout) != 0 ? FAILURE : 0;
        for (o = 0; o < OPTIONS && strcmp(argv[i], names[o]) != 0;)
            o++;
        NEED(o < OPTIONS ? ++i < argc : *argv[i] != '-', "%s", usage);
        NEED(o != UNIT || value[UNIT] < 0, "--unit takes one unit");
        if (o < OPTIONS)
            value[o] = parse_number(argv[i], o == MEMORY ? "KMGT" : "");
        else
            read_ledger(argv[i]);
    }
    NEED(header && (value[UNIT] >= 0 ? value[SAMPLE] < 0 : value[SAMPLE] > 0), "%s", usage);
    allocate(value[MEMORY]);
    MUST(recount_chosen(value[UNIT], value[SAMPLE], value[SEED]), "the counts differ");
    return 0;
}
