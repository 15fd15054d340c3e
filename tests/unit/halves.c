/* The sweep in halves on boards past the reference search: its planner, its memory and its keys. */
#include <string.h>

#include "board/proof.h"
#include "halves/descent.h"
#include "halves_helpers.h"

static Number count_in_halves(const Term *term, uint32_t threads, uint64_t memory)
{
    return total_of_plan(&ktour_halves, plan_of(&ktour_halves, term, AMPLE), threads, memory);
}

TEST(all_three_engines_agree_under_many_cuts)
{
    Error error;
    Random random = {51};
    uint32_t with_tours = 0;
    for (uint32_t i = 0; i < 60; i++) {
        Task *task = task_for(random_larger_problem(&random));
        Term *term = &task->term;
        term->kind = term->kind == TOUR_CLOSED ? TOUR_CLOSED : TOUR_OPEN;
        void *search = plan_of(&ktour_backtracker, term, AMPLE);
        assert_ok(ktour_backtracker.cut(search, &(Sharing){.share = 1}, NULL, &error));
        const Number expected = total_of_plan(&ktour_backtracker, search, 1, 16 * MEBIBYTE);
        with_tours += strcmp(expected.digits, "0") != 0;
        assert_string_equal(count_of(term, false, 1).digits, expected.digits);
        assert_string_equal(count_in_halves(term, 1 + i % 3, AMPLE.memory).digits, expected.digits);
        const Number shaken =
            total_of_plan(&ktour_halves, random_halves(term, &random), 2, AMPLE.memory);
        if (strcmp(shaken.digits, expected.digits) != 0)
            fail_msg("%s: %s, not %s", problem_text(&task->problem).text, shaken.digits,
                     expected.digits);
        free_task(task);
    }
    assert_in_range(with_tours, 15, 60);
}

/* A tour makes a move or avoids it; and avoiding it only takes an edge from the graph. */
TEST(both_sweeps_keep_to_required_moves)
{
    Random random = {52};
    uint32_t with_tours = 0;
    for (uint32_t i = 0; i < 40; i++) {
        Problem problem = random_larger_problem(&random), marked[2];
        problem.kind = problem.kind == TOUR_CLOSED ? TOUR_CLOSED : TOUR_OPEN;
        if (i % 2)
            mark_some_moves(&random, &problem);
        const Square one = i % 3 || !problem.prefix
                               ? random_below(&random, board_area(&problem.board))
                               : problem.prefix[0];
        const Square other = random_neighbour(&random, &problem.board, one);
        uint64_t sum = 0;
        for (MoveRule rule = MOVE_REQUIRED; rule <= MOVE_FORBIDDEN; rule++) {
            Problem *own = &marked[rule - 1];
            assert_int_equal(ktour_problem_copy(own, &problem, NULL), KTOUR_OK);
            const bool is_move = ktour_board_mark(&own->board, one, other, rule, NULL) == KTOUR_OK;
            if (ktour_rule_out_by_marks(own, NULL) == KTOUR_NO ||
                (!is_move && rule == MOVE_FORBIDDEN)) {
                ktour_problem_free(own);
                continue;
            }
            Task *task = task_for(*own);
            const Number count = count_of(&task->term, i % 4 == 0, 1);
            HalvesPlan *shaken = random_halves(&task->term, &random);
            if (shaken && strcmp(total_of_plan(&ktour_halves, shaken, 2, AMPLE.memory).digits,
                                 count.digits) != 0)
                fail_msg("%s: not %s", problem_text(own).text, count.digits);
            sum += strtoull(count.digits, NULL, 10);
            with_tours += rule == MOVE_REQUIRED && shaken && sum > 0;
            free_task(task);
        }
        Task *task = task_for(problem);
        if (ktour_rule_out_by_marks(&problem, NULL) == KTOUR_OK)
            assert_int_equal(strtoull(count_of(&task->term, false, 1).digits, NULL, 10), sum);
        free_task(task);
    }
    assert_in_range(with_tours, 5, 40);
}

