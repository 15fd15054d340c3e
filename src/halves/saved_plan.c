/* Plans as ledgers state them; docs/ledger.md defines the form. */
#include <stdlib.h>
#include <string.h>

#include "base/json.h"
#include "halves/plan.h"

enum {
    PLAN_VERSION = 2,
    FIELDS = 8 /* one that is unknown might change the units */
};

static json_t *save_vertices(const Bisection *bisection, uint32_t sides)
{
    json_t *names = json_array();
    for (uint32_t i = 0; i < bisection->network->size; i++)
        if (sides >> bisection->sides[bisection->order[i]] & 1)
            names =
                json_append(names, json_integer(bisection->network->names[bisection->order[i]]));
    return names;
}

static json_t *save_edge(const Network *network, const Edge *edge)
{
    const uint32_t later = edge->ends[1];
    json_t *saved =
        json_pack("[Io]", (json_int_t)network->names[edge->ends[0]],
                  later < network->size ? json_integer(network->names[later]) : json_string("hub"));
    return edge->odd ? json_append(saved, json_string("odd")) : saved;
}

static json_t *save_inner_edges(const Bisection *bisection)
{
    const Network *network = bisection->network;
    json_t *edges = json_array();
    for (uint32_t edge = 0; edge < network->edge_count; edge++)
        if (is_inside_separator(bisection, edge) && bisection->half_of[edge] == FIRST_HALF)
            edges = json_append(edges, save_edge(network, &network->edges[edge]));
    return edges;
}

/* The comparisons of a rule, by places in the separator. */
static json_t *save_rule(const HalvesPlan *plan, Rule rule)
{
    const Bisection *bisection = &plan->bisection;
    uint8_t separator[MAX_SEPARATOR], place_of[MAX_NETWORK];
    for (uint32_t place = ktour_separator_of(bisection, separator); place-- > 0;)
        place_of[separator[place]] = (uint8_t)place;
    json_t *comparisons = json_array();
    const Comparison *const list = plan->rules.lists[rule];
    for (const Comparison *one = list; one < list + plan->rules.lengths[rule]; one++)
        comparisons = json_append(
            comparisons, json_pack(rule == SWAP_RULE ? "[ii]" : "[iiii]", place_of[one->left.own],
                                   place_of[one->left.swapped], place_of[one->right.own],
                                   place_of[one->right.swapped]));
    const uint32_t symmetry = rule == SWAP_RULE ? bisection->swap : bisection->keep;
    return json_pack("{si so}", "symmetry", bisection->network->symmetry_names[symmetry], "compare",
                     comparisons);
}

static json_t *save_units(const HalvesPlan *plan)
{
    json_t *units = json_array();
    for (const HalvesUnit *unit = plan->units; unit < plan->units + plan->unit_count; unit++) {
        char digits[MAX_SEPARATOR + 1] = "";
        for (uint32_t i = 0; i < unit->degrees.length; i++)
            digits[i] = (char)('0' + unit->degrees.degrees[i]);
        units = json_append(units, json_string(digits));
    }
    return units;
}

json_t *ktour_halves_save(const void *untyped)
{
    const HalvesPlan *plan = untyped;
    const Bisection *bisection = &plan->bisection;
    return json_pack("{si so so so so so so so}", "version", PLAN_VERSION, "separator",
                     save_vertices(bisection, 1 << SEPARATOR), "first_half",
                     save_vertices(bisection, 1 << FIRST_HALF), "first_edges",
                     save_inner_edges(bisection), "swap", save_rule(plan, SWAP_RULE), "keep",
                     save_rule(plan, KEEP_RULE), "order", save_vertices(bisection, ~0U), "units",
                     save_units(plan));
}

/* The network's size if the name is no vertex's. */
static uint32_t vertex_named(const Network *network, const json_t *name)
{
    uint32_t vertex = 0;
    while (vertex < network->size && network->names[vertex] != json_index(name))
        vertex++;
    return vertex;
}

