#include "halves/transitions.h"

#include <string.h>

#include "base/parallel.h"
#include "states/counts.h"

/* Two bits for the degree of each active vertex, in a slot that it keeps while it is active. The
 * top bit is the parity of the odd edges so far. */
typedef uint64_t SlotPattern;

static const SlotPattern ALL_ENDS = UINT64_C(0x1555555555555555), ODD = UINT64_C(1) << 63;
static const SlotPattern HUB_SLOT = 1;
static const uint32_t DEAD = UINT32_MAX;

/* A stage's vertex, or its edge to a later one. A slot is given by its lower bit. */
typedef struct {
    SlotPattern slot, earlier_slots;
    uint32_t earlier_ends; /* that pinned vertices have left */
    bool odd;
} SlotEdge;

typedef struct {
    uint32_t least, most;
} DegreeRange;

typedef struct {
    SlotEdge own;
    DegreeRange range;
    bool is_free;
    uint32_t pinned_ends;
    SlotPattern touched;            /* the slots that can gain an edge */
    SlotPattern need_one, need_two; /* those whose vertices can no longer do with less */
    SlotPattern at_most_one;
    SlotPattern spent;             /* those of vertices that are not free and have no edge left */
    uint32_t edge_count, required; /* a bit for each edge that every tour takes */
    SlotEdge edges[MAX_LINKS];
} VertexStage;

typedef struct {
    Scratch patterns;
    uint32_t count;
} PatternLayer;

/* Where a source's transitions are, before the table is pruned. */
typedef struct {
    uint32_t first, past;
} TransitionRange;

typedef struct {
    uint32_t source_count;
    Scratch spans, transitions;
} DraftTable;

/* An entry of a hash table. It is free unless it has the table's current round. */
typedef struct {
    SlotPattern pattern;
    uint32_t number, round;
} Numbered;

typedef struct {
    Scratch entries;
    uint32_t shift, round;
} Numbering;

typedef struct {
    const Bisection *bisection;
    Budget *budget;
    const Control *control;
    HalfTables *tables;
    uint32_t half;
    Outcome outcome;
    uint32_t rank[MAX_NETWORK + 1]; /* in the order of a key's ends */
    SlotPattern slot_of[MAX_NETWORK + 1], used_slots;
    uint8_t left[MAX_NETWORK];
    bool is_done[MAX_NETWORK + 1];
    PatternLayer layer, next;
    Numbering groups, targets;
    Scratch grouping;
    DraftTable drafts[MAX_NETWORK];
} TableBuilder;

static DegreeRange range_of(const TableBuilder *builder, uint32_t vertex)
{
    const Bisection *bisection = builder->bisection;
    if (vertex == bisection->network->size)
        return (DegreeRange){0, 2};
    if (is_pinned(bisection, vertex)) {
        const uint32_t degree = degree_in_half(builder->half, bisection->pins.at[vertex]);
        return (DegreeRange){degree, degree};
    }
    uint32_t other = 0; /* edges in the other half */
    for (uint32_t i = 0; i < bisection->network->degrees[vertex]; i++)
        other += bisection->half_of[bisection->network->arcs[vertex][i].edge] != builder->half;
    return (DegreeRange){other < 2 ? 2 - other : 0, 2};
}

static bool is_usable(const TableBuilder *builder, const Arc *arc)
{
    return builder->bisection->half_of[arc->edge] == builder->half && !builder->is_done[arc->to];
}

static SlotEdge slot_edge(const TableBuilder *builder, uint32_t vertex, bool odd)
{
    SlotEdge edge = {builder->slot_of[vertex], .odd = odd};
    for (uint32_t other = 0; other < builder->bisection->network->size; other++)
        if (builder->rank[other] < builder->rank[vertex]) {
            edge.earlier_slots |= builder->slot_of[other];
            edge.earlier_ends += builder->is_done[other] && builder->bisection->pins.at[other] == 1;
        }
    return edge;
}

/* A vertex whose edges have all been chosen by its neighbours needs no stage, unless it is free. */
static bool is_spent(const TableBuilder *builder, uint32_t vertex)
{
    const Bisection *bisection = builder->bisection;
    return vertex < bisection->network->size && !is_free(bisection, vertex) &&
           builder->left[vertex] == 0;
}

static void retire(TableBuilder *builder, uint32_t vertex)
{
    builder->used_slots &= ~builder->slot_of[vertex];
    builder->slot_of[vertex] = 0;
    builder->is_done[vertex] = true;
}

