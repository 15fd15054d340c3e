/* The public API, through the library that is installed. */
#include <math.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "../support/problems.h"
#include "../support/reference.h"
#include "../support/unit.h"

#define assert_fails(status, cause, call)                                                          \
    do {                                                                                           \
        assert_int_equal(call, status);                                                            \
        if (!strstr(error.message, cause))                                                         \
            fail_msg("'%s' is missing from: %s", cause, error.message);                            \
    } while (0)

#define assert_refused(cause, call) assert_fails(KTOUR_BAD_INPUT, cause, call)

static ktour_query *new_query(uint32_t rows, uint32_t cols, ktour_kind kind)
{
    ktour_query *query;
    ktour_error error;
    assert_ok(ktour_query_new(rows, cols, &query, &error));
    assert_ok(ktour_set_kind(query, kind, &error));
    return query;
}

static const char *count_of(ktour_query *query, ktour_convention convention)
{
    const char *digits;
    ktour_error error;
    assert_ok(ktour_count(query, convention, NULL, NULL, &digits, &error));
    return digits;
}

typedef struct {
    ktour_query *query;
    pthread_t caller;
    uint64_t calls;
    uint64_t stop_at, cancel_at; /* 0: never */
} Witness;

static Witness witness_of(ktour_query *query)
{
    return (Witness){.query = query, .caller = pthread_self()};
}

static void note_call(Witness *witness)
{
    assert_true(pthread_equal(pthread_self(), witness->caller));
    if (++witness->calls == witness->cancel_at)
        ktour_cancel(witness->query);
}

static bool see_tour(const ktour_square *tour, uint32_t length, void *context)
{
    Witness *witness = context;
    ktour_error error;
    assert_ok(ktour_check(witness->query, tour, length, NULL, &error));
    note_call(witness);
    return witness->calls != witness->stop_at;
}

static void see_progress(const ktour_progress *progress, void *context)
{
    assert_true(progress->done >= 0 && progress->done <= 1);
    note_call(context);
}

static uint64_t number_listed(ktour_query *query, ktour_convention convention)
{
    Witness witness = witness_of(query);
    ktour_error error;
    assert_ok(ktour_list(query, convention, see_tour, &witness, &error));
    return witness.calls;
}

TEST(version_is_the_package_version)
{
    assert_string_equal(ktour_version(), PACKAGE_VERSION);
}

TEST(each_convention_gives_its_count_of_6x6)
{
    ktour_query *query = new_query(6, 6, KTOUR_OPEN);
    ktour_error error;
    assert_string_equal(count_of(query, KTOUR_USUAL), "6637920");
    assert_string_equal(count_of(query, KTOUR_UNDIRECTED), "3318960");
    assert_string_equal(count_of(query, KTOUR_CLASSES), "414870");
    assert_ok(ktour_set_kind(query, KTOUR_STRICTLY_OPEN, &error));
    assert_string_equal(count_of(query, KTOUR_USUAL), "5927856");
    assert_ok(ktour_set_kind(query, KTOUR_CLOSED, &error));
    assert_string_equal(count_of(query, KTOUR_USUAL), "9862");
    assert_string_equal(count_of(query, KTOUR_DIRECTED), "19724");
    assert_string_equal(count_of(query, KTOUR_NUMBERED), "710064");
    assert_string_equal(count_of(query, KTOUR_CLASSES), "1245");
    assert_int_equal(number_listed(query, KTOUR_CLASSES), 1245);
    assert_ok(ktour_set_start(query, 30, &error));
    assert_string_equal(count_of(query, KTOUR_USUAL), "19724");
    assert_ok(ktour_set_start(query, KTOUR_ANY_SQUARE, &error));
    assert_string_equal(count_of(query, KTOUR_USUAL), "9862");
    ktour_query_free(query);
}

TEST(counts_pass_64_bits)
{
    ktour_query *query = new_query(5, 22, KTOUR_CLOSED); /* OEIS A175855 */
    assert_string_equal(count_of(query, KTOUR_USUAL), "17414154188157170439208");
    ktour_query_free(query);
}

