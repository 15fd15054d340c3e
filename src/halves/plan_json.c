/* Plans as ledgers state them; docs/halves.md defines the form. */
#include <stdlib.h>
#include <string.h>

#include "base/json.h"
#include "halves/plan.h"

enum {
    PLAN_VERSION = 2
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
static json_t *save_rule(const Bisection *bisection, Rule rule)
{
    Rules rules;
    ktour_rules_init(&rules, bisection);
    uint8_t separator[MAX_SEPARATOR], place_of[MAX_NETWORK];
    for (uint32_t place = ktour_separator_of(bisection, separator); place-- > 0;)
        place_of[separator[place]] = (uint8_t)place;
    json_t *comparisons = json_array();
    for (const Comparison *one = rules.lists[rule]; one < rules.lists[rule] + rules.lengths[rule];
         one++)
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
                     save_inner_edges(bisection), "swap", save_rule(bisection, SWAP_RULE), "keep",
                     save_rule(bisection, KEEP_RULE), "order", save_vertices(bisection, ~0U),
                     "units", save_units(plan));
}

bool ktour_halves_recognises(const json_t *saved)
{
    return json_integer_value(json_object_get(saved, "version")) == PLAN_VERSION;
}

/* The network's size if the name is no vertex's. */
static uint32_t vertex_named(const Network *network, const json_t *name)
{
    uint32_t vertex = 0;
    while (vertex < network->size && network->names[vertex] != json_integer_value(name))
        vertex++;
    return vertex;
}

static void load_side(Bisection *bisection, const json_t *names, Side side)
{
    for (size_t i = 0; i < json_array_size(names); i++)
        bisection->sides[vertex_named(bisection->network, json_array_get(names, i))] =
            (uint8_t)side;
}

static bool load_order(Bisection *bisection, const json_t *names)
{
    const uint32_t size = bisection->network->size;
    bool is_listed[MAX_NETWORK + 1] = {false};
    for (uint32_t i = 0; i < size; i++) {
        const uint32_t vertex = vertex_named(bisection->network, json_array_get(names, i));
        if (vertex == size || is_listed[vertex])
            return false;
        is_listed[vertex] = true;
        bisection->order[i] = (uint8_t)vertex;
    }
    return true;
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

static void load_inner_edges(Bisection *bisection, const json_t *saved)
{
    const Network *network = bisection->network;
    size_t next = 0;
    for (uint32_t edge = 0; edge < network->edge_count; edge++) {
        if (!is_inside_separator(bisection, edge))
            continue;
        json_t *own = save_edge(network, &network->edges[edge]);
        const bool is_listed = json_equal(own, json_array_get(saved, next));
        json_decref(own);
        bisection->half_of[edge] = is_listed ? FIRST_HALF : SECOND_HALF;
        next += is_listed;
    }
}

static bool load_bisection(Bisection *bisection, const json_t *saved)
{
    memset(bisection->sides, SECOND_HALF, sizeof bisection->sides);
    load_side(bisection, json_object_get(saved, "first_half"), FIRST_HALF);
    load_side(bisection, json_object_get(saved, "separator"), SEPARATOR);
    bisection->swap = load_symmetry(bisection->network, json_object_get(saved, "swap"));
    bisection->keep = load_symmetry(bisection->network, json_object_get(saved, "keep"));
    if (!ktour_go_together(bisection->network, bisection->swap, bisection->keep) ||
        !load_order(bisection, json_object_get(saved, "order")) ||
        !ktour_bisection_share_edges(bisection))
        return false;
    load_inner_edges(bisection, json_object_get(saved, "first_edges"));
    return true;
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
    if (!ktour_halves_could_count(&plan->bisection, &degrees))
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

static ktour_status damaged(const char *what, ktour_error *error)
{
    return FAIL(error, KTOUR_BAD_INPUT, "the sweep's plan has %s", what);
}

static ktour_status load_units(HalvesPlan *plan, const json_t *saved, ktour_error *error)
{
    uint8_t separator[MAX_SEPARATOR];
    const uint32_t depth = ktour_separator_of(&plan->bisection, separator);
    for (size_t i = 0; i < json_array_size(saved); i++) {
        Degrees degrees;
        if (i == MAX_HALVES_UNITS || !load_degrees(json_array_get(saved, i), depth, &degrees))
            return damaged("a malformed list of units", error);
        const HalvesUnit unit = ktour_halves_unit(plan, &degrees);
        TRY(ktour_halves_add_unit(plan, &unit, error));
    }
    const Degrees **units = malloc((plan->unit_count + 1) * sizeof(Degrees *));
    if (!units)
        return OUT_OF_MEMORY(error);
    for (uint32_t i = 0; i < plan->unit_count; i++)
        units[i] = &plan->units[i].degrees;
    const bool is_whole = is_covered(plan, (Degrees){0}, units, plan->unit_count);
    free(units);
    return is_whole ? KTOUR_OK : damaged("units that overlap or leave a gap", error);
}

/* Whatever was not read is checked by writing the plan out again. */
static ktour_status load(HalvesPlan *plan, const json_t *saved, ktour_error *error)
{
    plan->bisection.network = &plan->network;
    if (!load_bisection(&plan->bisection, saved))
        return damaged("no two halves of this board", error);
    plan->whole = ktour_forecast(&plan->bisection, NULL);
    TRY(load_units(plan, json_object_get(saved, "units"), error));
    json_t *again = ktour_halves_save(plan);
    if (!again)
        return OUT_OF_MEMORY(error);
    const bool same = json_equal(saved, again);
    json_decref(again);
    return same ? KTOUR_OK : damaged("fields that do not fit this problem", error);
}

ktour_status ktour_halves_load(const Term *term, const json_t *saved, void **untyped,
                               ktour_error *error)
{
    HalvesPlan *plan;
    ktour_status status = ktour_halves_begin(term, &plan, error);
    if (status == KTOUR_OK)
        status = load(plan, saved, error);
    if (status != KTOUR_OK)
        ktour_halves_free(plan);
    *untyped = status == KTOUR_OK ? plan : NULL;
    return status;
}