static void note_bounds(const TableBuilder *builder, uint32_t vertex, VertexStage *step)
{
    const SlotPattern slot = builder->slot_of[vertex];
    const DegreeRange range = range_of(builder, vertex);
    step->touched |= slot;
    step->need_one |= range.least > 0 && range.least > builder->left[vertex] ? slot : 0;
    step->need_two |= range.least > 1 && builder->left[vertex] == 0 ? slot : 0;
    step->at_most_one |= range.most < 2 ? slot : 0;
    step->spent |= is_spent(builder, vertex) ? slot : 0;
}

/* False if the slots run out. */
static bool prepare_step(TableBuilder *builder, uint32_t vertex, VertexStage *step)
{
    const Network *network = builder->bisection->network;
    *step = (VertexStage){.range = range_of(builder, vertex),
                          .is_free = is_free(builder->bisection, vertex),
                          .pinned_ends = slot_edge(builder, network->size, false).earlier_ends};
    const Arc *arcs[MAX_LINKS];
    uint32_t count = 0;
    for (const Arc *arc = network->arcs[vertex];
         arc < network->arcs[vertex] + network->degrees[vertex]; arc++) {
        if (!is_usable(builder, arc))
            continue;
        const SlotPattern unused = ALL_ENDS & ~builder->used_slots;
        if (!builder->slot_of[arc->to])
            builder->used_slots |= builder->slot_of[arc->to] = unused & -unused;
        if (!builder->slot_of[arc->to])
            return false;
        if (arc->to < network->size)
            builder->left[arc->to]--;
        arcs[count++] = arc;
    }
    step->own = slot_edge(builder, vertex, false);
    step->edge_count = count;
    for (uint32_t i = 0; i < count; i++) {
        step->edges[i] = slot_edge(builder, arcs[i]->to, network->edges[arcs[i]->edge].odd);
        step->required |= (uint32_t)network->edges[arcs[i]->edge].is_required << i;
        note_bounds(builder, arcs[i]->to, step);
    }
    for (uint32_t i = 0; i < count; i++)
        if (is_spent(builder, arcs[i]->to))
            retire(builder, arcs[i]->to);
    retire(builder, vertex);
    return true;
}

/* Forgets all, and makes room for `most`. */
static bool start_numbering(Numbering *numbering, size_t most, Budget *budget)
{
    const uint32_t bits = bit_length(most + most / 4) + 1;
    numbering->shift = 64 - bits;
    numbering->round++;
    return scratch_reserve(&numbering->entries, sizeof(Numbered) << bits, budget);
}

static Numbered *home_of(const Numbering *numbering, SlotPattern pattern)
{
    return (Numbered *)numbering->entries.data +
           (pattern * UINT64_C(0x9e3779b97f4a7c15) >> numbering->shift);
}

/* A pattern that is new gets the number `fresh`. */
static uint32_t number_of(const Numbering *numbering, SlotPattern pattern, uint32_t fresh)
{
    Numbered *const first = numbering->entries.data, *entry = home_of(numbering, pattern);
    while (entry->round == numbering->round && entry->pattern != pattern)
        entry = entry == first + (UINT64_MAX >> numbering->shift) ? first : entry + 1;
    if (entry->round != numbering->round)
        *entry = (Numbered){pattern, fresh, numbering->round};
    return entry->number;
}

static uint8_t place_of(SlotPattern pattern, const SlotEdge *edge)
{
    return (uint8_t)(2 * (edge->earlier_ends + count_ends(pattern & edge->earlier_slots)) +
                     ((pattern & edge->slot) != 0));
}

static SlotPattern with_edge(SlotPattern pattern, const SlotEdge *edge)
{
    return (pattern + edge->slot) ^ (edge->odd ? ODD : 0);
}

/* Where the transitions of some sources go. */
typedef struct {
    const VertexStage *step;
    const Numbering *numbering;
    SlotPattern *targets;
    Transition *transitions;
    uint32_t target_count, transition_count;
} Drafting;

/* Adds the choice that gives the vertex this degree, if all that it touches can still be completed.
 */
FOR_EACH_VARIANT void add_choice(Drafting *out, SlotPattern target, uint32_t degree, uint8_t one,
                                 uint8_t other, uint8_t ends)
{
    const VertexStage *step = out->step;
    if (degree < step->range.least || degree > step->range.most ||
        ((step->at_most_one & target >> 1) | (step->need_two & ~(target >> 1)) |
         (step->need_one & ~(target | target >> 1))))
        return;
    target &= ~(3 * step->spent);
    out->targets[out->target_count] = target;
    const uint32_t number = number_of(out->numbering, target, out->target_count);
    out->target_count += number == out->target_count;
    out->transitions[out->transition_count++] =
        (Transition){number, one < other ? one : other, one < other ? other : one, ends,
                     (uint8_t)(step->is_free ? degree : 2)};
}