static ktour_query *query_for_graph(const NamedGraph *graph)
{
    ktour_square ends[2 * REFERENCE_MAX_AREA];
    uint32_t edges = 0;
    for (Square vertex = 0; vertex < graph->size; vertex++) {
        for (; edges < graph->first_neighbour[vertex + 1]; edges++) {
            ends[2 * edges] = vertex;
            ends[2 * edges + 1] = graph->neighbours[edges];
        }
    }
    ktour_error error;
    ktour_query *query;
    assert_ok(ktour_query_new_graph(graph->size, ends, edges, &query, &error));
    return query;
}

/* The holes and the leaper come in an order that the core does not take. */
static ktour_query *query_for(const Problem *problem)
{
    const Board *board = &problem->board;
    const ktour_kind kind = problem->kind == TOUR_OPEN     ? KTOUR_OPEN
                            : problem->kind == TOUR_CLOSED ? KTOUR_CLOSED
                                                           : KTOUR_STRICTLY_OPEN;
    ktour_query *query =
        board->graph ? query_for_graph(board->graph) : new_query(board->rows, board->cols, kind);
    ktour_error error;
    assert_ok(ktour_set_kind(query, kind, &error));
    assert_ok(ktour_set_end(query, problem->end, &error));
    for (uint32_t i = 0; i < board->hole_count; i++)
        assert_ok(ktour_remove_square(query, board->holes[i], &error));
    if (!board->graph)
        assert_ok(ktour_set_wrap(query, (ktour_wrap)board->movement.wrap, &error));
    for (const Leaper *leaper = board->movement.leapers; leaper->longer; leaper++)
        assert_ok((leaper == board->movement.leapers ? ktour_set_leaper : ktour_add_leaper)(
            query, leaper->longer, leaper->shorter, &error));
    assert_ok(ktour_set_prefix(query, problem->prefix, problem->prefix_length, &error));
    return query;
}

TEST(all_questions_agree_with_the_reference_search)
{
    Random random = {7};
    for (int i = 0; i < 220; i++) {
        Problem problem = i < 150 ? random_problem(&random) : random_general_problem(&random);
        ktour_query *query = query_for(&problem);
        const uint64_t expected = reference_count(&problem, NULL, NULL);
        const ktour_square *tour;
        if (strtoull(count_of(query, KTOUR_NUMBERED), NULL, 10) != expected ||
            ktour_find(query, INFINITY, &tour, NULL) != (expected ? KTOUR_OK : KTOUR_NO) ||
            (tour && ktour_check(query, tour, ktour_tour_length(query), NULL, NULL) != KTOUR_OK))
            fail_msg("wrong for %s", problem_text(&problem).text);
        const ktour_convention last = has_fixed_squares(&problem) ? KTOUR_DIRECTED
                                      : is_flat(&problem.board)   ? KTOUR_CLASSES
                                                                  : KTOUR_NUMBERED;
        for (ktour_convention convention = KTOUR_USUAL; convention <= last; convention++)
            if (strtoull(count_of(query, convention), NULL, 10) != number_listed(query, convention))
                fail_msg("convention %d lists another number for %s", (int)convention,
                         problem_text(&problem).text);
        ktour_query_free(query);
        ktour_problem_free(&problem);
    }
}

TEST(a_graph_refuses_what_needs_a_board)
{
    static const ktour_square ends[] = {0, 1, 1, 2, 2, 0, 2, 3};
    ktour_error error;
    ktour_query *query;
    const char *digits;
    assert_refused("edge 3 ends on 3", ktour_query_new_graph(3, ends, 4, &query, &error));
    assert_null(query);
    assert_refused("at least one", ktour_query_new_graph(0, NULL, 0, &query, &error));
    assert_refused("too large", ktour_query_new_graph(UINT32_MAX, NULL, 0, &query, &error));
    assert_refused("ends", ktour_query_new_graph(3, NULL, 1, &query, &error));
    assert_ok(ktour_query_new_graph(3, ends, 3, &query, &error));
    assert_refused("no piece", ktour_add_leaper(query, 1, 2, &error));
    assert_refused("no piece", ktour_set_wrap(query, KTOUR_WRAP_BOTH, &error));
    assert_refused("classes", ktour_count(query, KTOUR_CLASSES, NULL, NULL, &digits, &error));
    assert_string_equal(count_of(query, KTOUR_USUAL), "6");
    ktour_query_free(query);
}

