/* Every unit of a sweep against the reference search. */
#include <string.h>

#include "../support/reference.h"
#include "halves_helpers.h"
#include "sweep/plan.h"

/* The tours of the reference search, sorted into units just as the docs say. */
typedef struct {
    const Problem *problem;
    Symmetry symmetry;
    SymmetryGroup group;
    const json_t *plan;
    bool cycles;
    uint64_t counts[200];
} Sorter;

static bool has_move(const Sorter *sorter, const Square *tour, uint32_t length, Square a, Square b)
{
    for (uint32_t i = sorter->cycles ? 0 : 1; i < length; i++) {
        const Square previous = tour[(i + length - 1) % length];
        if ((previous == a && tour[i] == b) || (previous == b && tour[i] == a))
            return true;
    }
    return false;
}

static bool is_symmetric(const Sorter *sorter, const Square *tour, uint32_t length)
{
    const Board *board = &sorter->problem->board;
    const Symmetry symmetry = sorter->symmetry;
    for (uint32_t i = 1; i < length + sorter->cycles; i++)
        if (!has_move(sorter, tour, length,
                      ktour_image(board, &sorter->group, symmetry, tour[i - 1]),
                      ktour_image(board, &sorter->group, symmetry, tour[i % length])))
            return false;
    return true;
}

static uint64_t weight_of(const Sorter *sorter, Square start)
{
    const json_t *starts = json_object_get(sorter->plan, "starts");
    for (size_t i = 0; i < json_array_size(starts); i++)
        if (json_integer_value(json_array_get(json_array_get(starts, i), 0)) == start)
            return (uint64_t)json_integer_value(json_array_get(json_array_get(starts, i), 1));
    return json_is_null(starts);
}

static void sort_by_cuts(const Square *tour, uint32_t length, void *context)
{
    Sorter *sorter = context;
    if (sorter->symmetry != IDENTITY && !is_symmetric(sorter, tour, length))
        return;
    const json_t *branch = json_object_get(sorter->plan, "tree");
    while (json_is_object(branch)) {
        const json_t *among = json_object_get(branch, "among");
        const Square square = (Square)json_integer_value(json_object_get(branch, "square"));
        size_t moves = 0;
        for (size_t i = 0; i < json_array_size(among); i++)
            moves += has_move(sorter, tour, length, square,
                              (Square)json_integer_value(json_array_get(among, i)));
        branch = json_array_get(json_object_get(branch, "parts"), moves);
    }
    sorter->counts[json_integer_value(branch)] += weight_of(sorter, tour[0]);
}

static bool lists(const json_t *list, json_t *item)
{
    bool is_listed = false;
    for (size_t i = 0; i < json_array_size(list); i++)
        is_listed |= json_equal(json_array_get(list, i), item);
    json_decref(item);
    return is_listed;
}

static bool is_in_first_half(const Sorter *sorter, Square own, Square other)
{
    const json_t *edges = json_object_get(sorter->plan, "first_edges");
    if (other == NO_SQUARE)
        return lists(edges, json_pack("[is]", own, "hub")) ||
               lists(edges, json_pack("[iss]", own, "hub", "odd"));
    return lists(json_object_get(sorter->plan, "first_half"), json_integer(other)) ||
           lists(edges, json_pack("[ii]", own, other)) ||
           lists(edges, json_pack("[ii]", other, own));
}

static uint64_t weight_by_rule(const json_t *rule, const char *degrees, bool has_swap)
{
    const json_t *comparisons = json_object_get(rule, "compare");
    for (size_t i = 0; i < json_array_size(comparisons); i++) {
        const json_t *places = json_array_get(comparisons, i);
        int values[4] = {0};
        for (size_t j = 0; j < json_array_size(places); j++) {
            const int degree = degrees[json_integer_value(json_array_get(places, j))] - '0';
            values[j] = j % 2 && has_swap ? 2 - degree : degree;
        }
        for (size_t j = 0; j < 2 && json_array_size(places) == 4; j++) {
            const int one = values[2 * j], other = values[2 * j + 1];
            values[j] = one < other ? 3 * one + other : 3 * other + one;
        }
        if (values[0] != values[1])
            return values[0] < values[1] ? 2 : 0;
    }
    return 1;
}

/* For tours with no fixed square and no symmetry. */
static void sort_by_degrees(const Square *tour, uint32_t length, void *context)
{
    Sorter *sorter = context;
    const json_t *separator = json_object_get(sorter->plan, "separator");
    char degrees[MAX_SEPARATOR + 1] = "";
    for (size_t i = 0; i < json_array_size(separator); i++) {
        uint32_t at = 0;
        while (tour[at] != json_integer_value(json_array_get(separator, i)))
            at++;
        const Square before =
            at > 0 || sorter->cycles ? tour[(at + length - 1) % length] : NO_SQUARE;
        const Square after =
            at + 1 < length || sorter->cycles ? tour[(at + 1) % length] : NO_SQUARE;
        degrees[i] = (char)('0' + is_in_first_half(sorter, tour[at], before) +
                            is_in_first_half(sorter, tour[at], after));
    }
    const json_t *swap = json_object_get(sorter->plan, "swap");
    const bool has_swap = json_integer_value(json_object_get(swap, "symmetry")) != 0;
    const uint64_t weight =
        weight_by_rule(swap, degrees, has_swap) *
        weight_by_rule(json_object_get(sorter->plan, "keep"), degrees, has_swap);
    const json_t *units = json_object_get(sorter->plan, "units");
    for (size_t unit = 0; unit < json_array_size(units); unit++) {
        const char *beginning = json_string_value(json_array_get(units, unit));
        if (strncmp(degrees, beginning, strlen(beginning)) == 0)
            sorter->counts[unit] += weight;
    }
}

