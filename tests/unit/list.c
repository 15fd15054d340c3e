/* Listing: the right tours, each once, in one order. */
#include "list/list.h"
#include "backtrack/bits.h"

#include <stdlib.h>
#include <string.h>

#include "../support/counting.h"
#include "../support/problems.h"
#include "../support/unit.h"
#include "board/checker.h"
#include "board/proof.h"

typedef struct {
    size_t tour_bytes;
    char *bytes;
    size_t size, room;
} Heap;

static char *encode(const Square *tour, char *out, void *context)
{
    const Heap *heap = context;
    return (char *)memcpy(out, tour, heap->tour_bytes) + heap->tour_bytes;
}

static bool deliver(const char *bytes, size_t size, void *context)
{
    Heap *heap = context;
    if (heap->size + size >= heap->room) {
        heap->room = 2 * (heap->size + size) + 1;
        char *larger = realloc(heap->bytes, heap->room);
        if (!larger)
            abort();
        heap->bytes = larger;
    }
    memcpy(heap->bytes + heap->size, bytes, size);
    heap->size += size;
    return true;
}

static Heap list(const Problem *problem, Convention convention, uint64_t limit, uint32_t threads,
                 uint64_t memory)
{
    Error error;
    Heap heap = {board_squares(&problem->board) * sizeof(Square), .bytes = NULL};
    Resources resources = plain_settings(ENGINE_AUTO, threads).resources;
    resources.memory = memory;
    assert_ok(ktour_list_tours(problem, convention, limit, &resources,
                               &(TourOutlet){heap.tour_bytes, encode, deliver, &heap}, &error));
    return heap;
}

static int by_bytes(const void *a, const void *b, void *size)
{
    return memcmp(a, b, *(const size_t *)size);
}

/* Replaces a tour by the least of the sequences that the convention takes as the same. */
static void normalise(const Problem *problem, Convention convention, Square *tour)
{
    const uint32_t length = board_squares(&problem->board);
    const SymmetryGroup group = reference_symmetries(&problem->board);
    Square given[MAX_VERTICES], rival[MAX_VERTICES];
    memcpy(given, tour, length * sizeof *tour);
    for (uint32_t g = 0; g < (convention == CLASSES ? group.order : 1); g++) {
        for (uint32_t start = 0; start < (problem->kind == TOUR_CLOSED ? length : 1); start++) {
            for (int reversed = 0; reversed <= (convention != DIRECTED); reversed++) {
                for (uint32_t i = 0; i < length; i++)
                    rival[i] =
                        ktour_image(&problem->board, &group, group.members[g],
                                    given[(start + (reversed ? length - 1 - i : i)) % length]);
                if (memcmp(rival, tour, length * sizeof *tour) < 0)
                    memcpy(tour, rival, length * sizeof *tour);
            }
        }
    }
}

static void expect_distinct_tours(const Problem *problem, Convention convention, Heap *heap)
{
    Error error;
    if (heap->size == 0)
        return;
    for (size_t at = 0; at < heap->size; at += heap->tour_bytes) {
        Square *tour = (Square *)(heap->bytes + at);
        assert_ok(
            ktour_check_path(problem, tour, board_squares(&problem->board), &(Verdict){0}, &error));
        if (convention != NUMBERED && !has_fixed_squares(problem))
            normalise(problem, convention, tour);
    }
    qsort_r(heap->bytes, heap->size / heap->tour_bytes, heap->tour_bytes, by_bytes,
            &heap->tour_bytes);
    for (size_t at = heap->tour_bytes; at < heap->size; at += heap->tour_bytes)
        assert_memory_not_equal(heap->bytes + at - heap->tour_bytes, heap->bytes + at,
                                heap->tour_bytes);
}

TEST(lists_hold_each_tour_of_the_reference_once)
{
    Random random = {31};
    uint32_t with_tours = 0;
    for (int i = 0; i < 520; i++) {
        Problem problem = i < 400 ? random_problem(&random) : random_general_problem(&random);
        for (Convention convention = DIRECTED; convention < CONVENTION_COUNT; convention++) {
            if (!suits(&problem, convention))
                continue;
            Heap heap = list(&problem, convention, NO_LIMIT, 1 + random_below(&random, 2),
                             UINT64_C(1) << random_below(&random, 20));
            if (heap.size / heap.tour_bytes != reference_total(&problem, convention))
                fail_msg("%s --%s", problem_text(&problem).text, convention_name(convention));
            expect_distinct_tours(&problem, convention, &heap);
            with_tours += heap.size > 0;
            free(heap.bytes);
        }
        ktour_problem_free(&problem);
    }
    assert_true(with_tours > 200);
}

TEST(threads_buffers_and_limits_leave_the_order_alone)
{
    Problem problem = make_problem("5x6", TOUR_OPEN, NULL, NULL, NULL);
    Heap whole = list(&problem, DIRECTED, NO_LIMIT, 1, 1 << 30);
    assert_int_equal(whole.size / whole.tour_bytes, 37568);
    for (uint32_t threads = 2; threads <= 5; threads++) {
        const uint64_t limit = threads == 2 ? 37568 : 7001 * threads;
        Heap heap = list(&problem, DIRECTED, limit, threads, UINT64_C(1) << 5 * threads);
        assert_int_equal(heap.size, limit * heap.tour_bytes);
        assert_memory_equal(heap.bytes, whole.bytes, heap.size);
        free(heap.bytes);
    }
    expect_distinct_tours(&problem, DIRECTED, &whole);
    free(whole.bytes);
    ktour_problem_free(&problem);
}

/* Most of these trees is barren, and a walk that strayed into it would never end. */
TEST(the_first_tours_of_long_boards_come_from_every_start)
{
    static const char *const sizes[] = {"3x40", "4x30", "5x25"};
    for (size_t i = 0; i < LENGTH_OF(sizes); i++) {
        Problem problem = make_problem(sizes[i], TOUR_OPEN, NULL, "a1", NULL);
        for (Square start = 0; start < board_area(&problem.board); start++) {
            problem.prefix[0] = start;
            Heap heap = list(&problem, DIRECTED, 20, 1, 1 << 20);
            const bool has_tours = ktour_rule_out(&problem, NULL) == KTOUR_OK;
            assert_int_equal(heap.size / heap.tour_bytes, has_tours ? 20 : 0);
            expect_distinct_tours(&problem, DIRECTED, &heap);
            free(heap.bytes);
        }
        ktour_problem_free(&problem);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lists_hold_each_tour_of_the_reference_once),
        cmocka_unit_test(the_first_tours_of_long_boards_come_from_every_start),
        cmocka_unit_test(threads_buffers_and_limits_leave_the_order_alone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