/* The counts are those of tests/data/published-counts.tsv. Each half of the longest has counts of
 * more than 32 bits, which the join takes in pieces. */
TEST(published_counts_come_out)
{
    static const struct {
        const char *size;
        TourKind kind;
        const char *count;
    } rows[] = {{"7x7", TOUR_OPEN, "165575218320"},
                {"7x8", TOUR_CLOSED, "34524432316"},
                {"46x3", TOUR_CLOSED, "10145938076107491328"},
                {"5x16", TOUR_OPEN, "1300913780682552676"}};
    for (uint32_t i = 0; i < LENGTH_OF(rows); i++) {
        Task *task = task_of(rows[i].size, rows[i].kind);
        assert_string_equal(count_in_halves(&task->term, 3, AMPLE.memory).digits, rows[i].count);
        free_task(task);
    }
}

TEST(counts_of_several_words_are_joined_exactly)
{
    Task *task = task_of("5x32", TOUR_CLOSED);
    const Number expected = count_of(&task->term, false, 1);
    assert_true(strlen(expected.digits) > 32);
    assert_string_equal(count_in_halves(&task->term, 2, AMPLE.memory).digits, expected.digits);
    free_task(task);
}

/* The Petersen graph has no two colours, no cycle through all its vertices, and 120 such paths. */
TEST(every_engine_takes_a_graph_that_is_no_board)
{
    Square names[10];
    uint32_t first[11] = {0};
    Vertex neighbours[30], forward[10], backward[10];
    for (Vertex vertex = 0; vertex < 10; vertex++) {
        const Vertex ring = vertex / 5 * 5, stride = 1 + vertex / 5;
        names[vertex] = forward[vertex] = backward[9 - vertex] = vertex;
        first[vertex + 1] = 3 * vertex + 3;
        neighbours[3 * vertex] = ring + (vertex + stride) % 5;
        neighbours[3 * vertex + 1] = ring + (vertex + 5 - stride) % 5;
        neighbours[3 * vertex + 2] = (vertex + 5) % 10;
    }
    const Graph graph = {10,
                         names,
                         first,
                         neighbours,
                         .symmetries = ONLY_IDENTITY,
                         .orders = {forward, backward},
                         .breadth = 5};
    const Engine *const engines[] = {&ktour_backtracker, &ktour_plain_sweep, &ktour_halves};
    for (uint32_t i = 0; i < 2 * LENGTH_OF(engines); i++) {
        Error error;
        const Engine *engine = engines[i / 2];
        const Term term = {&graph, i % 2 ? TOUR_CLOSED : TOUR_OPEN, .end = NO_SQUARE,
                           .problem = &(Problem){.end = NO_SQUARE}};
        void *plan = plan_of(engine, &term, AMPLE);
        if (engine->cut)
            assert_ok(
                engine->cut(plan, &(Sharing){1, true, 3, 1, false, 0}, &(Control){0}, &error));
        assert_string_equal(total_of_plan(engine, plan, 1, AMPLE.memory).digits,
                            i % 2 ? "0" : "240");
    }
}

/* Returns the states that it took, or 0 if the memory is refused. */
static uint64_t count_first_unit(HalvesPlan *plan, uint32_t threads, uint64_t memory, mpz_t count)
{
    Error error;
    void *counter;
    Control control = {0};
    ktour_status status = ktour_halves.open(
        plan, &(Resources){threads, memory, .control = &control}, &counter, &error);
    if (status == KTOUR_OK)
        status = count_whole_unit(&ktour_halves, counter, 0, count, &error);
    ktour_halves.close(counter);
    assert_true(status == KTOUR_OK || error.cause == CAUSE_MEMORY);
    return status == KTOUR_OK ? control.states : 0;
}

