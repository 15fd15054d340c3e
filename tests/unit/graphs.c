/* Any piece, wrapped boards and graphs: the counting engines against the reference search. */
#include <math.h>

#include "../support/counting.h"
#include "../support/problems.h"
#include "../support/reference.h"
#include "../support/unit.h"
#include "../support/units.h"
#include "base/memory.h"
#include "board/proof.h"
#include "graph/graph.h"
#include "plan/saved_plan.h"

static void expect(const Problem *problem, const char *what, mpz_srcptr count, uint64_t expected)
{
    assert_non_null(count);
    if (mpz_cmp_ui(count, expected) != 0)
        fail_msg("%s: %s gives %lu instead of %lu", problem_text(problem).text, what,
                 mpz_get_ui(count), expected);
}

static void tally_start(const Square *tour, uint32_t length, void *context)
{
    (void)length;
    ((uint64_t *)context)[tour[0]]++;
}

TEST(both_engines_agree_with_the_reference)
{
    Random random = {41};
    uint32_t with_tours = 0, crowded = 0, without_colours = 0;
    for (int i = 0; i < 600; i++) {
        Question question = {.problem = random_general_problem(&random)};
        const Problem *problem = &question.problem;
        question.classes = suits(problem, CLASSES);
        question.by_start = i % 3 == 0 && !problem->board.graph;
        uint64_t by_start[REFERENCE_MAX_AREA] = {0};
        const uint64_t sequences = reference_count(problem, tally_start, by_start);
        const uint64_t classes = question.classes ? reference_total(problem, CLASSES) : 0;
        for (EngineChoice engine = ENGINE_BACKTRACK; engine <= ENGINE_SWEEP; engine++) {
            Settings settings = plain_settings(engine, 1 + random_below(&random, 2));
            settings.has_depth = engine == ENGINE_BACKTRACK && random_below(&random, 2);
            settings.depth = random_below(&random, 5);
            Result answer;
            answer_or_fail(&question, &settings, &answer);
            expect(problem, ktour_engine_names[engine],
                   total_of(&answer.totals, problem->kind, NUMBERED), sequences);
            if (question.classes)
                expect(problem, "classes", total_of(&answer.totals, problem->kind, CLASSES),
                       classes);
            for (Square square = 0; square < answer.totals.area; square++)
                expect(problem, "a start", answer.totals.by_start[square], by_start[square]);
            ktour_totals_free(&answer.totals);
        }
        bool is_crowded = false;
        for (Square square = 0; square < board_area(&problem->board); square++)
            is_crowded |= !is_hole(&problem->board, square) &&
                          ktour_neighbour_count(&problem->board, square) > 8;
        with_tours += sequences > 0;
        crowded += sequences > 0 && is_crowded;
        without_colours += sequences > 0 && !ktour_has_colours(&problem->board);
        ktour_problem_free(&question.problem);
    }
    assert_true(with_tours > 300 && crowded > 30 && without_colours > 200);
}

/* False if the engine refuses the term. */
static bool count_term(const Engine *engine, const Term *term, mpz_t sum)
{
    Error error;
    Control control = {0};
    void *plan, *counter;
    const PlanLimits limits = {256 * MEBIBYTE, INFINITY, INFINITY, .processes = 1};
    if (engine->plan(term, &limits, &control, &plan, &error) != KTOUR_OK) {
        engine->free(plan);
        return false;
    }
    const Sharing sharing = {.share = 1, .for_ledger = true, .shards = 3, .threads = 1};
    if (engine->cut)
        assert_ok(engine->cut(plan, &sharing, &control, &error));
    assert_ok(
        engine->open(plan, &(Resources){1, limits.memory, .control = &control}, &counter, &error));
    mpz_t count;
    mpz_init(count);
    mpz_set_ui(sum, 0);
    for (uint64_t unit = 0; unit < engine->summary(plan).units; unit++) {
        assert_ok(count_whole_unit(engine, counter, unit, count, &error));
        mpz_add(sum, sum, count);
    }
    mpz_clear(count);
    engine->close(counter);
    engine->free(plan);
    return true;
}

/* They are never chosen for boards so small, so they are asked directly. */
TEST(the_halves_agree_with_the_reference)
{
    Error error;
    Random random = {42};
    uint32_t counted = 0;
    mpz_t count;
    mpz_init(count);
    for (int i = 0; i < 300; i++) {
        Problem problem = random_general_problem(&random);
        problem.kind = problem.kind == TOUR_CLOSED ? TOUR_CLOSED : TOUR_OPEN;
        Graph graph;
        assert_ok(ktour_graph_of_board(&graph, &problem.board, NULL, &error));
        const Term term = term_of_problem(&graph, &problem, IDENTITY);
        if (ktour_rule_out(&problem, NULL) == KTOUR_OK && count_term(&ktour_halves, &term, count)) {
            expect(&problem, "the halves", count,
                   reference_total(&problem, usual_convention(&problem)));
            counted++;
        }
        ktour_plain_graph_free(&graph);
        ktour_problem_free(&problem);
    }
    mpz_clear(count);
    assert_true(counted > 100);
}

static Board shuffled(Random *random, const Board *board)
{
    static uint32_t ends[REFERENCE_MAX_AREA * 8], numbers[REFERENCE_MAX_AREA];
    Error error;
    for (uint32_t i = 0; i < board_area(board); i++) {
        const uint32_t other = random_below(random, i + 1);
        numbers[i] = numbers[other];
        numbers[other] = i;
    }
    size_t count = 0;
    for (Square square = 0; square < board_area(board); square++) {
        EACH_NEIGHBOUR (neighbour, board, square) {
            ends[count] = numbers[square];
            ends[count + 1] = numbers[neighbour];
            count += neighbour > square ? 2 : 0;
        }
    }
    NamedGraph *graph;
    assert_ok(ktour_named_graph_new(&(GraphSpec){board_area(board), count / 2, ends, NULL, 0},
                                    &graph, &error));
    return ktour_board_of_graph(graph);
}

TEST(the_order_of_a_shuffled_board_is_as_narrow_as_that_by_rows)
{
    static const struct {
        uint32_t rows, cols;
        Movement movement;
    } cases[] = {{5, 30, {{{1, 2}}, WRAP_NONE}},
                 {7, 9, {{{0, 1}, {1, 1}}, WRAP_NONE}},
                 {8, 100, {{{0, 1}}, WRAP_NONE}},
                 {20, 6, {{{0, 1}}, WRAP_COLS}}};
    Error error;
    Random random = {43};
    for (size_t i = 0; i < 2 * LENGTH_OF(cases); i++) {
        Board boards[2];
        uint32_t widths[2];
        assert_ok(ktour_board_init_with(boards, cases[i / 2].rows, cases[i / 2].cols,
                                        &cases[i / 2].movement, &error));
        boards[1] = shuffled(&random, boards);
        for (size_t j = 0; j < 2; j++) {
            Graph graph;
            assert_ok(ktour_graph_of_board(&graph, &boards[j], NULL, &error));
            assert_ok(ktour_widest_frontier(&graph, &widths[j], &error));
            ktour_plain_graph_free(&graph);
            ktour_board_free(&boards[j]);
        }
        assert_in_range(widths[1], 1, widths[0] + 1);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(both_engines_agree_with_the_reference),
        cmocka_unit_test(the_halves_agree_with_the_reference),
        cmocka_unit_test(the_order_of_a_shuffled_board_is_as_narrow_as_that_by_rows),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
