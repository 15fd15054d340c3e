/* ktour-referee recounts units of a count in halves, as docs/ledger.md defines them. It shares no
 * code with ktour. docs/referee.md has the method. */
#include <getopt.h>
#include <gmp.h>
#include <jansson.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

/* clang-format off */
enum { VERTICES = 256, MAX_WIDTH = 24, SLOTS = 32 }; /* limits */
enum { FEW = 8, AHEAD = 16 };        /* states to join one by one, and to fetch early */
enum { BAD_INPUT = 2, FAILURE = 4 }; /* exit statuses */
enum { NONE, FIRST, SECOND, BOTH };  /* the half of an edge or a vertex */
enum { FREE = 3, FULL = SLOTS };     /* a degree that is not pinned; a mate, as State says */
enum { UNIT, SAMPLE, SEED, MEMORY, HELP };

/* The choices of edges so far that leave the same paths. Each vertex in use has a slot. Its mate is
 * that slot itself with no edge, the other end of its path with one edge, and FULL with two. */
typedef struct { uint8_t mate[SLOTS]; uint64_t ways; } State;
/* States at the top of their half's stack, so that they can grow to `room`. */
typedef struct { State *at; size_t size, room; } Layer;
/* An end of an edge: the degree that is due there in the edge's half, and its later edges in it. */
typedef struct { int32_t slot, due, left; bool is_inner; } End;
typedef struct { int32_t size, compare[MAX_WIDTH][4]; bool has_symmetry; } Rule;
/* clang-format on */

#define SAY(...) (fprintf(stderr, "ktour-referee: " __VA_ARGS__), fputc('\n', stderr))
#define NEED(condition, ...) ((condition) ? (void)0 : (SAY(__VA_ARGS__), exit(BAD_INPUT)))
#define MUST(condition, ...) ((condition) ? (void)0 : (SAY(__VA_ARGS__), exit(FAILURE)))

/* Vertices are numbered in the plan's order. The last of an open tour's, `hub`, is joined to its
 * ends, which makes it a cycle. The separator's `width` squares, and then the hub, have their
 * places as slots; `pin` has their degrees in the first half. */
static int32_t vertices, hub, start, width, square[VERTICES], slot[VERTICES];
static uint8_t side[VERTICES], edge[VERTICES][VERTICES], pin[MAX_WIDTH + 1];
static Rule swap, keep;
static Layer stacks[2];
static uint64_t *buckets;
static mpz_t total, pairs, scratch;
static json_t *header, *headers, *records;