/* Takes the vertices out of the second half, where all are at first. */
static bool load_side(Bisection *bisection, const json_t *names, Side side)
{
    for (size_t i = 0; i < json_array_size(names); i++) {
        const uint32_t vertex = vertex_named(bisection->network, json_array_get(names, i));
        if (vertex == bisection->network->size || bisection->sides[vertex] != SECOND_HALF)
            return false;
        bisection->sides[vertex] = (uint8_t)side;
    }
    return true;
}

/* Units list their degrees in the order of the separator, so the whole order must agree with it. */
static bool load_order(Bisection *bisection, const json_t *names, const json_t *separator)
{
    const uint32_t size = bisection->network->size;
    bool is_listed[MAX_NETWORK + 1] = {false};
    for (uint32_t i = 0, place = 0; i < size; i++) {
        const json_t *name = json_array_get(names, i);
        const uint32_t vertex = vertex_named(bisection->network, name);
        if (vertex == size || is_listed[vertex] ||
            (bisection->sides[vertex] == SEPARATOR &&
             !json_equal(name, json_array_get(separator, place++))))
            return false;
        is_listed[vertex] = true;
        bisection->order[i] = (uint8_t)vertex;
    }
    return json_array_size(names) == size;
}

/* The identity if it is none of the network's. */
static uint32_t load_symmetry(const Network *network, const json_t *rule)
{
    uint32_t symmetry = network->symmetry_count - 1;
    while (symmetry > 0 && network->symmetry_names[symmetry] !=
                               json_integer_value(json_object_get(rule, "symmetry")))
        symmetry--;
    return symmetry;
}

/* Moves an edge inside the separator to the first half. Its ends may come in either order, and of
 * two edges that are alike either will do. */
static bool load_inner_edge(Bisection *bisection, json_t *saved)
{
    const Network *network = bisection->network;
    json_t *one, *other;
    const char *mark = "";
    const bool is_odd = json_unpack(saved, "[oos!]", &one, &other, &mark) == 0;
    if (is_odd ? strcmp(mark, "odd") != 0 : json_unpack(saved, "[oo!]", &one, &other) != 0)
        return false;
    const uint32_t from = vertex_named(network, one), to = vertex_named(network, other);
    const bool is_hub = json_is_string(other) && strcmp(json_string_value(other), "hub") == 0;
    if (from == network->size || (to == network->size && !is_hub))
        return false;
    for (const Arc *arc = network->arcs[from]; arc < network->arcs[from] + network->degrees[from];
         arc++)
        if (arc->to == to && network->edges[arc->edge].odd == is_odd &&
            is_inside_separator(bisection, arc->edge) &&
            bisection->half_of[arc->edge] == SECOND_HALF) {
            bisection->half_of[arc->edge] = FIRST_HALF;
            return true;
        }
    return false;
}

static bool load_inner_edges(Bisection *bisection, const json_t *saved)
{
    for (uint32_t edge = 0; edge < bisection->network->edge_count; edge++)
        if (is_inside_separator(bisection, edge))
            bisection->half_of[edge] = SECOND_HALF;
    for (size_t i = 0; i < json_array_size(saved); i++)
        if (!load_inner_edge(bisection, json_array_get(saved, i)))
            return false;
    return json_is_array(saved);
}

static bool load_bisection(Bisection *bisection, const json_t *saved)
{
    const json_t *separator = json_object_get(saved, "separator");
    memset(bisection->sides, SECOND_HALF, sizeof bisection->sides);
    bisection->swap = load_symmetry(bisection->network, json_object_get(saved, "swap"));
    bisection->keep = load_symmetry(bisection->network, json_object_get(saved, "keep"));
    return load_side(bisection, json_object_get(saved, "first_half"), FIRST_HALF) &&
           load_side(bisection, separator, SEPARATOR) &&
           ktour_go_together(bisection->network, bisection->swap, bisection->keep) &&
           load_order(bisection, json_object_get(saved, "order"), separator) &&
           ktour_bisection_share_edges(bisection) &&
           load_inner_edges(bisection, json_object_get(saved, "first_edges"));
}