TEST(threads_and_memory_do_not_change_a_count)
{
    ktour_query *query = new_query(5, 7, KTOUR_OPEN);
    ktour_error error;
    assert_ok(ktour_set_threads(query, 3, &error));
    assert_ok(ktour_set_memory(query, 1 << 20, &error));
    assert_string_equal(count_of(query, KTOUR_USUAL), "1245736");
    assert_ok(ktour_set_threads(query, 1, &error));
    assert_ok(ktour_set_memory(query, UINT64_MAX, &error));
    assert_string_equal(count_of(query, KTOUR_USUAL), "1245736");
    ktour_query_free(query);
}

static void *count_apart(void *query)
{
    const char *digits;
    ktour_count(query, KTOUR_USUAL, NULL, NULL, &digits, NULL);
    return (void *)digits;
}

TEST(separate_queries_count_at_once)
{
    ktour_query *open = new_query(6, 6, KTOUR_OPEN), *closed = new_query(6, 7, KTOUR_CLOSED);
    pthread_t thread;
    void *digits;
    assert_int_equal(pthread_create(&thread, NULL, count_apart, open), 0);
    const char *own = count_of(closed, KTOUR_USUAL);
    pthread_join(thread, &digits);
    assert_string_equal(own, "1067638");
    assert_non_null(digits);
    assert_string_equal(digits, "6637920");
    ktour_query_free(open);
    ktour_query_free(closed);
}

TEST(find_says_why_it_has_no_tour)
{
    ktour_query *query = new_query(5, 5, KTOUR_OPEN);
    const ktour_square *tour;
    ktour_error error;
    assert_ok(ktour_find(query, 10, &tour, &error));
    assert_int_equal(tour[0], 0);
    assert_ok(ktour_set_kind(query, KTOUR_CLOSED, &error));
    assert_fails(KTOUR_NO, "colour", ktour_find(query, 10, &tour, &error));
    assert_null(tour);
    ktour_query_free(query);

    query = new_query(500, 500, KTOUR_CLOSED);
    assert_ok(ktour_set_leaper(query, 2, 3, &error));
    assert_fails(KTOUR_UNDECIDED, "may exist", ktour_find(query, 0, &tour, &error));
    assert_null(tour);
    ktour_query_free(query);
}

TEST(check_points_at_the_first_fault)
{
    ktour_query *query = new_query(3, 4, KTOUR_OPEN);
    ktour_square path[] = {0, 6, 8, 1, 7, 9, 2, 11, 5, 3, 10, 4, 0};
    uint32_t fault;
    ktour_error error;
    assert_ok(ktour_check(query, path, 12, &fault, &error));
    assert_fails(KTOUR_NO, "legal so far", ktour_check(query, path, 5, &fault, &error));
    assert_int_equal(fault, 5);
    assert_fails(KTOUR_NO, "repeats", ktour_check(query, path, 13, &fault, &error));
    assert_int_equal(fault, 12);
    path[3] = KTOUR_ANY_SQUARE;
    assert_fails(KTOUR_NO, "off the board", ktour_check(query, path, 12, &fault, &error));
    assert_int_equal(fault, 3);
    assert_int_equal(ktour_check(query, NULL, 0, NULL, NULL), KTOUR_NO);
    ktour_query_free(query);
}

TEST(a_list_stops_at_the_tour_that_asks)
{
    ktour_query *query = new_query(8, 8, KTOUR_OPEN);
    ktour_error error;
    Witness witness = witness_of(query);
    witness.stop_at = 1000;
    assert_ok(ktour_list(query, KTOUR_USUAL, see_tour, &witness, &error));
    assert_int_equal(witness.calls, 1000);
    witness.cancel_at = 1005;
    assert_int_equal(ktour_list(query, KTOUR_USUAL, see_tour, &witness, NULL), KTOUR_INCOMPLETE);
    assert_int_equal(witness.calls, 1005);
    ktour_query_free(query);
}

TEST(a_cancelled_count_gives_no_number_and_spares_the_next)
{
    ktour_query *query = new_query(7, 7, KTOUR_OPEN);
    Witness witness = witness_of(query);
    witness.cancel_at = 2;
    const char *digits = "";
    ktour_error error;
    assert_fails(KTOUR_INCOMPLETE, "stopped",
                 ktour_count(query, KTOUR_USUAL, see_progress, &witness, &digits, &error));
    assert_null(digits);
    assert_ok(ktour_set_kind(query, KTOUR_CLOSED, &error));
    assert_string_equal(count_of(query, KTOUR_USUAL), "0");
    ktour_query_free(query);
}