/* All that the vertex can do from a pattern: take no more edges, one or two. */
FOR_EACH_VARIANT void add_choices(Drafting *out, SlotPattern source)
{
    const VertexStage *step = out->step;
    const uint32_t degree =
        ((source & step->own.slot) != 0) + 2U * ((source & step->own.slot << 1) != 0);
    const uint8_t ends = (uint8_t)(step->pinned_ends + count_ends(source & ALL_ENDS));
    const SlotPattern rest = source & ~(3 * step->own.slot);
    if (!step->required)
        add_choice(out, rest, degree, NO_PLACE, NO_PLACE, ends);
    uint8_t places[MAX_LINKS];
    uint32_t usable = 0;
    for (uint32_t i = 0; degree < 2 && i < step->edge_count; i++) {
        places[i] = place_of(source, &step->edges[i]);
        usable |= (uint32_t)((source & step->edges[i].slot << 1) == 0) << i;
    }
    const uint8_t own = place_of(source, &step->own);
    for (uint32_t ones = usable; ones; ones &= ones - 1) {
        const uint32_t i = (uint32_t)__builtin_ctz(ones), due = step->required & ~(1U << i);
        const SlotPattern with_one = with_edge(rest, &step->edges[i]);
        if (!due)
            add_choice(out, with_one, degree + 1, own, places[i], ends);
        for (uint32_t others = degree ? 0 : usable & ~ones; others; others &= others - 1) {
            const uint32_t j = (uint32_t)__builtin_ctz(others);
            if (step->edges[j].slot != step->edges[i].slot && !(due & ~(1U << j)))
                add_choice(out, with_edge(with_one, &step->edges[j]), 2, places[i], places[j],
                           ends);
        }
    }
}

/* Sources that differ in a slot that the stage leaves alone share no target. This lists the sources
 * by groups that agree in all those, and where each group ends. Returns how many there are. */
static uint32_t group_sources(TableBuilder *builder, const VertexStage *step, uint32_t *sources,
                              uint32_t *ends, uint32_t *group_of)
{
    const SlotPattern *patterns = builder->layer.patterns.data;
    const SlotPattern alone = ~(3 * (step->touched | step->own.slot) | ODD);
    const uint32_t count = builder->layer.count;
    uint32_t groups = 0;
    for (uint32_t i = 0; i < count; i++) {
        __builtin_prefetch(
            home_of(&builder->groups, patterns[i + 16 < count ? i + 16 : i] & alone));
        ends[groups] = 0;
        group_of[i] = number_of(&builder->groups, patterns[i] & alone, groups);
        groups += group_of[i] == groups;
        ends[group_of[i]]++;
    }
    for (uint32_t group = 0, first = 0; group < groups; group++) {
        const uint32_t size = ends[group];
        ends[group] = first;
        first += size;
    }
    for (uint32_t i = 0; i < count; i++)
        sources[ends[group_of[i]]++] = i;
    return groups;
}

/* The targets of a group get numbers in a row. They are then made in a row too, so that their
 * sources are read from memory once, and after that from the cache. */
static bool draft_group(TableBuilder *builder, const VertexStage *step, const uint32_t *sources,
                        uint32_t source_count, DraftTable *draft, uint32_t *count)
{
    PatternLayer *to = &builder->next;
    const size_t most = (size_t)source_count * (1 + step->edge_count * (step->edge_count + 1) / 2);
    if (*count + most > MAX_PATTERNS ||
        !start_numbering(&builder->targets, most, builder->budget) ||
        !scratch_extend(&to->patterns, (to->count + most) * sizeof(SlotPattern), builder->budget) ||
        !scratch_extend(&draft->transitions, (*count + most) * sizeof(Transition), builder->budget))
        return false;
    Drafting out = {step,  &builder->targets, to->patterns.data, draft->transitions.data, to->count,
                    *count};
    const SlotPattern *patterns = builder->layer.patterns.data;
    for (const uint32_t *source = sources; source < sources + source_count; source++) {
        const uint32_t first = out.transition_count;
        __builtin_prefetch(patterns + source[8]);
        add_choices(&out, patterns[*source]);
        ((TransitionRange *)draft->spans.data)[*source] =
            (TransitionRange){first, out.transition_count};
    }
    to->count = out.target_count;
    *count = out.transition_count;
    return true;
}