static int32_t degree(const State *state, int32_t at)
{
    return (state->mate[at] != at) + (state->mate[at] == FULL);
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

static int32_t due(int32_t v, int32_t half)
{
    if (side[v] != BOTH)
        return side[v] == half ? 2 : 0;
    return half == FIRST || pin[slot[v]] == FREE ? pin[slot[v]] : 2 - pin[slot[v]];
}

/* NONE also for a move that a pin rules out. */
static int32_t half_of(int32_t u, int32_t v)
{
    const int32_t half = edge[u][v];
    return half && (u == hub || v == hub || (due(u, half) && due(v, half))) ? half : NONE;
}

/* The edges of a vertex come in the order of their other ends. */
static End end_at(int32_t v, int32_t other, int32_t half)
{
    End end = {slot[v], due(v, half), .is_inner = side[v] != BOTH};
    for (int32_t w = other + 1; w < vertices; w++)
        end.left += half_of(v, w) == half;
    return end;
}

/* Can the end still get the degree due? An inner square that is done empties its slot. */
static bool settle(State *state, End end)
{
    const int32_t lacking = end.due - degree(state, end.slot);
    if (end.is_inner && !end.left)
        state->mate[end.slot] = (uint8_t)end.slot;
    return end.due == FREE || (lacking >= 0 && lacking <= end.left);
}

/* After the edge from u to v: the degrees that squares need, to do without the hub. */
static void find_least(uint8_t least[SLOTS], int32_t u, int32_t v)
{
    for (int32_t w = u + (v == hub); w < hub; w++) {
        int32_t lacking = due(w, edge[u][v]) == FREE ? 0 : due(w, edge[u][v]);
        for (int32_t x = w == u ? v + 1 : u + (w <= v); x < hub; x++)
            lacking -= half_of(w, x) == edge[u][v];
        if (lacking > 0 && half_of(w, hub) == edge[u][v])
            least[slot[w]] = (uint8_t)lacking;
    }
}

/* The hub has two edges in all to make up what squares lack. */
static bool hub_suffices(const State *state, const uint8_t least[SLOTS])
{
    if (vertices == hub)
        return true;
    uint8_t needed = 0; /* in bytes, unlike degree(), so that the loop is two vector steps */
    for (uint8_t s = 0; s < (uint8_t)SLOTS; s++) {
        const uint8_t has = (state->mate[s] != s) + (state->mate[s] == FULL);
        needed += least[s] > has ? least[s] - has : 0;
    }
    return needed + degree(state, width) <= 2;
}

/* Each state goes on with the edge and without. This, join and sweep fail for lack of memory. */
static bool sweep_edge(Layer *layer, int32_t u, int32_t v)
{
    const End a = end_at(u, v, edge[u][v]), b = end_at(v, u, edge[u][v]);
    uint8_t least[SLOTS] = {0};
    find_least(least, u, v);
    for (State *s = layer->at, *end = s + layer->size; s < end && layer->size < layer->room; s++) {
        State *with = memcpy(&layer->at[layer->size], s, sizeof *s);
        layer->size += add_edge(with, a.slot, b.slot) && settle(with, a) && settle(with, b) &&
                       hub_suffices(with, least);
        if ((u == start && v == hub) || !settle(s, a) || !settle(s, b) || !hub_suffices(s, least))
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
            value[e] = rule == &swap ? (e ? 2 - j : i) : swap.has_symmetry ? sorted_pair : i;
        }
        if (value[0] != value[1])
            return value[0] < value[1] ? 2 : 0;
    }
    return 1;
}

/* The layer that results has no room left if it lacks any state. */
static Layer with_degree(Layer from, int32_t place, int32_t wanted)
{
    Layer to = above(from);
    for (size_t i = 0; i < from.size && to.size < to.room; i++)
        if (degree(&from.at[i], place) == wanted)
            to.at[to.size++] = from.at[i];
    return to;
}

/* Adds the weights of the cycles that go on from these layers at vertex u. A square's degrees in
 * the halves add up to 2, so its three cases never meet again, and are followed in turn. */
static bool sweep(Layer first, Layer second, int32_t u)
{
    const uint32_t weight = factor(&swap) * factor(&keep);
    bool fits = first.size < first.room && second.size < second.room;
    if (!fits || !weight || !first.size || !second.size)
        return fits;
    if (u == vertices) {
        uint32_t ends = 0;
        for (int32_t place = 0; place <= width; place++)
            ends |= (uint32_t)(pin[place] == 1) << place;
        mpz_set_ui(pairs, 0);
        return join(first, second, ends) && (mpz_addmul_ui(total, pairs, weight), true);
    }
    for (int32_t v = u + 1; fits && v < vertices; v++)
        fits = !half_of(u, v) || sweep_edge(edge[u][v] == FIRST ? &first : &second, u, v);
    if (due(u, FIRST) != FREE)
        return fits && sweep(first, second, u + 1);
    for (int32_t i = 1; fits && i <= 3; i++) { /* 1 has the most states, so it fails soonest */
        const uint8_t d = pin[slot[u]] = (uint8_t)(i % 3);
        fits = sweep(with_degree(first, slot[u], d), with_degree(second, slot[u], 2 - d), u + 1);
    }
    pin[slot[u]] = FREE;
    return fits;
}

