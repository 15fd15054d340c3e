#include "sweep/diagram.h"

#include <string.h>

typedef struct {
    NodeId child[DEGREES];
} DraftNode;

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

static DraftNode draft_of(const DiagramBuilder *maker, NodeId node)
{
    return ((const DraftNode *)maker->drafts.data)[node];
}

/* The entry of the index that holds the node, or the free one where it belongs. */
static inline NodeId *index_entry(const DiagramBuilder *maker, DraftNode draft)
{
    NodeId *index = maker->index.data;
    const DraftNode *drafts = maker->drafts.data;
    const uint32_t mask = 2 * maker->capacity - 1;
    for (uint32_t at = hash_of(draft.child[0], draft.child[1], draft.child[2]);; at++) {
        const NodeId node = index[at & mask];
        if (node == EMPTY_SET || memcmp(&drafts[node], &draft, sizeof draft) == 0)
            return &index[at & mask];
    }
}

static bool clear(DiagramBuilder *maker, Scratch *scratch, size_t bytes)
{
    if (maker->failed || !scratch_reserve(scratch, bytes, maker->budget)) {
        maker->failed = true;
        return false;
    }
    memset(scratch->data, 0, bytes);
    return true;
}

static void set_capacity(DiagramBuilder *maker, uint32_t capacity)
{
    const size_t bytes = capacity * sizeof(DraftNode);
    if (!maker->failed && bytes > maker->drafts.bytes)
        maker->failed = !ktour_scratch_enlarge(&maker->drafts, bytes, maker->budget);
    if (!clear(maker, &maker->index, 2 * sizeof(NodeId) * capacity) ||
        !clear(maker, &maker->recent, sizeof(Recent) * capacity))
        return;
    maker->capacity = capacity;
    for (NodeId node = FIRST_DRAFT; node < maker->node_count; node++)
        *index_entry(maker, draft_of(maker, node)) = node;
}

static NodeId make(DiagramBuilder *maker, DraftNode draft)
{
    if (++maker->work > maker->most_work)
        maker->failed = true;
    if (maker->node_count == maker->capacity)
        set_capacity(maker, 2 * maker->capacity);
    if (maker->failed || (draft.child[0] | draft.child[1] | draft.child[2]) == EMPTY_SET)
        return EMPTY_SET;
    NodeId *entry = index_entry(maker, draft);
    if (*entry == EMPTY_SET) {
        *entry = maker->node_count++;
        ((DraftNode *)maker->drafts.data)[*entry] = draft;
    }
    return *entry;
}

static Recent *recent_entry(const DiagramBuilder *maker, uint32_t operation, uint32_t a, uint32_t b)
{
    return (Recent *)maker->recent.data + (hash_of(operation, a, b) & (maker->capacity - 1));
}

/* After a failure everything is known to be empty, which ends the recursions. */
static inline bool recall(const DiagramBuilder *maker, uint32_t operation, uint32_t a, uint32_t b,
                          NodeId *result)
{
    *result = EMPTY_SET;
    if (maker->failed)
        return true;
    const Recent *recent = recent_entry(maker, operation, a, b);
    *result = recent->result;
    return recent->a == a && recent->b == b && recent->operation == operation;
}

static inline NodeId make_result(DiagramBuilder *maker, uint32_t operation, uint32_t a, uint32_t b,
                                 DraftNode draft)
{
    const NodeId result = make(maker, draft);
    if (!maker->failed)
        *recent_entry(maker, operation, a, b) = (Recent){operation, a, b, result};
    return result;
}

NodeId ktour_diagram_start(DiagramBuilder *maker, const Diagram *diagram)
{
    const uint32_t count = diagram ? diagram->node_count : FIRST_DRAFT;
    uint32_t capacity = LEAST_CAPACITY;
    while (capacity < 4 * count)
        capacity *= 2;
    maker->node_count = FIRST_DRAFT;
    set_capacity(maker, capacity);
    if (!clear(maker, &maker->notes, sizeof(NodeId) * DEGREES * count) || !diagram)
        return EMPTY_SET;
    for (const Node *node = diagram->nodes + FIRST_DRAFT; node < diagram->nodes + count; node++)
        make(maker, (DraftNode){{node->child[0], node->child[1], node->child[2]}});
    return maker->failed ? EMPTY_SET : diagram->root;
}

