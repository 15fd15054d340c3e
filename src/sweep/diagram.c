#include "sweep/diagram.h"

#include <string.h>

typedef struct {
    NodeId child[DEGREES];
} Draft;

typedef enum {
    NO_OPERATION,
    UNION,
    WITHIN,
    WITH_DEGREE
} Operation;

/* A result that may be asked for again. A newer one takes its place. */
typedef struct {
    uint32_t operation, a, b;
    NodeId result;
} Recent;

enum {
    FIRST_DRAFT = 2,
    LEAST_CAPACITY = 64
};

static uint32_t hash_of(uint32_t a, uint32_t b, uint32_t c)
{
    const uint64_t mixed = a * UINT64_C(0x9e3779b97f4a7c15) + b * UINT64_C(0xbf58476d1ce4e5b9) +
                           c * UINT64_C(0x94d049bb133111eb);
    return (uint32_t)(mixed >> 32);
}

static Draft draft_of(const Workshop *shop, NodeId node)
{
    return ((const Draft *)shop->drafts.data)[node];
}

/* The entry of the index that holds the node, or the free one where it belongs. */
static inline NodeId *index_entry(const Workshop *shop, Draft draft)
{
    NodeId *index = shop->index.data;
    const Draft *drafts = shop->drafts.data;
    const uint32_t mask = 2 * shop->capacity - 1;
    for (uint32_t at = hash_of(draft.child[0], draft.child[1], draft.child[2]);; at++) {
        const NodeId node = index[at & mask];
        if (node == EMPTY_SET || memcmp(&drafts[node], &draft, sizeof draft) == 0)
            return &index[at & mask];
    }
}

static bool clear(Workshop *shop, Scratch *scratch, size_t bytes)
{
    if (shop->failed || !scratch_reserve(scratch, bytes, shop->budget)) {
        shop->failed = true;
        return false;
    }
    memset(scratch->data, 0, bytes);
    return true;
}

static void set_capacity(Workshop *shop, uint32_t capacity)
{
    if (capacity * sizeof(Draft) > shop->drafts.bytes) {
        Scratch larger = {0};
        if (!clear(shop, &larger, capacity * sizeof(Draft)))
            return;
        if (shop->drafts.data)
            memcpy(larger.data, shop->drafts.data, shop->node_count * sizeof(Draft));
        ktour_scratch_free(&shop->drafts, shop->budget);
        shop->drafts = larger;
    }
    if (!clear(shop, &shop->index, 2 * sizeof(NodeId) * capacity) ||
        !clear(shop, &shop->recent, sizeof(Recent) * capacity))
        return;
    shop->capacity = capacity;
    for (NodeId node = FIRST_DRAFT; node < shop->node_count; node++)
        *index_entry(shop, draft_of(shop, node)) = node;
}

static NodeId make(Workshop *shop, Draft draft)
{
    if (++shop->work > shop->most_work)
        shop->failed = true;
    if (shop->node_count == shop->capacity)
        set_capacity(shop, 2 * shop->capacity);
    if (shop->failed || (draft.child[0] | draft.child[1] | draft.child[2]) == EMPTY_SET)
        return EMPTY_SET;
    NodeId *entry = index_entry(shop, draft);
    if (*entry == EMPTY_SET) {
        *entry = shop->node_count++;
        ((Draft *)shop->drafts.data)[*entry] = draft;
    }
    return *entry;
}

static Recent *recent_entry(const Workshop *shop, uint32_t operation, uint32_t a, uint32_t b)
{
    return (Recent *)shop->recent.data + (hash_of(operation, a, b) & (shop->capacity - 1));
}

/* After a failure everything is known to be empty, which ends the recursions. */
static inline bool recall(const Workshop *shop, uint32_t operation, uint32_t a, uint32_t b,
                          NodeId *result)
{
    *result = EMPTY_SET;
    if (shop->failed)
        return true;
    const Recent *recent = recent_entry(shop, operation, a, b);
    *result = recent->result;
    return recent->a == a && recent->b == b && recent->operation == operation;
}