static void *cancel(void *query)
{
    ktour_cancel(query);
    return NULL;
}

TEST(another_thread_may_cancel_early_or_late)
{
    ktour_query *query = new_query(8, 8, KTOUR_OPEN);
    Witness witness = witness_of(query);
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, NULL, cancel, query), 0);
    assert_int_equal(ktour_list(query, KTOUR_USUAL, see_tour, &witness, NULL), KTOUR_INCOMPLETE);
    pthread_join(thread, NULL);

    const char *digits;
    ktour_error error;
    ktour_cancel(query);
    assert_fails(KTOUR_INCOMPLETE, "before it began",
                 ktour_count(query, KTOUR_USUAL, NULL, NULL, &digits, &error));
    ktour_query_free(query);
}

static bool meddle(const ktour_square *tour, uint32_t length, void *query)
{
    const char *digits;
    ktour_error error;
    assert_refused("in use", ktour_set_prefix(query, tour, length, &error));
    assert_refused("in use", ktour_count(query, KTOUR_USUAL, NULL, NULL, &digits, &error));
    assert_refused("in use", ktour_find(query, 1, &tour, &error));
    ktour_cancel(query);
    return true;
}

TEST(a_callback_cannot_change_its_query)
{
    ktour_query *query = new_query(5, 5, KTOUR_OPEN);
    assert_int_equal(ktour_list(query, KTOUR_USUAL, meddle, query, NULL), KTOUR_INCOMPLETE);
    assert_int_equal(number_listed(query, KTOUR_USUAL), 1728);
    ktour_query_free(query);
}

TEST(a_refused_setting_leaves_the_query_as_it_was)
{
    ktour_query *query = new_query(5, 5, KTOUR_OPEN);
    ktour_error error;
    assert_ok(ktour_set_prefix(query, (ktour_square[]){0, 7}, 2, &error));
    assert_refused("illegal prefix", ktour_set_leaper(query, 2, 3, &error));
    assert_refused("longer step", ktour_set_leaper(query, 0, 0, &error));
    assert_refused("longer step", ktour_set_leaper(query, UINT32_MAX, 1, &error));
    assert_refused("illegal prefix", ktour_set_prefix(query, (ktour_square[]){0, 1}, 2, &error));
    assert_refused("off the board", ktour_set_start(query, 25, &error));
    assert_refused("off the board", ktour_set_end(query, 25, &error));
    assert_refused("off the board", ktour_remove_square(query, KTOUR_ANY_SQUARE, &error));
    assert_refused("cannot be a hole", ktour_remove_square(query, 7, &error));
    assert_refused("kind", ktour_set_kind(query, (ktour_kind)3, &error));
    assert_refused("kind", ktour_set_kind(query, (ktour_kind)-1, &error));
    assert_refused("threads", ktour_set_threads(query, UINT32_MAX, &error));
    assert_refused("1 MiB", ktour_set_memory(query, 4096, &error));
    assert_string_equal(count_of(query, KTOUR_USUAL), "152");

    assert_ok(ktour_set_end(query, 24, &error));
    assert_refused("cannot be a hole", ktour_remove_square(query, 24, &error));
    assert_ok(ktour_remove_square(query, 12, &error));
    assert_refused("is a hole", ktour_set_start(query, 12, &error));
    assert_refused("is a hole", ktour_set_end(query, 12, &error));
    assert_int_equal(ktour_tour_length(query), 24);
    ktour_query_free(query);
}