/* Adds the weights of the cycles with the pins. If they do not fit, begins again with one more. */
static void count(void)
{
    for (int32_t half = FIRST; half <= SECOND; half++) {
        for (int32_t v = 0; v < vertices; v++)
            if (due(v, half) != FREE && end_at(v, -1, half).left < due(v, half))
                return;
        stacks[half - FIRST].at->ways = 1;
        for (int32_t s = 0; s < SLOTS; s++)
            stacks[half - FIRST].at->mate[s] = (uint8_t)s;
    }
    mpz_t before;
    mpz_init_set(before, total);
    if (!sweep(stacks[0], stacks[1], 0)) {
        mpz_set(total, before);
        uint8_t *next = memchr(pin, FREE, (size_t)width);
        NEED(next, "the unit needs more --memory, even with the whole separator pinned");
        for (*next = 0; *next < FREE; ++*next)
            count();
    }
    mpz_clear(before);
}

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

static int32_t vertex_of(const json_t *name)
{
    int32_t v = 0;
    while (v < hub && !(json_is_integer(name) && json_integer_value(name) == square[v]))
        v++;
    NEED(v < hub || strcmp(text(name), "hub") == 0, "the plan's order lacks a square");
    return v;
}

static bool is_leap(int32_t distance, const json_t *step, int32_t wrap)
{
    const int32_t length = below(step, INT32_MAX / 2);
    return wrap ? (distance + length) % wrap == 0 || (distance - length) % wrap == 0
                : abs(distance) == length;
}

/* Takes the squares in that order, and the moves from the problem. Where each move changes colour,
 * 1 or -1, the colours of a tour's ends add up to twice the sum of all. */
static void make_board(json_t *problem, const json_t *order)
{
    json_t *r, *c, *leaper, *holes, *unused, *one;
    const char *wrap = "none";
    NEED(json_unpack(problem, "{so so so s?s so so s[!] sn so so s?o !}", "rows", &r, "cols", &c,
                     "leaper", &leaper, "wrap", &wrap, "holes", &holes, "kind", &unused, "prefix",
                     "end", "by_start", &unused, "classes", &unused, "by_symmetry", &unused) == 0,
         "graphs, fixed squares or moves, clues and symmetric tours are not handled");
    const int32_t rows = below(r, VERTICES), cols = below(c, VERTICES);
    const int32_t wrap_rows = strcmp(wrap, "rows") == 0 || strcmp(wrap, "both") == 0 ? rows : 0;
    const int32_t wrap_cols = strcmp(wrap, "cols") == 0 || strcmp(wrap, "both") == 0 ? cols : 0;
    hub = rows * cols - (int32_t)json_array_size(holes);
    NEED(hub > 0 && hub < VERTICES, "the board must have 1 to %d squares", VERTICES - 1);
    int32_t colour[VERTICES], sum = 0;
    bool alternates = true;
    memset(edge, NONE, sizeof edge);
    for (int32_t u = 0; u < hub; u++) {
        square[u] = below(json_array_get(order, (size_t)u), rows * cols);
        NEED(vertex_of(json_array_get(order, (size_t)u)) == u, "the order has a square twice");
        for (size_t i = 0; (one = json_array_get(holes, i)); i++)
            NEED(json_integer_value(one) != square[u], "the order has the hole %d", square[u]);
        sum += colour[u] = (square[u] / cols + square[u] % cols) % 2 ? -1 : 1;
        for (int32_t v = 0; v < u; v++)
            for (size_t i = 0; (one = json_array_get(leaper, i / 2)); i++) {
                const json_t *steps = json_is_array(one) ? one : leaper;
                const int32_t down = square[u] / cols - square[v] / cols;
                const int32_t across = square[u] % cols - square[v] % cols;
                if (is_leap(down, json_array_get(steps, i % 2), wrap_rows) &&
                    is_leap(across, json_array_get(steps, 1 - i % 2), wrap_cols))
                    edge[u][v] = edge[v][u] = BOTH, alternates &= colour[u] != colour[v];
            }
    }
    for (int32_t v = 0; v < hub; v++)
        edge[v][hub] = edge[hub][v] = !alternates || abs(2 * sum - colour[v]) == 1 ? BOTH : NONE;
}

