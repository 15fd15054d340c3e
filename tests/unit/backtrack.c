/* The backtracker by itself: every kernel, every depth, and the frozen prefixes. */
#include "backtrack/backtrack.h"
#include "../support/counting.h"
#include "../support/problems.h"
#include "../support/unit.h"
#include "base/memory.h"
#include "graph/graph.h"

typedef struct {
    Variant variant;
    uint32_t words, depth;
    uint64_t memory;
    bool other_way;
    uint32_t floor;
} Way;

static BacktrackPlan *plan_for(const Problem *problem, bool other_way)
{
    Error error;
    Graph graph;
    void *plan;
    assert_ok(ktour_graph_of_board(&graph, &problem->board, NULL, &error));
    const Term term = term_of_problem(&graph, problem, IDENTITY);
    assert_ok(ktour_backtracker.plan(&term, &(PlanLimits){.check = other_way ? &graph : NULL}, NULL,
                                     &plan, &error));
    ktour_plain_graph_free(&graph);
    return plan;
}

static uint64_t search(const Problem *problem, Way way)
{
    static Control control;
    Error error;
    BacktrackPlan *plan = plan_for(problem, way.other_way);
    void *searcher;
    assert_ok(
        ktour_backtrack_cut_at(plan, (Reach){way.depth, way.floor}, MAX_PREFIXES, NULL, &error));
    const Resources resources = {1, way.memory, .control = &control};
    assert_ok(ktour_searcher_open(plan, way.variant, way.words, &resources, &searcher, &error));
    mpz_t count;
    mpz_init(count);
    uint64_t sum = 0;
    for (uint64_t unit = 0; unit < plan->prefixes.count; unit++) {
        assert_ok(ktour_search(searcher, unit, count, &error));
        sum += mpz_get_ui(count);
    }
    mpz_clear(count);
    ktour_searcher_close(searcher);
    ktour_backtracker.free(plan);
    return sum;
}

TEST(every_kernel_agrees_with_the_reference)
{
    Random random = {11};
    uint32_t with_tours = 0;
    for (int i = 0; i < 600; i++) {
        Problem problem = random_problem(&random);
        problem.kind = problem.kind == TOUR_CLOSED ? TOUR_CLOSED : TOUR_OPEN;
        const uint64_t expected = reference_total(&problem, usual_convention(&problem));
        with_tours += expected > 0;
        for (Variant variant = VARIANT_PORTABLE; variant <= ktour_best_variant(); variant++) {
            for (uint32_t words = 1; words <= 4; words *= 2) {
                const Way way = {variant,
                                 words,
                                 random_below(&random, 7),
                                 UINT64_C(1) << random_below(&random, 20),
                                 random_below(&random, 4) == 0,
                                 random_below(&random, 2) * random_below(&random, 60)};
                if (search(&problem, way) != expected)
                    fail_msg("%s: variant %u, %u words, depth %u", problem_text(&problem).text,
                             (unsigned)variant, words, way.depth);
            }
        }
        ktour_problem_free(&problem);
    }
    assert_in_range(with_tours, 150, 600);
}

/* Large enough for the memo to matter, which it hardly does on the boards above. */
TEST(a_memo_of_any_size_changes_nothing)
{
    Problem problem = make_problem("5x7", TOUR_OPEN, NULL, NULL, NULL);
    for (Variant variant = VARIANT_PORTABLE; variant <= ktour_best_variant(); variant++) {
        assert_int_equal(search(&problem, (Way){variant, 1, 0, 64, false, 0}), 1245736);
        for (uint32_t words = 1; words <= 4; words *= 2)
            assert_int_equal(search(&problem, (Way){variant, words, 3, MEBIBYTE, false, 0}),
                             1245736);
    }
    ktour_problem_free(&problem);
}