TEST(bad_questions_are_refused)
{
    ktour_query *query;
    const ktour_square *tour;
    const char *digits;
    ktour_error error;
    assert_refused("at least one row", ktour_query_new(0, 8, &query, &error));
    assert_refused("too large", ktour_query_new(UINT32_MAX, UINT32_MAX, &query, &error));
    assert_null(query);

    query = new_query(16, 17, KTOUR_OPEN);
    assert_refused("up to 256", ktour_list(query, KTOUR_USUAL, see_tour, NULL, &error));
    assert_null(strchr(error.message, '`'));
    assert_refused("time limit", ktour_find(query, -1, &tour, &error));
    assert_refused("time limit", ktour_find(query, NAN, &tour, &error));
    assert_refused("not a convention",
                   ktour_count(query, (ktour_convention)5, NULL, NULL, &digits, &error));
    assert_ok(ktour_set_start(query, 0, &error));
    assert_refused("sequences", ktour_count(query, KTOUR_CLASSES, NULL, NULL, &digits, &error));
    assert_refused("sequences", ktour_list(query, KTOUR_UNDIRECTED, see_tour, NULL, &error));
    ktour_query_free(query);

    query = new_query(14, 14, KTOUR_OPEN);
    assert_refused("hopeless", ktour_count(query, KTOUR_USUAL, NULL, NULL, &digits, &error));
    assert_null(strstr(error.message, "--"));
    ktour_query_free(query);
}

TEST(null_arguments_are_refused_by_name)
{
    ktour_query *query = new_query(5, 5, KTOUR_OPEN);
    const ktour_square *tour;
    const char *digits;
    ktour_error error;
    assert_refused("query", ktour_query_new(5, 5, NULL, &error));
    assert_refused("query", ktour_set_leaper(NULL, 1, 2, &error));
    assert_refused("query", ktour_remove_square(NULL, 0, &error));
    assert_refused("query", ktour_set_kind(NULL, KTOUR_OPEN, &error));
    assert_refused("query", ktour_set_start(NULL, 0, &error));
    assert_refused("query", ktour_set_end(NULL, 0, &error));
    assert_refused("query", ktour_set_threads(NULL, 1, &error));
    assert_refused("query", ktour_set_memory(NULL, 0, &error));
    assert_refused("query", ktour_find(NULL, 1, &tour, &error));
    assert_refused("query", ktour_count(NULL, KTOUR_USUAL, NULL, NULL, &digits, &error));
    assert_refused("query", ktour_list(NULL, KTOUR_USUAL, see_tour, NULL, &error));
    assert_refused("query", ktour_check(NULL, NULL, 0, NULL, &error));
    assert_refused("prefix", ktour_set_prefix(query, NULL, 1, &error));
    assert_refused("tour", ktour_find(query, 1, NULL, &error));
    assert_refused("digits", ktour_count(query, KTOUR_USUAL, NULL, NULL, NULL, &error));
    assert_refused("on_tour", ktour_list(query, KTOUR_USUAL, NULL, NULL, &error));
    assert_refused("path", ktour_check(query, NULL, 1, NULL, &error));
    assert_int_equal(ktour_tour_length(NULL), 0);
    ktour_cancel(NULL);
    ktour_query_free(NULL);
    ktour_query_free(query);
}

static void note_classes(const char *symmetries, const char *digits, void *text)
{
    snprintf((char *)text + strlen(text), 40, "%s %s,", symmetries, digits);
}

TEST(symmetry_narrows_every_question)
{
    ktour_error error;
    const ktour_square *tour;
    ktour_query *query = new_query(6, 7, KTOUR_CLOSED);
    char rows[400] = "";
    assert_ok(ktour_count_by_symmetry(query, NULL, note_classes, rows, &error));
    assert_string_equal(rows, "none 266636,half-turn 282,flip-rows 265,flip-cols 0,both-flips 0,");
    assert_ok(ktour_set_symmetry(query, KTOUR_FLIP_ROWS, &error));
    assert_string_equal(count_of(query, KTOUR_USUAL), "530");
    assert_ok(ktour_find(query, 10, &tour, &error));
    assert_ok(ktour_set_symmetry(query, KTOUR_HALF_TURN, &error));
    assert_fails(KTOUR_NO, "lacks the symmetry", ktour_check(query, tour, 42, NULL, &error));
    Witness witness = witness_of(query);
    assert_ok(ktour_list(query, KTOUR_USUAL, see_tour, &witness, &error));
    assert_ok(ktour_draw(query, KTOUR_USUAL, 36, 1, see_tour, &witness, &error));
    assert_int_equal(witness.calls, 564 + 36);
    witness.cancel_at = 610;
    assert_fails(KTOUR_INCOMPLETE, "cancelled",
                 ktour_draw(query, KTOUR_USUAL, 100, 1, see_tour, &witness, &error));
    assert_refused("not a symmetry", ktour_set_symmetry(query, (ktour_symmetry)7, &error));
    assert_ok(ktour_remove_square(query, 0, &error));
    const char *digits;
    assert_refused("onto itself", ktour_count(query, KTOUR_USUAL, NULL, NULL, &digits, &error));
    assert_refused("onto itself", ktour_find(query, 10, &tour, &error));
    assert_refused("onto itself", ktour_list(query, KTOUR_USUAL, see_tour, &witness, &error));
    assert_ok(ktour_remove_square(query, 41, &error));
    assert_ok(ktour_set_symmetry(query, KTOUR_ANY_SYMMETRY, &error));
    assert_ok(ktour_remove_square(query, 1, &error));
    assert_fails(KTOUR_NO, "colour",
                 ktour_draw(query, KTOUR_USUAL, 1, 1, see_tour, &witness, &error));
    ktour_query_free(query);
}