/* An inner square takes a slot that no later one of its half, nor the separator, needs by then. */
static void assign_slot(int32_t v)
{
    uint32_t taken = 0;
    for (int32_t w = 0; w < vertices; w++)
        for (int32_t u = 0; u <= v && (side[w] == BOTH || (side[w] == side[v] && w > v)); u++)
            taken |= (uint32_t)(u == w || edge[u][w] == side[v]) << slot[w];
    NEED(~taken, "a half has over %d squares in its frontier", SLOTS);
    slot[v] = __builtin_ctz(~taken);
}

static void divide_board(const json_t *plan)
{
    const json_t *one;
    memset(side, SECOND, sizeof side);
    for (size_t i = 0; (one = json_array_get(get(plan, "first_half"), i)); i++)
        side[vertex_of(one)] = FIRST;
    for (width = 0; (one = json_array_get(get(plan, "separator"), (size_t)width)); width++) {
        NEED(width < MAX_WIDTH, "the separator has over %d squares", MAX_WIDTH);
        NEED(vertex_of(one) < hub && side[vertex_of(one)] == SECOND, "the plan has a square twice");
        side[vertex_of(one)] = BOTH, slot[vertex_of(one)] = width;
    }
    side[hub] = BOTH, slot[hub] = width;
    for (size_t i = 0; (one = json_array_get(get(plan, "first_edges"), i)); i++) {
        const int32_t u = vertex_of(json_array_get(one, 0)), v = vertex_of(json_array_get(one, 1));
        edge[u][v] = edge[v][u] &= FIRST;
    }
    for (int32_t u = 0; u < vertices; u++)
        for (int32_t v = 0; v < vertices; v++) {
            const uint8_t half = edge[u][v] & side[u] & side[v];
            NEED(half || !edge[u][v], "the move %d-%d skips the separator", square[u], square[v]);
            edge[u][v] = half == BOTH ? SECOND : half;
        }
    for (int32_t v = hub; v--;)
        if (side[v] != BOTH)
            assign_slot(v);
}