static bool draft_stage(TableBuilder *builder, const VertexStage *step, DraftTable *draft)
{
    const size_t room = (draft->source_count = builder->layer.count) + (size_t)1;
    if (!start_numbering(&builder->groups, room / 2 + 1, builder->budget) ||
        !scratch_reserve(&builder->grouping, (3 * room + 8) * sizeof(uint32_t), builder->budget) ||
        !scratch_reserve(&draft->spans, room * sizeof(TransitionRange), builder->budget))
        return false;
    uint32_t *sources = builder->grouping.data, *ends = sources + room, count = 0;
    const uint32_t groups = group_sources(builder, step, sources, ends, ends + room);
    for (uint32_t group = 0, first = 0; group < groups; first = ends[group++])
        if (!draft_group(builder, step, sources + first, ends[group] - first, draft, &count))
            return false;
    const PatternLayer old = builder->layer;
    builder->layer = builder->next;
    builder->next = (PatternLayer){old.patterns, 0};
    return true;
}

/* The ends of a key are in the order of their vertices, so that the finished ones come first. But
 * the vertices that are pinned before any is finished can go ahead of all: their ends then stay in
 * the top digits, which leaves most splices within a block. They are done by the time that one is
 * finished, so every splice still lies past all finished ends. */
static void begin_half(TableBuilder *builder)
{
    const Bisection *bisection = builder->bisection;
    const Network *network = bisection->network;
    bool has_met_free = false;
    for (uint32_t i = 0; i < network->size; i++) {
        const uint32_t vertex = bisection->order[i];
        has_met_free |= is_free(bisection, vertex);
        builder->rank[vertex] =
            i + (is_pinned(bisection, vertex) && !has_met_free ? 0 : MAX_NETWORK);
        builder->is_done[vertex] = bisection->sides[vertex] == other_half(builder->half) ||
                                   range_of(builder, vertex).most == 0;
    }
    for (uint32_t vertex = 0; vertex < network->size; vertex++)
        for (uint32_t i = 0; i < network->degrees[vertex]; i++)
            builder->left[vertex] += is_usable(builder, &network->arcs[vertex][i]);
    builder->rank[network->size] = UINT32_MAX;
    builder->used_slots = builder->slot_of[network->size] = HUB_SLOT;
}

static Outcome go_forward(TableBuilder *builder)
{
    HalfTables *tables = builder->tables;
    const Bisection *bisection = builder->bisection;
    const uint32_t size = bisection->network->size;
    begin_half(builder);
    if (!scratch_reserve(&builder->layer.patterns, sizeof(SlotPattern), builder->budget))
        return NO_ROOM;
    builder->layer.count = 1;
    uint32_t depth = 0;
    for (const uint8_t *vertex = bisection->order; vertex < bisection->order + size; vertex++) {
        if (builder->is_done[*vertex])
            continue;
        const uint32_t stage = tables->stage_count++;
        if (is_free(bisection, *vertex))
            tables->stage_of[depth++] = stage;
        VertexStage step;
        if (!prepare_step(builder, *vertex, &step))
            return TOO_WIDE;
        tables->stages[stage].is_branching = step.is_free;
        tables->stages[stage].only_picks = step.is_free && step.edge_count == 0;
        if (!draft_stage(builder, &step, &builder->drafts[stage]))
            return NO_ROOM;
        if (should_stop(builder->control))
            return STOPPED;
    }
    tables->stage_of[depth] = tables->stage_count;
    tables->pinned_ends = slot_edge(builder, size, false).earlier_ends;
    return DONE;
}

static Ending ending_of(const PatternLayer *last, uint32_t number)
{
    const SlotPattern pattern = ((const SlotPattern *)last->patterns.data)[number];
    return (Ending){(uint8_t)(pattern & (3 * HUB_SLOT)), (pattern & ODD) != 0};
}

static void free_draft(DraftTable *draft, Budget *budget)
{
    ktour_scratch_free(&draft->spans, budget);
    ktour_scratch_free(&draft->transitions, budget);
}