TEST(clues_are_copied_and_outlast_other_settings)
{
    ktour_error error;
    ktour_query *query = new_query(5, 5, KTOUR_OPEN);
    uint32_t steps[25] = {[0] = 1, [4] = 7, [21] = 24, [24] = 5, [12] = 25};
    assert_ok(ktour_set_clues(query, steps, &error));
    steps[1] = 7;
    assert_refused("twice", ktour_set_clues(query, steps, &error));
    steps[1] = 26;
    assert_refused("only 25", ktour_set_clues(query, steps, &error));
    assert_refused("a clue", ktour_remove_square(query, 4, &error));
    assert_refused("past the last", ktour_remove_square(query, 5, &error));
    assert_ok(ktour_set_leaper(query, 2, 1, &error));
    assert_string_equal(count_of(query, KTOUR_USUAL), "2");
    assert_ok(ktour_set_clues(query, NULL, &error));
    assert_string_equal(count_of(query, KTOUR_USUAL), "1728");
    ktour_query_free(query);
}

TEST(moves_are_required_or_forbidden_whatever_is_set_later)
{
    ktour_error error;
    ktour_query *query = new_query(6, 6, KTOUR_CLOSED);
    assert_refused("no move", ktour_require_move(query, 0, 1, &error));
    assert_refused("off the board", ktour_forbid_move(query, 36, 1, &error));
    assert_ok(ktour_require_move(query, 20, 9, &error));
    assert_refused("cannot be a hole", ktour_remove_square(query, 9, &error));
    assert_refused("no move", ktour_set_leaper(query, 0, 1, &error));
    assert_ok(ktour_set_symmetry(query, KTOUR_QUARTER_TURN, &error));
    assert_true(strtoul(count_of(query, KTOUR_USUAL), NULL, 10) < 10);
    assert_ok(ktour_set_symmetry(query, KTOUR_ANY_SYMMETRY, &error));
    assert_string_equal(count_of(query, KTOUR_USUAL), "620");
    assert_ok(ktour_forbid_move(query, 9, 20, &error));
    assert_string_equal(count_of(query, KTOUR_USUAL), "0");
    ktour_query_free(query);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(moves_are_required_or_forbidden_whatever_is_set_later),
        cmocka_unit_test(version_is_the_package_version),
        cmocka_unit_test(each_convention_gives_its_count_of_6x6),
        cmocka_unit_test(counts_pass_64_bits),
        cmocka_unit_test(all_questions_agree_with_the_reference_search),
        cmocka_unit_test(symmetry_narrows_every_question),
        cmocka_unit_test(clues_are_copied_and_outlast_other_settings),
        cmocka_unit_test(a_graph_refuses_what_needs_a_board),
        cmocka_unit_test(threads_and_memory_do_not_change_a_count),
        cmocka_unit_test(separate_queries_count_at_once),
        cmocka_unit_test(find_says_why_it_has_no_tour),
        cmocka_unit_test(check_points_at_the_first_fault),
        cmocka_unit_test(a_list_stops_at_the_tour_that_asks),
        cmocka_unit_test(a_cancelled_count_gives_no_number_and_spares_the_next),
        cmocka_unit_test(another_thread_may_cancel_early_or_late),
        cmocka_unit_test(a_callback_cannot_change_its_query),
        cmocka_unit_test(a_refused_setting_leaves_the_query_as_it_was),
        cmocka_unit_test(bad_questions_are_refused),
        cmocka_unit_test(null_arguments_are_refused_by_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