static inline NodeId make_result(Workshop *shop, uint32_t operation, uint32_t a, uint32_t b,
                                 Draft draft)
{
    const NodeId result = make(shop, draft);
    if (!shop->failed)
        *recent_entry(shop, operation, a, b) = (Recent){operation, a, b, result};
    return result;
}

NodeId ktour_workshop_start(Workshop *shop, const Diagram *diagram)
{
    const uint32_t count = diagram ? diagram->node_count : FIRST_DRAFT;
    uint32_t capacity = LEAST_CAPACITY;
    while (capacity < 4 * count)
        capacity *= 2;
    shop->node_count = FIRST_DRAFT;
    set_capacity(shop, capacity);
    if (!clear(shop, &shop->notes, sizeof(NodeId) * DEGREES * count) || !diagram)
        return EMPTY_SET;
    for (const Node *node = diagram->nodes + FIRST_DRAFT; node < diagram->nodes + count; node++)
        make(shop, (Draft){{node->child[0], node->child[1], node->child[2]}});
    return shop->failed ? EMPTY_SET : diagram->root;
}

void ktour_workshop_free(Workshop *shop)
{
    ktour_scratch_free(&shop->drafts, shop->budget);
    ktour_scratch_free(&shop->index, shop->budget);
    ktour_scratch_free(&shop->recent, shop->budget);
    ktour_scratch_free(&shop->notes, shop->budget);
}

NodeId ktour_set_product(Workshop *shop, const uint8_t *degrees, uint32_t width)
{
    NodeId set = PAST_LEVELS;
    for (uint32_t level = width; level-- > 0;) {
        Draft draft;
        for (uint32_t degree = 0; degree < DEGREES; degree++)
            draft.child[degree] = degrees[level] >> degree & 1 ? set : EMPTY_SET;
        set = make(shop, draft);
    }
    return set;
}

NodeId ktour_set_union(Workshop *shop, NodeId a, NodeId b)
{
    const NodeId low = a < b ? a : b, high = a < b ? b : a;
    NodeId known;
    if (low == EMPTY_SET || low == high)
        return high;
    if (recall(shop, UNION, low, high, &known))
        return known;
    Draft draft = draft_of(shop, low);
    const Draft other = draft_of(shop, high);
    for (uint32_t degree = 0; degree < DEGREES; degree++)
        draft.child[degree] = ktour_set_union(shop, draft.child[degree], other.child[degree]);
    return make_result(shop, UNION, low, high, draft);
}

static NodeId within(Workshop *shop, NodeId set, const Node *nodes, NodeId bound)
{
    NodeId known;
    if (set == EMPTY_SET || bound <= PAST_LEVELS)
        return set == EMPTY_SET ? EMPTY_SET : bound;
    if (recall(shop, WITHIN, set, bound, &known))
        return known;
    Draft draft = draft_of(shop, set);
    for (uint32_t degree = 0; degree < DEGREES; degree++)
        draft.child[degree] = within(shop, draft.child[degree], nodes, nodes[bound].child[degree]);
    return make_result(shop, WITHIN, set, bound, draft);
}

NodeId ktour_set_within(Workshop *shop, NodeId set, const Diagram *bound)
{
    return within(shop, set, bound->nodes, bound->root);
}

NodeId ktour_set_with_degree(Workshop *shop, NodeId set, uint32_t level, uint32_t degree)
{
    NodeId known = EMPTY_SET;
    if (set == EMPTY_SET || recall(shop, WITH_DEGREE, set, level * DEGREES + degree, &known))
        return known;
    Draft draft = draft_of(shop, set);
    for (uint32_t i = 0; i < DEGREES; i++)
        if (level > 0)
            draft.child[i] = ktour_set_with_degree(shop, draft.child[i], level - 1, degree);
        else if (i != degree)
            draft.child[i] = EMPTY_SET;
    return make_result(shop, WITH_DEGREE, set, level * DEGREES + degree, draft);
}

typedef struct {
    Workshop *shop;
    const Stage *stage;
    bool backward;
} Shift;

/* Adds `edges` edges, in every way, to the levels from `level` on; backward, takes them away.
 * Entering levels exist only after the stage, and start from degree 0. */