void ktour_diagram_builder_free(DiagramBuilder *maker)
{
    ktour_scratch_free(&maker->drafts, maker->budget);
    ktour_scratch_free(&maker->index, maker->budget);
    ktour_scratch_free(&maker->recent, maker->budget);
    ktour_scratch_free(&maker->notes, maker->budget);
}

NodeId ktour_set_bare(DiagramBuilder *maker, const Multigraph *graph, uint32_t layer,
                      uint32_t terminal_degrees)
{
    NodeId set = PAST_LEVELS;
    for (uint32_t below = 0; below < layer_width(graph, layer); below++) {
        const uint32_t degrees = below < graph->terminals ? terminal_degrees : 1 << 0;
        DraftNode draft;
        for (uint32_t degree = 0; degree < DEGREES; degree++)
            draft.child[degree] = degrees >> degree & 1 ? set : EMPTY_SET;
        set = make(maker, draft);
    }
    return set;
}

NodeId ktour_set_union(DiagramBuilder *maker, NodeId a, NodeId b)
{
    const NodeId low = MIN(a, b), high = MAX(a, b);
    NodeId known;
    if (low == EMPTY_SET || low == high)
        return high;
    if (recall(maker, UNION, low, high, &known))
        return known;
    DraftNode draft = draft_of(maker, low);
    const DraftNode other = draft_of(maker, high);
    for (uint32_t degree = 0; degree < DEGREES; degree++)
        draft.child[degree] = ktour_set_union(maker, draft.child[degree], other.child[degree]);
    return make_result(maker, UNION, low, high, draft);
}

static NodeId within(DiagramBuilder *maker, NodeId set, const Node *nodes, NodeId bound)
{
    NodeId known;
    if (set == EMPTY_SET || bound <= PAST_LEVELS)
        return set == EMPTY_SET ? EMPTY_SET : bound;
    if (recall(maker, WITHIN, set, bound, &known))
        return known;
    DraftNode draft = draft_of(maker, set);
    for (uint32_t degree = 0; degree < DEGREES; degree++)
        draft.child[degree] = within(maker, draft.child[degree], nodes, nodes[bound].child[degree]);
    return make_result(maker, WITHIN, set, bound, draft);
}

NodeId ktour_set_within(DiagramBuilder *maker, NodeId set, const Diagram *bound)
{
    return within(maker, set, bound->nodes, bound->root);
}

NodeId ktour_set_with_degree(DiagramBuilder *maker, NodeId set, uint32_t level, uint32_t degree)
{
    NodeId known = EMPTY_SET;
    if (set == EMPTY_SET || recall(maker, WITH_DEGREE, set, level * DEGREES + degree, &known))
        return known;
    DraftNode draft = draft_of(maker, set);
    for (uint32_t i = 0; i < DEGREES; i++)
        if (level > 0)
            draft.child[i] = ktour_set_with_degree(maker, draft.child[i], level - 1, degree);
        else if (i != degree)
            draft.child[i] = EMPTY_SET;
    return make_result(maker, WITH_DEGREE, set, level * DEGREES + degree, draft);
}

typedef struct {
    DiagramBuilder *maker;
    const Stage *stage;
    bool backward;
} EdgeShift;

/* Adds `edges` edges, in every way, to the levels from `level` on; backward, takes them away.
 * Entering levels exist only after the stage, and start from degree 0. */