/* With the separator last, whole layers must be held. */
static HalvesPlan *plan_with_large_layers(const Term *term)
{
    HalvesPlan *plan = plan_of(&ktour_halves, term, AMPLE);
    Bisection *bisection = &plan->bisection;
    uint8_t separator[MAX_SEPARATOR];
    const uint32_t depth = ktour_separator_of(bisection, separator);
    uint32_t next = 0;
    for (uint32_t i = 0; i < plan->network.size; i++)
        if (bisection->sides[bisection->order[i]] != SEPARATOR)
            bisection->order[next++] = bisection->order[i];
    memcpy(bisection->order + next, separator, depth);
    return plan;
}

/* The plans expect ample memory, so all the dividing is done on finding out. */
TEST(what_does_not_fit_is_done_with_more_pins_or_refused)
{
    Task *task = task_of("6x9", TOUR_CLOSED);
    HalvesPlan *plan = plan_with_large_layers(&task->term);
    mpz_t count;
    mpz_init(count);
    const uint64_t states = count_first_unit(plan, 1, AMPLE.memory, count);
    const uint64_t in_pieces = count_first_unit(plan, 1, 2 * MEBIBYTE, count);
    assert_true(in_pieces > 0 && in_pieces != states);
    assert_int_equal(mpz_get_ui(count), 3374967940);
    assert_int_equal(count_first_unit(plan, 1, MEBIBYTE / 4, count), 0);
    mpz_clear(count);
    ktour_halves.free(plan);
    free_task(task);
}

TEST(a_counter_that_hoped_for_too_much_room_learns_better)
{
    Error error;
    Task *task = task_of("6x9", TOUR_CLOSED);
    HalvesPlan *plan = plan_with_large_layers(&task->term);
    Control control = {0};
    const Resources resources = {1, 2 * MEBIBYTE, .control = &control};
    void *counter;
    assert_ok(ktour_halves.open(plan, &resources, &counter, &error));
    Descent *descent = counter;
    descent->overrating = 100;
    mpz_t count;
    mpz_init(count);
    assert_ok(count_whole_unit(&ktour_halves, counter, 0, count, &error));
    assert_int_equal(mpz_get_ui(count), 3374967940);
    assert_true(descent->most_overrating < 2);
    mpz_clear(count);
    ktour_halves.close(counter);
    ktour_halves.free(plan);
    free_task(task);
}

/* Slices repeat much of each other's work. */
TEST(a_unit_with_nothing_left_to_pin_is_sliced)
{
    Task *task = task_of("8x8", TOUR_CLOSED);
    HalvesPlan *plan = plan_of(&ktour_halves, &task->term, AMPLE);
    mpz_t expected, count;
    mpz_inits(expected, count, NULL);
    Degrees *ones = &plan->units->degrees;
    ones->length = (uint8_t)ktour_separator_of(&plan->bisection, ones->degrees);
    memset(ones->degrees, 1, ones->length);
    const uint64_t states = count_first_unit(plan, 1, AMPLE.memory, expected);
    for (uint64_t memory = 8 * MEBIBYTE, taken = 0; taken < 2 * states; memory -= memory / 4) {
        taken = count_first_unit(plan, 2, memory, count);
        assert_true(taken > 0 && mpz_sgn(expected) > 0 && mpz_cmp(count, expected) == 0);
    }
    mpz_clears(expected, count, NULL);
    ktour_halves.free(plan);
    free_task(task);
}

TEST(a_twin_counts_the_same_units_through_other_states)
{
    Error error;
    Task *task = task_of("6x8", TOUR_CLOSED);
    HalvesPlan *plan = plan_of(&ktour_halves, &task->term, AMPLE);
    void *twin;
    mpz_t count;
    mpz_init(count);
    assert_ok(ktour_halves.twin(plan, &task->term, UINT64_MAX, &twin, &error));
    const uint64_t states = count_first_unit(plan, 1, AMPLE.memory, count);
    assert_int_not_equal(count_first_unit(twin, 1, AMPLE.memory, count), states);
    assert_int_equal(mpz_get_ui(count), 55488142);
    mpz_clear(count);
    ktour_halves.free(plan);
    ktour_halves.free(twin);
    free_task(task);
}