static bool load_degrees(const json_t *saved, uint32_t most, Degrees *degrees)
{
    const char *digits = json_string_value(saved);
    *degrees = (Degrees){0};
    for (; digits && *digits >= '0' && *digits <= '2' && degrees->length < most; digits++)
        degrees->degrees[degrees->length++] = (uint8_t)(*digits - '0');
    return digits && *digits == '\0';
}

/* Whether each tour that begins with `degrees` and could count is in just one of these units, which
 * all begin so too. Shuffles them. */
static bool is_covered(const HalvesPlan *plan, Degrees degrees, const Degrees **units,
                       uint32_t count)
{
    if (!ktour_halves_could_count(plan, &degrees))
        return count == 0;
    for (uint32_t i = 0; i < count; i++)
        if (units[i]->length == degrees.length)
            return count == 1;
    const uint32_t depth = degrees.length++;
    bool is_whole = count > 0;
    for (uint8_t degree = 0; is_whole && degree <= 2; degree++) {
        uint32_t found = 0;
        for (uint32_t i = 0; i < count; i++)
            if (units[i]->degrees[depth] == degree) {
                const Degrees *unit = units[i];
                units[i] = units[found];
                units[found++] = unit;
            }
        degrees.degrees[depth] = degree;
        is_whole = is_covered(plan, degrees, units, found);
        units += found;
        count -= found;
    }
    return is_whole;
}

ktour_status ktour_halves_check_cover(const HalvesPlan *plan, Error *error)
{
    const Degrees **units = malloc((plan->unit_count + 1) * sizeof(Degrees *));
    if (!units)
        return OUT_OF_MEMORY(error);
    for (uint32_t i = 0; i < plan->unit_count; i++)
        units[i] = &plan->units[i].degrees;
    const bool is_whole = is_covered(plan, (Degrees){0}, units, plan->unit_count);
    free(units);
    return is_whole ? KTOUR_OK : damaged_sweep("units that overlap or leave a gap", error);
}

static ktour_status load_units(HalvesPlan *plan, const json_t *saved, Error *error)
{
    const uint32_t depth = plan->bisection.separator_size;
    for (size_t i = 0; i < json_array_size(saved); i++) {
        Degrees degrees;
        if (i == MAX_HALVES_UNITS || !load_degrees(json_array_get(saved, i), depth, &degrees))
            return damaged_sweep("a malformed list of units", error);
        const HalvesUnit unit = ktour_halves_unit(plan, &degrees);
        TRY(ktour_halves_add_unit(plan, &unit, error));
    }
    return ktour_halves_check_cover(plan, error);
}

/* A rule follows from its symmetry and the halves. With other comparisons, the recorded units would
 * have other weights than those still to be counted. */
static ktour_status check_rule(const HalvesPlan *plan, Rule rule, const json_t *saved, Error *error)
{
    json_t *own = save_rule(plan, rule);
    if (!own)
        return OUT_OF_MEMORY(error);
    const bool is_same = json_equal(saved, own);
    json_decref(own);
    return is_same ? KTOUR_OK
                   : damaged_sweep("a rule of symmetry that does not fit its halves", error);
}

ktour_status ktour_halves_load(const Term *term, json_t *saved, uint64_t memory, void **made,
                               Error *error)
{
    TRY(ktour_halves_begin(term, made, error));
    HalvesPlan *plan = *made;
    plan->bisection.network = &plan->network;
    if (json_object_size(saved) != FIELDS ||
        json_integer_value(json_object_get(saved, "version")) != PLAN_VERSION)
        return damaged_sweep("a form that this release does not know", error);
    if (!load_bisection(&plan->bisection, saved))
        return damaged_sweep("no two halves of this board", error);
    ktour_rules_init(&plan->rules, &plan->bisection);
    TRY(check_rule(plan, SWAP_RULE, json_object_get(saved, "swap"), error));
    TRY(check_rule(plan, KEEP_RULE, json_object_get(saved, "keep"), error));
    plan->whole = ktour_forecast(&plan->bisection, &plan->rules);
    TRY(load_units(plan, json_object_get(saved, "units"), error));
    ktour_halves_allow_for_memory(plan, memory);
    return KTOUR_OK;
}