/* Compares every unit with the reference search, and returns their sum. Frees the plan. */
static uint64_t check_units(const Task *task, const Engine *engine, json_t *saved)
{
    const Term *term = &task->term;
    Error error;
    void *plan;
    assert_ok(engine->load(term, saved, UINT64_MAX, &plan, &error));
    Problem problem = task->problem;
    problem.kind = term->kind;
    const bool closed = problem.kind == TOUR_CLOSED;
    const bool undirected = term->symmetry != IDENTITY || (closed && !has_fixed_squares(&problem));
    const uint64_t readings = !undirected ? 1 : closed ? 2 * board_squares(&problem.board) : 2;
    Sorter sorter = {&problem,
                     term->symmetry,
                     ktour_symmetries(&problem.board),
                     saved,
                     closed && problem.prefix_length + (problem.end != NO_SQUARE) <= 1,
                     {0}};
    const uint64_t units = engine->summary(plan).units;
    uint64_t counts[LENGTH_OF(sorter.counts)] = {0}, total = 0;
    assert_in_range(units, 0, LENGTH_OF(counts));
    reference_count(&problem, engine == &ktour_halves ? sort_by_degrees : sort_by_cuts, &sorter);
    count_units(engine, plan, 2, AMPLE.memory, counts);
    for (uint64_t unit = 0; unit < units; total += counts[unit++])
        if (counts[unit] * readings != sorter.counts[unit])
            fail_msg("%s, symmetry %d: unit %d has %lu tours, not %lu; plan %s",
                     problem_text(&problem).text, term->symmetry, (int)unit, counts[unit],
                     (unsigned long)(sorter.counts[unit] / readings), json_dumps(saved, 0));
    json_decref(saved);
    return total;
}

enum {
    CUT_UNITS = 12
};

static json_t *random_branch(const Multigraph *graph, uint32_t depth, Random *random)
{
    for (uint32_t tries = depth; tries > 0 && graph->size > 2; tries--) {
        const Cut cut = {random_below(random, graph->size), random_below(random, graph->size), 0};
        if (!is_in_frontier(graph, cut.vertex, cut.layer))
            continue;
        const Graph *source = graph->source;
        const Vertex own = graph->vertices[cut.vertex].first;
        json_t *among = json_array(), *parts = json_array();
        for (const Vertex *other = neighbours_of(source, own);
             other < neighbours_of(source, own + 1); other++)
            if (graph->quotient.orbit_of[*other] < cut.layer)
                json_array_append_new(among, json_integer(source->names[*other]));
        for (uint32_t degree = 0; degree < DEGREES; degree++)
            json_array_append_new(parts, random_branch(graph, depth - 1, random));
        return json_pack("{si so so}", "square", (int)source->names[own], "among", among, "parts",
                         parts);
    }
    return json_integer(random_below(random, CUT_UNITS));
}

/* A tree of cuts, as ledgers of format 1 have. */
static json_t *random_cuts(const Term *term, bool other_way, Random *random)
{
    SweepPlan *plan = plain_plan_of(term, other_way);
    const Multigraph *graph = &plan->graph;
    json_t *saved = ktour_plain_sweep.save(plan), *starts = json_array();
    json_t *tree = random_branch(graph, random_below(random, 5), random);
    for (const Orbit *vertex = graph->vertices; vertex < graph->vertices + graph->size; vertex++)
        if (vertex->start_weight > 0)
            json_array_append_new(starts,
                                  json_pack("[ii]", (int)graph->source->names[vertex->first],
                                            (int)(vertex->start_weight * graph->factor)));
    if (graph->weighs_starts && json_is_object(tree))
        json_object_set(saved, "starts", starts);
    json_object_update_new(saved, json_pack("{si so}", "units", CUT_UNITS, "tree", tree));
    json_decref(starts);
    ktour_plain_sweep.free(plan);
    return saved;
}

static uint32_t counted_in_halves;

/* Checks random plans of both sweeps, and the same term in one unit. Returns the count. */
static uint64_t check_term(const Task *task, Random *random)
{
    const Term *term = &task->term;
    const bool other_way = random_below(random, 2);
    const uint64_t total =
        check_units(task, &ktour_plain_sweep, random_cuts(term, other_way, random));
    assert_int_equal(strtoull(count_of(term, !other_way, 1).digits, NULL, 10), total);
    HalvesPlan *halves = random_halves(term, random);
    if (!halves)
        return total;
    counted_in_halves += total > 0;
    json_t *saved = ktour_halves.save(halves);
    const uint64_t again =
        strtoull(total_of_plan(&ktour_halves, halves, 2, AMPLE.memory).digits, NULL, 10);
    if (term->symmetry == IDENTITY && !has_fixed_vertices(term))
        check_units(task, &ktour_halves, json_incref(saved));
    json_decref(saved);
    if (again != total)
        fail_msg("%s, kind %d, symmetry %d: %lu in halves, not %lu",
                 problem_text(&task->problem).text, term->kind, term->symmetry, again, total);
    return total;
}