TEST(shards_get_units_that_fit_and_like_shares)
{
    enum {
        SHARDS = 32
    };
    Error error;
    Task *task = task_of("8x8", TOUR_OPEN);
    const PlanLimits limits = {400 * MEBIBYTE, INFINITY, INFINITY, .processes = SHARDS};
    void *plan = plan_of(&ktour_halves, &task->term, limits);
    assert_ok(
        ktour_halves.cut(plan, &(Sharing){1, true, SHARDS, 1, false, 0}, &(Control){0}, &error));
    const Summary cost = ktour_halves.summary(plan);
    assert_true(cost.counter_bytes <= (double)limits.memory);
    double seconds[SHARDS] = {0};
    for (uint64_t unit = 0; unit < cost.units; unit++)
        seconds[unit % SHARDS] += ktour_halves.unit_seconds(plan, unit);
    for (uint32_t shard = 0; shard < SHARDS; shard++)
        assert_true(seconds[shard] < 1.6 * cost.seconds / SHARDS);
    ktour_halves.free(plan);
    free_task(task);
}

TEST(a_loaded_plan_allows_for_memory_as_a_new_one_does)
{
    Error error;
    Task *task = task_of("8x8", TOUR_OPEN);
    const PlanLimits limits = {20 * MEBIBYTE, INFINITY, INFINITY, .processes = 1};
    void *plan = plan_of(&ktour_halves, &task->term, limits);
    assert_ok(ktour_halves.cut(plan, &(Sharing){1, true, 1, 1, false, 0}, &(Control){0}, &error));
    const double all = ktour_halves.summary(plan).seconds,
                 first = ktour_halves.unit_seconds(plan, 0);
    plan = reloaded(&ktour_halves, &task->term, plan);
    assert_true(ktour_halves.unit_seconds(plan, 0) < first / 2);
    ktour_halves_allow_for_memory(plan, limits.memory);
    assert_float_equal(ktour_halves.unit_seconds(plan, 0), first, 1e-3);
    assert_float_equal(ktour_halves.summary(plan).seconds, all, 1e-3);
    ktour_halves.free(plan);
    free_task(task);
}

TEST(a_check_takes_another_separator)
{
    Task *task = task_of("7x7", TOUR_OPEN);
    PlanLimits limits = AMPLE;
    HalvesPlan *first = plan_of(&ktour_halves, &task->term, limits);
    limits.check = first;
    HalvesPlan *second = plan_of(&ktour_halves, &task->term, limits);
    assert_false(ktour_have_like_separators(&first->bisection, &second->bisection));
    assert_string_equal(ktour_halves.summary(second).difference, "with another separator");
    assert_string_equal(total_of_plan(&ktour_halves, second, 2, AMPLE.memory).digits,
                        "165575218320");
    ktour_halves.free(first);
    free_task(task);
}

__extension__ typedef unsigned __int128 Visited;

/* The wazir's paths from a square of three rows that use every move between the top two. */
static uint64_t comb_paths(uint32_t cols, Square at, Square before, Visited visited)
{
    const Square across = (at + cols) % (2 * cols);
    if (visited == ((Visited)1 << 3 * cols) - 1)
        return at >= 2 * cols || before == across;
    /* A path that has taken a whole column cannot come back across it. */
    const Visited left = ~visited & (((Visited)1 << 3 * cols) - 1), row = ((Visited)1 << cols) - 1;
    const Visited open = ((left | left >> cols | left >> 2 * cols) & row) | (Visited)1 << at % cols;
    if (((open | (open - 1)) + 1) & open)
        return 0;
    const bool must_cross = at < 2 * cols && before != across;
    const Square next[] = {at % cols ? at - 1 : at, (at + 1) % cols ? at + 1 : at,
                           at >= cols ? at - cols : at, at < 2 * cols ? at + cols : at};
    uint64_t count = 0;
    for (uint32_t i = 0; i < LENGTH_OF(next); i++)
        if (!(visited >> next[i] & 1) && must_cross == (at < 2 * cols && next[i] == across))
            count += comb_paths(cols, next[i], at, visited | (Visited)1 << next[i]);
    return count;
}