static NodeId shifted(const Shift *shift, NodeId set, uint32_t level, uint32_t edges)
{
    Workshop *shop = shift->shop;
    const uint64_t touched = (uint64_t)shift->stage->touched >> level;
    const uint64_t entering = (uint64_t)shift->stage->entering >> level;
    if (set == EMPTY_SET || shop->failed || (edges > 0 && touched == 0))
        return EMPTY_SET;
    if (edges == 0 && entering == 0)
        return set;
    if (entering & 1 && !shift->backward)
        return make(shop, (Draft){{shifted(shift, set, level + 1, edges),
                                   edges ? shifted(shift, set, level + 1, edges - 1) : EMPTY_SET}});

    NodeId *note = (NodeId *)shop->notes.data + set * DEGREES + edges;
    if (*note)
        return *note - 1;
    const Draft from = draft_of(shop, set);
    Draft draft = {{EMPTY_SET}};
    for (uint32_t degree = 0; degree < (entering & 1 ? 1 : DEGREES); degree++) {
        const uint32_t linked = shift->backward ? degree + 1 : degree - 1;
        draft.child[degree] = shifted(shift, from.child[degree], level + 1, edges);
        if (touched & 1 && edges > 0 && linked < DEGREES)
            draft.child[degree] =
                ktour_set_union(shop, draft.child[degree],
                                shifted(shift, from.child[linked], level + 1, edges - 1));
    }
    const NodeId result = entering & 1 ? draft.child[0] : make(shop, draft);
    *note = result + 1;
    return result;
}

NodeId ktour_set_after(Workshop *shop, NodeId set, const Stage *stage)
{
    const Shift shift = {shop, stage, false};
    if (!stage->waited || set == EMPTY_SET)
        return shifted(&shift, set, 0, 2);
    NodeId after = EMPTY_SET;
    for (uint32_t degree = 0; degree < DEGREES; degree++)
        after = ktour_set_union(shop, after,
                                shifted(&shift, draft_of(shop, set).child[degree], 0, 2 - degree));
    return after;
}

NodeId ktour_set_before(Workshop *shop, NodeId set, const Stage *stage)
{
    const Shift shift = {shop, stage, true};
    if (!stage->waited)
        return shifted(&shift, set, 0, 2);
    Draft draft;
    for (uint32_t degree = 0; degree < DEGREES; degree++)
        draft.child[degree] = shifted(&shift, set, 0, 2 - degree);
    return make(shop, draft);
}

static void number_nodes(const Workshop *shop, NodeId node, NodeId *numbers, uint32_t *count)
{
    if (node < FIRST_DRAFT || numbers[node])
        return;
    for (uint32_t degree = 0; degree < DEGREES; degree++)
        number_nodes(shop, draft_of(shop, node).child[degree], numbers, count);
    numbers[node] = (*count)++;
}

/* The workshop too has children before their parents. */
static void copy_nodes(const Workshop *shop, const NodeId *numbers, Node *nodes)
{
    nodes[PAST_LEVELS].before[DEGREES] = 1;
    for (NodeId old = FIRST_DRAFT; old < shop->node_count; old++)
        for (uint32_t degree = 0; numbers[old] && degree < DEGREES; degree++) {
            Node *node = &nodes[numbers[old]];
            node->child[degree] = numbers[draft_of(shop, old).child[degree]];
            const uint32_t sum = node->before[degree] + nodes[node->child[degree]].before[DEGREES];
            node->before[degree + 1] = sum < MAX_PATTERNS ? sum : MAX_PATTERNS;
        }
}

Diagram *ktour_workshop_finish(Workshop *shop, NodeId set)
{
    if (!clear(shop, &shop->notes, shop->node_count * sizeof(NodeId)))
        return NULL;
    NodeId *numbers = shop->notes.data;
    uint32_t count = FIRST_DRAFT;
    numbers[PAST_LEVELS] = PAST_LEVELS;
    number_nodes(shop, set, numbers, &count);
    Diagram *diagram = ktour_budget_take(shop->budget, diagram_bytes(count));
    shop->failed = !diagram;
    if (!diagram)
        return NULL;
    diagram->node_count = count;
    diagram->root = numbers[set];
    copy_nodes(shop, numbers, diagram->nodes);
    return diagram;
}