TEST(random_terms_agree_with_the_reference_unit_by_unit)
{
    Random random = {1};
    uint32_t with_tours = counted_in_halves = 0;
    for (uint32_t i = 0; i < 700; i++) {
        Task *task = task_for(random_problem(&random));
        if (task->term.kind == TOUR_STRICTLY_OPEN && !has_fixed_vertices(&task->term))
            task->term.kind = TOUR_OPEN;
        with_tours += check_term(task, &random) > 0;
        free_task(task);
    }
    assert_in_range(with_tours, 250, 700);
    assert_in_range(counted_in_halves, 200, 700);
}

/* Returns how many of the terms have tours. Takes over the problem. */
static uint32_t check_symmetric_terms(Problem problem, Random *random)
{
    Task *task = task_for(problem);
    const SymmetryGroup group = ktour_symmetries(&problem.board);
    uint32_t with_tours = 0;
    for (uint32_t i = 1; i < group.order; i++)
        for (uint32_t kind = TOUR_OPEN; kind <= TOUR_STRICTLY_OPEN; kind++) {
            task->term.symmetry = group.members[i];
            task->term.kind = (TourKind)kind;
            with_tours += check_term(task, random) > 0;
        }
    free_task(task);
    return with_tours;
}

TEST(random_symmetric_terms_agree_with_the_reference)
{
    Random random = {2};
    uint32_t with_tours = counted_in_halves = 0;
    for (uint32_t i = 0; i < 300; i++)
        with_tours += check_symmetric_terms(random_free_problem(&random), &random);
    assert_true(counted_in_halves > 50);
    assert_true(with_tours > 100);
}

/* Keeps the squares whose orbits under a quarter turn have a bit in `orbits`. */
static Problem turnable_problem(uint32_t side, Leaper leaper, uint32_t orbits)
{
    Error error;
    Problem problem;
    assert_ok(ktour_problem_init(&problem, side, side, leaper, &error));
    const SymmetryGroup group = ktour_symmetries(&problem.board);
    for (uint32_t i = 0; i < side / 2 * ((side + 1) / 2); i++) {
        Square square = square_at(&problem.board, i % (side / 2), i / (side / 2));
        for (uint32_t turn = 0; turn < 4 && !(orbits >> i & 1); turn++) {
            assert_ok(ktour_board_remove(&problem.board, square, &error));
            square = ktour_image(&problem.board, &group, TRANSPOSE | FLIP_COLS, square);
        }
    }
    if (side % 2)
        assert_ok(ktour_board_remove(&problem.board, side * side / 2, &error));
    return problem;
}

TEST(quarter_turns_and_tiny_quotients_are_right)
{
    static const Leaper leapers[] = {{0, 1}, {1, 1}, {1, 2}, {1, 3}, {0, 2}};
    Random random = {3};
    uint32_t with_tours = 0;
    for (uint32_t side = 2; side <= 5; side++)
        for (uint32_t orbits = 1; orbits < 1U << (side / 2 * ((side + 1) / 2)); orbits++)
            for (uint32_t i = 0; i < LENGTH_OF(leapers) && __builtin_popcount(orbits) < 5; i++)
                with_tours +=
                    check_symmetric_terms(turnable_problem(side, leapers[i], orbits), &random);
    assert_true(with_tours > 100);
}

TEST(the_smallest_rectangles_are_right)
{
    Error error;
    Random random = {4};
    for (uint32_t shape = 0; shape < 4 * 5 * 2; shape++) {
        Problem problem;
        assert_ok(ktour_problem_init(&problem, 1 + shape % 4, 1 + shape / 4 % 5,
                                     shape < 20 ? (Leaper){0, 1} : KNIGHT, &error));
        check_symmetric_terms(problem, &random);
        Task *task = task_for(problem);
        check_term(task, &random);
        task->term.kind = TOUR_CLOSED;
        check_term(task, &random);
        free_task(task);
    }
}

/* A ledger of format 1 must stay valid. */
TEST(a_plan_of_format_1_has_the_documented_units)
{
    Task *task = task_of("5x5", TOUR_OPEN);
    assert_int_equal(check_units(task, &ktour_plain_sweep, json_loads(FORMAT_1_PLAN, 0, NULL)),
                     1728);
    free_task(task);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_terms_agree_with_the_reference_unit_by_unit),
        cmocka_unit_test(random_symmetric_terms_agree_with_the_reference),
        cmocka_unit_test(quarter_turns_and_tiny_quotients_are_right),
        cmocka_unit_test(the_smallest_rectangles_are_right),
        cmocka_unit_test(a_plan_of_format_1_has_the_documented_units),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