/* A comparison of the swap, [i, j], is kept as [i, j, i, j]. */
static Rule read_rule(const json_t *json, size_t places)
{
    Rule rule = {.has_symmetry = below(get(json, "symmetry"), 8) != 0};
    for (json_t *one; (one = json_array_get(get(json, "compare"), (size_t)rule.size));
         rule.size++) {
        NEED(rule.size < MAX_WIDTH, "a rule has too many comparisons");
        for (size_t i = 0; i < 4; i++)
            rule.compare[rule.size][i] = below(json_array_get(one, i % places), width);
    }
    return rule;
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

static bool recount(const json_t *record)
{
    const char *part = text(get(record, "part")), *unit;
    const json_t *term = term_of(unit_of(record), &unit), *plan = get(term, "units");
    NEED(term, "unit %d is not of a term for open or closed tours, in halves", unit_of(record));
    make_board(get(header, "problem"), get(plan, "order"));
    vertices = hub + (strcmp(text(get(term, "kind")), "open") == 0);
    start = get(term, "start") ? vertex_of(get(term, "start")) : -1;
    divide_board(plan);
    swap = read_rule(get(plan, "swap"), 2), keep = read_rule(get(plan, "keep"), 4);
    const size_t n = strspn(unit, "012"), all = n + strspn(part, "012.");
    NEED(!unit[n] && !part[all - n] && all <= (size_t)width, "bad degrees '%s%s'", unit, part);
    for (size_t i = 0; i < sizeof pin; i++) {
        const int32_t sign = i < n ? unit[i] : i < all ? part[i - n] : '.';
        pin[i] = (uint8_t)(sign == '.' ? FREE : sign - '0');
    }
    mpz_set_ui(total, 0);
    if (start < 0 || edge[start][hub])
        count();
    if (vertices > hub && start < 0) /* a cycle through the hub is a tour in each direction */
        mpz_mul_ui(total, total, 2);
    const char *tally = text(get(get(record, "tallies"), text(get(term, "name"))));
    const bool agree = mpz_set_str(scratch, tally, 10) == 0 && mpz_cmp(total, scratch) == 0;
    gmp_printf("unit %d%s%s: referee %Zd, ledger %s: %s\n", unit_of(record), *part ? " part " : "",
               part, total, tally, agree ? "agree" : "DIFFER");
    MUST(fflush(stdout) == 0 && !ferror(stdout), "cannot write the result");
    return agree;
}

static void read_ledger(const char *path)
{
    FILE *file = fopen(path, "r");
    NEED(file, "cannot open %s", path);
    char *line = NULL;
    for (size_t room = 0, number = 1; getline(&line, &room, file) > 0 || number == 1; number++) {
        json_t *object = feof(file) || ferror(file) ? NULL : json_loads(line, 0, NULL);
        json_t *list = number == 1 || get(object, "ktour_ledger") ? headers : records;
        MUST(!object || json_array_append_new(list, object) == 0, "out of memory");
        const json_int_t format = json_integer_value(get(object, "ktour_ledger"));
        if (list == headers) {
            NEED(format >= 1 && format <= 4, "%s is no ledger of formats 1 to 4", path);
            header = json_array_get(headers, 0);
            NEED(json_equal(get(object, "problem"), get(header, "problem")) &&
                     json_equal(get(object, "plan"), get(header, "plan")),
                 "%s is of another problem or plan", path);
        } else if (!object)
            SAY("%s: line %zu is damaged, and is left out", path, number);
    }
    MUST(feof(file) && fclose(file) == 0, "cannot read %s", path);
    free(line);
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
    NEED(size, "no record is of %s", unit >= 0 ? "that unit" : "open or closed tours, in halves");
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

int main(int argc, char **argv)
{
    static const char usage[] =
        "usage: ktour-referee LEDGER... (--unit N | --sample N [--seed N]) [--memory SIZE]";
    static const struct option options[] = {{"unit", 1, NULL, UNIT}, {"sample", 1, NULL, SAMPLE},
                                            {"seed", 1, NULL, SEED}, {"memory", 1, NULL, MEMORY},
                                            {"help", 0, NULL, HELP}, {0}};
    int64_t value[] = {-1, -1, time(NULL), INT64_C(2) << 30};
    for (int32_t o; (o = getopt_long(argc, argv, ":", options, NULL)) >= 0;) {
        if (o == HELP)
            return puts(usage) < 0 || fflush(stdout) != 0 ? FAILURE : 0;
        NEED(o < HELP && (o != UNIT || value[UNIT] < 0), "%s", usage);
        value[o] = parse_number(optarg, o == MEMORY ? "KMGT" : "");
    }
    NEED(optind < argc && (value[UNIT] >= 0 ? value[SAMPLE] < 0 : value[SAMPLE] > 0), "%s", usage);
    /* Each half gets a stack, and the hash table two buckets for each state of one. */
    const size_t states = (size_t)value[MEMORY] / (2 * sizeof(State) + 2 * sizeof *buckets);
    const size_t room = states < INT32_MAX ? states + 1 : INT32_MAX;
    for (int32_t i = 0; i < 2; i++)
        stacks[i] = (Layer){malloc(room * sizeof(State)), 1, room};
    buckets = malloc(2 * room * sizeof *buckets), headers = json_array(), records = json_array();
    MUST(stacks[0].at && stacks[1].at && buckets && headers && records, "out of memory");
    mpz_inits(total, pairs, scratch, NULL);
    while (optind < argc)
        read_ledger(argv[optind++]);
    MUST(recount_chosen(value[UNIT], value[SAMPLE], value[SEED]), "the counts differ");
    return 0;
}