/* Given the new numbers of a draft's targets, makes the table, and numbers its sources. */
static bool prune(const DraftTable *draft, const uint32_t *targets, uint32_t *sources, Table *table,
                  Budget *budget)
{
    const TransitionRange *spans = draft->spans.data;
    const Transition *all = draft->transitions.data;
    uint32_t count = 0;
    for (uint32_t source = 0; source < draft->source_count; source++) {
        const uint32_t before = count;
        __builtin_prefetch(all + spans[source + 16 < draft->source_count ? source + 16 : 0].first);
        for (uint32_t i = spans[source].first; i < spans[source].past; i++)
            count += targets[all[i].target] != DEAD;
        sources[source] = count > before ? table->source_count++ : DEAD;
    }
    table->bytes =
        (count + AT_ONCE) * sizeof(Transition) + (table->source_count + 1) * sizeof(uint32_t);
    table->transitions = ktour_budget_take(budget, table->bytes);
    if (!table->transitions)
        return false;
    table->first = (uint32_t *)(table->transitions + count + AT_ONCE);
    count = 0;
    for (uint32_t source = 0; source < draft->source_count; source++) {
        __builtin_prefetch(all + spans[source + 16 < draft->source_count ? source + 16 : 0].first);
        if (sources[source] == DEAD)
            continue;
        for (uint32_t i = spans[source].first; i < spans[source].past; i++) {
            table->transitions[count] = all[i];
            count += (table->transitions[count].target = targets[all[i].target]) != DEAD;
        }
        table->first[sources[source] + 1] = count;
    }
    return true;
}

static void go_backward(void *context, size_t half, uint32_t thread)
{
    TableBuilder *const builders = context, *builder = &builders[half];
    (void)thread;
    HalfTables *tables = builder->tables;
    const PatternLayer *last = &builder->layer, *others_last = &builders[!half].layer;
    Budget *budget = builder->budget;
    Scratch numbers[2] = {{0}};
    bool fits = scratch_reserve(&numbers[0], MAX_ENDINGS * sizeof(uint32_t), budget);
    uint32_t count = 0;
    for (uint32_t i = 0; fits && i < last->count; i++) {
        bool is_matched = false;
        for (uint32_t j = 0; j < others_last->count; j++)
            is_matched |= endings_match(builder->bisection->network, ending_of(last, i),
                                        ending_of(others_last, j));
        tables->endings[count] = ending_of(last, i);
        ((uint32_t *)numbers[0].data)[i] = is_matched ? count++ : DEAD;
    }
    for (uint32_t stage = tables->stage_count, now = 0; fits && stage-- > 0; now = !now) {
        DraftTable *draft = &builder->drafts[stage];
        Table *table = &tables->stages[stage];
        table->target_count = count;
        fits = scratch_reserve(&numbers[!now], draft->source_count * sizeof(uint32_t), budget) &&
               prune(draft, numbers[now].data, numbers[!now].data, table, budget);
        count = table->source_count;
        free_draft(draft, budget);
    }
    ktour_scratch_free(&numbers[0], budget);
    ktour_scratch_free(&numbers[1], budget);
    builder->outcome = fits ? DONE : NO_ROOM;
}

static void draft_half(void *builders, size_t half, uint32_t thread)
{
    TableBuilder *builder = (TableBuilder *)builders + half;
    (void)thread;
    builder->outcome = go_forward(builder);
    ktour_scratch_free(&builder->next.patterns, builder->budget);
    ktour_scratch_free(&builder->groups.entries, builder->budget);
    ktour_scratch_free(&builder->targets.entries, builder->budget);
    ktour_scratch_free(&builder->grouping, builder->budget);
}

Outcome ktour_tables_build(HalfTables tables[HALVES], const Bisection *bisection, Budget *budget,
                           uint32_t threads, const Control *control)
{
    memset(tables, 0, HALVES * sizeof *tables);
    TableBuilder builders[HALVES] = {{bisection, budget, control, tables, .half = FIRST_HALF},
                                     {bisection, budget, control, tables + 1, .half = SECOND_HALF}};
    ktour_share_tasks(threads, HALVES, draft_half, builders);
    if (builders[FIRST_HALF].outcome == DONE && builders[SECOND_HALF].outcome == DONE)
        ktour_share_tasks(threads, HALVES, go_backward, builders);
    for (uint32_t half = 0; half < HALVES; half++) {
        ktour_scratch_free(&builders[half].layer.patterns, budget);
        for (uint32_t stage = 0; stage < tables[half].stage_count; stage++)
            free_draft(&builders[half].drafts[stage], budget);
    }
    return builders[builders[FIRST_HALF].outcome == DONE].outcome;
}

void ktour_tables_free(HalfTables tables[HALVES], Budget *budget)
{
    for (uint32_t half = 0; half < HALVES; half++)
        while (tables[half].stage_count > 0) {
            Table *table = &tables[half].stages[--tables[half].stage_count];
            ktour_budget_give(budget, table->transitions, table->bytes);
            ktour_scratch_free(&table->is_live, budget);
        }
}