/* With the middle row as the separator, those paths have an end on each of its squares, and one at
 * the hub if those are odd in number. Where the first is paired with the hub, which is the last,
 * the key has more than 32 bits. */
static void count_comb(uint32_t cols)
{
    Error error;
    Problem problem;
    assert_ok(ktour_problem_init(&problem, 3, cols, (Leaper){0, 1}, &error));
    Task *task = task_for(problem);
    void *made;
    assert_ok(ktour_halves_begin(&task->term, &made, &error));
    HalvesPlan *plan = made;
    Bisection *bisection = &plan->bisection;
    bisection->network = &plan->network;
    Degrees ones = {(uint8_t)cols, {0}};
    memset(ones.degrees, 1, cols);

    for (uint32_t vertex = 0; vertex < 3 * cols; vertex++) {
        const uint32_t row = plan->network.names[vertex] / cols;
        const uint32_t col = plan->network.names[vertex] % cols;
        bisection->sides[vertex] = row == 0 ? FIRST_HALF : row == 1 ? SEPARATOR : SECOND_HALF;
        bisection->order[3 * col + (row + 1) % 3] = (uint8_t)vertex;
    }
    assert_true(ktour_bisection_share_edges(bisection));
    for (uint32_t edge = 0; edge < plan->network.edge_count; edge++)
        if (is_inside_separator(bisection, edge))
            bisection->half_of[edge] = SECOND_HALF;
    assert_ok(ktour_halves_add_unit(plan, &(HalvesUnit){.degrees = ones}, &error));
    uint64_t expected = 0, count;
    for (Square start = 0; start < 3 * cols; start++)
        expected += comb_paths(cols, start, NO_SQUARE, (Visited)1 << start);
    count_units(&ktour_halves, plan, 2, AMPLE.memory, &count);
    assert_true(expected > 0);
    assert_int_equal(count, expected);
    free_task(task);
}

TEST(the_widest_separators_are_counted)
{
    for (uint32_t cols = 21; cols <= MAX_SEPARATOR; cols++)
        count_comb(cols);
}

TEST(a_damaged_plan_is_refused)
{
    static const char *const changes[] = {
        "{\"units\": []}",
        "{\"units\": [\"\", \"\"]}",
        "{\"units\": [\"\", \"0\"]}",
        "{\"units\": [\"0\"]}",
        "{\"units\": [\"3\"]}",
        "{\"units\": [0]}",
        "{\"units\": [\"111111111111111111111111111\"]}",
        "{\"separator\": []}",
        "{\"separator\": [99]}",
        "{\"first_half\": []}",
        "{\"first_edges\": [[0, 1]]}",
        "{\"order\": [0, 1, 2]}",
        "{\"swap\": {\"symmetry\": 3, \"compare\": []}}",
        "{\"keep\": {\"symmetry\": 0, \"compare\": [[0, 0, 1, 1]]}}",
        "{\"more\": 1}",
    };
    Error error;
    Task *task = task_of("6x6", TOUR_CLOSED);
    void *plan = plan_of(&ktour_halves, &task->term, AMPLE), *loaded;
    for (uint32_t i = 0; i < LENGTH_OF(changes); i++) {
        json_t *saved = ktour_halves.save(plan);
        assert_int_equal(json_object_update_new(saved, json_loads(changes[i], 0, NULL)), 0);
        if (ktour_halves.load(&task->term, saved, UINT64_MAX, &loaded, &error) != KTOUR_BAD_INPUT)
            fail_msg("%s", changes[i]);
        ktour_halves.free(loaded);
        json_decref(saved);
    }
    ktour_halves.free(plan);
    free_task(task);
}