static NodeId shifted(const EdgeShift *shift, NodeId set, uint32_t level, uint32_t edges)
{
    DiagramBuilder *maker = shift->maker;
    const uint64_t touched = (uint64_t)shift->stage->touched >> level;
    const uint64_t entering = (uint64_t)shift->stage->entering >> level;
    if (set == EMPTY_SET || maker->failed || (edges > 0 && touched == 0))
        return EMPTY_SET;
    if (edges == 0 && entering == 0)
        return set;
    if (entering & 1 && !shift->backward)
        return make(maker,
                    (DraftNode){{shifted(shift, set, level + 1, edges),
                                 edges ? shifted(shift, set, level + 1, edges - 1) : EMPTY_SET}});

    NodeId *note = (NodeId *)maker->notes.data + set * DEGREES + edges;
    if (*note)
        return *note - 1;
    const DraftNode from = draft_of(maker, set);
    DraftNode draft = {{EMPTY_SET}};
    for (uint32_t degree = 0; degree < (entering & 1 ? 1 : DEGREES); degree++) {
        const uint32_t linked = shift->backward ? degree + 1 : degree - 1;
        draft.child[degree] = shifted(shift, from.child[degree], level + 1, edges);
        if (touched & 1 && edges > 0 && linked < DEGREES)
            draft.child[degree] =
                ktour_set_union(maker, draft.child[degree],
                                shifted(shift, from.child[linked], level + 1, edges - 1));
    }
    const NodeId result = entering & 1 ? draft.child[0] : make(maker, draft);
    *note = result + 1;
    return result;
}

NodeId ktour_set_after(DiagramBuilder *maker, NodeId set, const Stage *stage)
{
    const EdgeShift shift = {maker, stage, false};
    if (!stage->was_in_frontier || set == EMPTY_SET)
        return shifted(&shift, set, 0, 2);
    NodeId after = EMPTY_SET;
    for (uint32_t degree = 0; degree < DEGREES; degree++)
        after = ktour_set_union(maker, after,
                                shifted(&shift, draft_of(maker, set).child[degree], 0, 2 - degree));
    return after;
}

NodeId ktour_set_before(DiagramBuilder *maker, NodeId set, const Stage *stage)
{
    const EdgeShift shift = {maker, stage, true};
    if (!stage->was_in_frontier)
        return shifted(&shift, set, 0, 2);
    DraftNode draft;
    for (uint32_t degree = 0; degree < DEGREES; degree++)
        draft.child[degree] = shifted(&shift, set, 0, 2 - degree);
    return make(maker, draft);
}

static void number_nodes(const DiagramBuilder *maker, NodeId node, NodeId *numbers, uint32_t *count)
{
    if (node < FIRST_DRAFT || numbers[node])
        return;
    for (uint32_t degree = 0; degree < DEGREES; degree++)
        number_nodes(maker, draft_of(maker, node).child[degree], numbers, count);
    numbers[node] = (*count)++;
}

/* The builder too has children before their parents. */
static void copy_nodes(const DiagramBuilder *maker, const NodeId *numbers, Node *nodes)
{
    nodes[PAST_LEVELS].before[DEGREES] = 1;
    for (NodeId old = FIRST_DRAFT; old < maker->node_count; old++)
        for (uint32_t degree = 0; numbers[old] && degree < DEGREES; degree++) {
            Node *node = &nodes[numbers[old]];
            node->child[degree] = numbers[draft_of(maker, old).child[degree]];
            const uint32_t sum = node->before[degree] + nodes[node->child[degree]].before[DEGREES];
            node->before[degree + 1] = MIN(sum, MAX_PATTERNS);
        }
}

Diagram *ktour_diagram_finish(DiagramBuilder *maker, NodeId set)
{
    if (!clear(maker, &maker->notes, maker->node_count * sizeof(NodeId)))
        return NULL;
    NodeId *numbers = maker->notes.data;
    uint32_t count = FIRST_DRAFT;
    numbers[PAST_LEVELS] = PAST_LEVELS;
    number_nodes(maker, set, numbers, &count);
    Diagram *diagram = ktour_budget_take(maker->budget, diagram_bytes(count));
    maker->failed = !diagram;
    if (!diagram)
        return NULL;
    diagram->node_count = count;
    diagram->root = numbers[set];
    copy_nodes(maker, numbers, diagram->nodes);
    return diagram;
}
