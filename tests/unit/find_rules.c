/* The rules: against their definitions, and as complete searches. */
#include <string.h>

#include "../support/problems.h"
#include "../support/reference.h"
#include "../support/unit.h"
#include "find/find.h"
#include "find/rule.h"

TEST(every_rule_is_a_complete_search)
{
    Random random = {1};
    for (uint32_t i = 0; i < 900; i++) {
        Problem problem = i < 600 ? random_problem(&random) : random_general_problem(&random);
        FindOptions options = DEFAULT_FIND_OPTIONS;
        options.rule = (OrderingRule)(i % RULE_NONE);
        options.lookahead = i % 5;
        Found found;
        const ktour_status status = ktour_find_tour(&problem, &options, &found, NULL);
        if (status != (reference_count(&problem, NULL, NULL) ? KTOUR_OK : KTOUR_NO))
            fail_msg("%s, rule %d: status %d", problem_text(&problem).text, options.rule, status);
        ktour_found_free(&found);
        ktour_problem_free(&problem);
    }
}

enum {
    DEPTH = 5,
    NO_MORE = 9
};

/* The dictionary-first list of accessibilities along any `depth` squares from `square` on. */
static void best_outlook(const Board *board, bool *visited, Square square, uint32_t depth,
                         uint8_t *outlook)
{
    memset(outlook, NO_MORE, depth);
    outlook[0] = 0;
    visited[square] = true;
    EACH_NEIGHBOUR (next, board, square) {
        if (visited[next])
            continue;
        outlook[0]++;
        uint8_t onward[DEPTH];
        if (depth == 1)
            continue;
        best_outlook(board, visited, next, depth - 1, onward);
        if (memcmp(onward, outlook + 1, depth - 1) < 0)
            memcpy(outlook + 1, onward, depth - 1);
    }
    visited[square] = false;
}

static Square plain_lookahead(const Board *board, bool *visited, Square from, uint32_t depth)
{
    Square chosen = NO_SQUARE;
    uint8_t best[DEPTH], outlook[DEPTH];
    EACH_NEIGHBOUR (next, board, from) {
        if (visited[next])
            continue;
        best_outlook(board, visited, next, depth, outlook);
        if (chosen == NO_SQUARE || memcmp(outlook, best, depth) < 0) {
            memcpy(best, outlook, depth);
            chosen = next;
        }
    }
    return chosen;
}

TEST(lookahead_follows_its_definition_at_every_depth)
{
    Problem problem = make_problem("7x8", TOUR_OPEN, NULL, "a1", NULL);
    FindOptions options = DEFAULT_FIND_OPTIONS;
    options.rule = RULE_LOOKAHEAD;
    options.greedy = true;
    for (uint32_t i = 0; i < DEPTH * 56; i++) {
        options.lookahead = i / 56;
        problem.prefix[0] = i % 56;
        Found found;
        assert_int_not_equal(ktour_find_tour(&problem, &options, &found, NULL), KTOUR_FAILURE);
        assert_true(found.length > 1);
        bool visited[56] = {false};
        for (uint32_t step = 1; step <= found.length; step++) {
            const Square from = found.path[step - 1];
            visited[from] = true;
            assert_int_equal(step < found.length ? found.path[step] : NO_SQUARE,
                             plain_lookahead(&problem.board, visited, from, options.lookahead + 1));
        }
        ktour_found_free(&found);
    }
    ktour_problem_free(&problem);
}

TEST(from_e3_lookahead_goes_to_f1_in_any_move_order)
{
    Problem problem = make_problem("8x8", TOUR_OPEN, NULL, "5,4", NULL);
    FindOptions options = DEFAULT_FIND_OPTIONS;
    options.rule = RULE_LOOKAHEAD;
    options.greedy = true;
    options.has_move_order = true;
    for (uint32_t move = 0; move < problem.board.step_count; move++)
        options.move_order[move] = (uint8_t)move;
    Random random = {2};
    for (uint32_t i = 0; i < 200; i++) {
        uint8_t *order = options.move_order;
        const uint32_t other = random_below(&random, problem.board.step_count);
        const uint8_t first = order[0];
        order[0] = order[other];
        order[other] = first;
        Found found;
        assert_int_not_equal(ktour_find_tour(&problem, &options, &found, NULL), KTOUR_FAILURE);
        assert_int_equal(found.path[1], square_at(&problem.board, 7, 5));
        ktour_found_free(&found);
    }
    ktour_problem_free(&problem);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_rule_is_a_complete_search),
        cmocka_unit_test(lookahead_follows_its_definition_at_every_depth),
        cmocka_unit_test(from_e3_lookahead_goes_to_f1_in_any_move_order),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