/* A ledger may name any symmetry of the network, also where the board falls into pieces. */
TEST(a_symmetry_of_a_network_maps_edges_to_edges)
{
    static const Leaper leapers[] = {{1, 2}, {0, 2}, {2, 2}, {2, 4}, {1, 3}, {2, 12}};
    uint32_t images = 0;
    for (uint32_t i = 0; i < LENGTH_OF(leapers); i++)
        for (uint32_t side = 4; side <= 7; side++) {
            Error error;
            Problem problem;
            Network network;
            assert_ok(ktour_problem_init(&problem, side, side, leapers[i], &error));
            Task *task = task_for(problem);
            task->term.kind = TOUR_OPEN;
            assert_ok(ktour_network_init(&network, &task->term, &error));
            for (uint32_t symmetry = 1; symmetry < network.symmetry_count; symmetry++)
                for (uint32_t edge = 0; edge < network.edge_count; edge++, images++)
                    assert_true(ktour_edge_image(&network, symmetry, edge) < network.edge_count);
            free_task(task);
        }
    assert_true(images > 0);
}

TEST(what_cannot_be_done_is_refused_with_its_cause)
{
    static const struct {
        uint32_t side;
        Wrap wrap;
        uint64_t memory;
        double most_seconds;
        Cause cause;
    } cases[] = {{12, WRAP_BOTH, UINT64_MAX, INFINITY, CAUSE_TOO_WIDE},
                 {8, WRAP_NONE, MEBIBYTE, INFINITY, CAUSE_MEMORY},
                 {8, WRAP_NONE, UINT64_MAX, 0.01, CAUSE_TOO_SLOW}};
    for (uint32_t i = 0; i < LENGTH_OF(cases); i++) {
        Error error;
        void *plan;
        Problem problem = {.kind = TOUR_CLOSED, .end = NO_SQUARE};
        assert_ok(ktour_board_init_with(&problem.board, cases[i].side, cases[i].side,
                                        &(Movement){{{1, 2}}, cases[i].wrap}, &error));
        Task *task = task_for(problem);
        const PlanLimits limits = {cases[i].memory, cases[i].most_seconds, INFINITY,
                                   .processes = 1};
        assert_int_equal(ktour_halves.plan(&task->term, &limits, &(Control){0}, &plan, &error),
                         KTOUR_BAD_INPUT);
        assert_int_equal(error.cause, cases[i].cause);
        ktour_halves.free(plan);
        free_task(task);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(all_three_engines_agree_under_many_cuts),
        cmocka_unit_test(both_sweeps_keep_to_required_moves),
        cmocka_unit_test(published_counts_come_out),
        cmocka_unit_test(counts_of_several_words_are_joined_exactly),
        cmocka_unit_test(every_engine_takes_a_graph_that_is_no_board),

        cmocka_unit_test(what_does_not_fit_is_done_with_more_pins_or_refused),
        cmocka_unit_test(a_counter_that_hoped_for_too_much_room_learns_better),
        cmocka_unit_test(a_unit_with_nothing_left_to_pin_is_sliced),
        cmocka_unit_test(a_twin_counts_the_same_units_through_other_states),
        cmocka_unit_test(shards_get_units_that_fit_and_like_shares),
        cmocka_unit_test(a_loaded_plan_allows_for_memory_as_a_new_one_does),
        cmocka_unit_test(a_check_takes_another_separator),
        cmocka_unit_test(the_widest_separators_are_counted),
        cmocka_unit_test(a_damaged_plan_is_refused),
        cmocka_unit_test(a_symmetry_of_a_network_maps_edges_to_edges),
        cmocka_unit_test(what_cannot_be_done_is_refused_with_its_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