/* A wazir's cycles on three rows number 2^(n/2 - 1), and its paths on two rows n^2 - n + 2. */
TEST(squares_in_every_word_take_part)
{
    static const struct {
        uint32_t rows, cols;
        TourKind kind;
        uint64_t count;
    } cases[] = {{3, 22, TOUR_CLOSED, 1 << 10},
                 {3, 44, TOUR_CLOSED, 1 << 21},
                 {2, 32, TOUR_OPEN, 2 * (32 * 32 - 32 + 2)},
                 {2, 64, TOUR_OPEN, 2 * (64 * 64 - 64 + 2)},
                 {128, 2, TOUR_OPEN, 2 * (128 * 128 - 128 + 2)}};
    Error error;
    for (size_t i = 0; i < LENGTH_OF(cases); i++) {
        Problem problem;
        assert_ok(
            ktour_problem_init(&problem, cases[i].rows, cases[i].cols, (Leaper){0, 1}, &error));
        problem.kind = cases[i].kind;
        for (Variant variant = VARIANT_PORTABLE; variant <= ktour_best_variant(); variant++)
            assert_int_equal(search(&problem, (Way){variant, 0, 2, 16 * MEBIBYTE, false, 0}),
                             cases[i].count);
        ktour_problem_free(&problem);
    }
}

/* The definition in docs/ledger.md, word for word. */
static bool is_viable(const Bitboards *graph, const Opening *path, uint32_t *freedom)
{
    static const uint32_t by_ways[] = {0, 0, 0, 3, 9, 14, 18, 22, 25};
    Bits unvisited = graph->all;
    for (uint32_t i = 0; i < path->length; i++)
        unvisited ^= bit(path->path[i]);
    uint32_t stranded = 0;
    for (Vertex vertex = 0; vertex < graph->size; vertex++) {
        const uint32_t ways =
            size_of(graph->neighbours[vertex] & (unvisited | bit(path->path[path->length - 1])));
        *freedom += has(unvisited, vertex) ? by_ways[ways] : 0;
        if (has(unvisited, vertex) &&
            (ways == 0 || (ways == 1 && (!has(path->ends, vertex) || stranded++))))
            return false;
    }
    return true;
}

static void expect_prefixes(const BacktrackPlan *plan, Opening path, uint32_t moves, uint64_t *next)
{
    const Bitboards *graph = &plan->forest.graph;
    uint32_t freedom = 0;
    if (!is_viable(graph, &path, &freedom))
        return;
    if (moves == 0 || path.length == graph->size || freedom < plan->prefixes.reach.floor) {
        assert_true(*next < plan->prefixes.count);
        const Opening prefix = ktour_prefix(&plan->prefixes, (*next)++);
        assert_int_equal(prefix.length, path.length);
        assert_memory_equal(prefix.path, path.path, path.length);
        return;
    }
    Bits choices = graph->neighbours[path.path[path.length - 1]];
    for (uint32_t i = 0; i < path.length; i++)
        choices &= ~bit(path.path[i]);
    for (path.length++; any(choices);) {
        path.path[path.length - 1] = (uint8_t)pop_lowest(&choices);
        expect_prefixes(plan, path, moves - 1, next);
    }
}

TEST(prefixes_are_those_that_the_ledger_format_defines)
{
    Error error;
    Random random = {12};
    uint64_t in_all = 0;
    for (int i = 0; i < 200; i++) {
        Problem problem = i ? random_problem(&random) : make_problem("8", TOUR_OPEN, 0, 0, 0);
        const uint32_t depth = i ? random_below(&random, 24) : 5;
        BacktrackPlan *plan = plan_for(&problem, false);
        const uint32_t most = ktour_freedom_of(&plan->forest);
        const uint32_t floor = i == 0 ? most - 100 : i % 2 * random_below(&random, most + 2);
        assert_ok(ktour_backtrack_cut_at(plan, (Reach){depth, floor}, MAX_PREFIXES, NULL, &error));
        uint64_t next = 0;
        for (uint32_t root = 0; root < plan->forest.count; root++)
            expect_prefixes(plan, plan->forest.roots[root].opening, depth, &next);
        assert_int_equal(next, plan->prefixes.count);
        in_all += next;
        ktour_backtracker.free(plan);
        ktour_problem_free(&problem);
    }
    assert_true(in_all > 1000);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_kernel_agrees_with_the_reference),
        cmocka_unit_test(a_memo_of_any_size_changes_nothing),
        cmocka_unit_test(squares_in_every_word_take_part),
        cmocka_unit_test(prefixes_are_those_that_the_ledger_format_defines),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
