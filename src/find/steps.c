#include "find/steps.h"

#include <stdlib.h>

enum {
    MOST_WORDS = MAX_PUZZLE_SQUARES / 64
};

static uint64_t *set_of(const StepSets *steps, Square square)
{
    return steps->sets + (size_t)square * steps->words;
}

static uint64_t last_step_in(const StepSets *steps, uint32_t word)
{
    return (uint64_t)(word + 1 == steps->words) << steps->last % 64;
}

static uint64_t all_steps_in(const StepSets *steps, uint32_t word)
{
    return (last_step_in(steps, word) << 1) - 1;
}

/* A word of the steps that come just after those of a set. There may be one past the last. */
static inline uint64_t after(const StepSets *steps, const uint64_t *set, uint32_t word)
{
    if (word > 0)
        return set[word] << 1 | set[word - 1] >> 63;
    return set[0] << 1 | (steps->cycle ? set[steps->words - 1] >> steps->last % 64 : 0);
}

static inline uint64_t before(const StepSets *steps, const uint64_t *set, uint32_t word)
{
    if (word + 1 < steps->words)
        return set[word] >> 1 | set[word + 1] << 63;
    return set[word] >> 1 | (set[0] & steps->cycle) << steps->last % 64;
}

void ktour_note_stale(StepSets *steps, Square square)
{
    if (steps->is_stale[square])
        return;
    const uint32_t area = board_area(steps->board), at = steps->first_stale + steps->stale_count++;
    steps->stale[at < area ? at : at - area] = square;
    steps->is_stale[square] = true;
}

static Square next_stale(StepSets *steps)
{
    const Square square = steps->stale[steps->first_stale++];
    steps->first_stale = steps->first_stale < board_area(steps->board) ? steps->first_stale : 0;
    steps->stale_count--;
    steps->is_stale[square] = false;
    return square;
}

static void keep_only(StepSets *steps, Square square, uint32_t word, uint64_t kept)
{
    uint64_t *bits = set_of(steps, square) + word;
    if (!(*bits & ~kept))
        return;
    steps->trail[steps->narrowings++] = (Narrowing){*bits, (uint32_t)(bits - steps->sets)};
    *bits &= kept;
    const EdgeTable *edges = steps->edges;
    for (const HalfEdge *half = edges_at(edges, square); half < edges_at(edges, square + 1); half++)
        if (edges->states[half->edge] != EDGE_BANNED)
            ktour_note_stale(steps, half->to);
}

/* A word of the steps for which two of the square's moves, one in and one out, can be found. */
static uint64_t supported(const StepSets *steps, Square square, uint32_t word)
{
    const EdgeTable *edges = steps->edges;
    /* A path needs no move into its first step, and none out of its last. */
    uint64_t entered = !steps->cycle && word == 0,
             left = steps->cycle ? 0 : last_step_in(steps, word);
    uint64_t both = 0;
    const uint64_t *taken[2];
    uint32_t taken_count = 0;
    for (const HalfEdge *half = edges_at(edges, square); half < edges_at(edges, square + 1);
         half++) {
        const uint64_t *set = set_of(steps, half->to);
        if (edges->states[half->edge] == EDGE_TAKEN)
            taken[taken_count++ % 2] = set;
        if (edges->states[half->edge] != EDGE_OPEN)
            continue;
        const uint64_t in = after(steps, set, word), out = before(steps, set, word);
        both |= (in & left) | (out & entered);
        entered |= in;
        left |= out;
    }
    for (uint32_t i = 0; i < taken_count && i < 2; i++) {
        const uint64_t in = after(steps, taken[i], word), out = before(steps, taken[i], word);
        both = (in & left) | (out & entered);
        entered = in;
        left = out;
    }
    return both;
}

/* 0, 1, or 2 for more. */
static uint32_t rough_size(const StepSets *steps, const uint64_t *set, const uint64_t *without)
{
    uint32_t size = 0;
    for (uint32_t word = 0; word < steps->words && size < 2; word++) {
        const uint64_t bits = set[word] & ~without[word];
        size += bits & (bits - 1) ? 2 : bits != 0;
    }
    return size < 2 ? size : 2;
}

static const uint64_t NO_STEPS[MOST_WORDS];

static bool match_steps_and_squares(StepSets *steps, Square *trouble)
{
    uint64_t once[MOST_WORDS] = {0}, twice[MOST_WORDS] = {0}, settled[MOST_WORDS] = {0};
    const uint32_t area = board_area(steps->board);
    for (Square square = 0; square < area; square++) {
        const uint64_t *set = set_of(steps, square);
        const bool is_settled = rough_size(steps, set, NO_STEPS) == 1;
        *trouble = square;
        if (is_settled && rough_size(steps, set, settled) == 0)
            return false;
        for (uint32_t word = 0; word < steps->words; word++) {
            twice[word] |= once[word] & set[word];
            once[word] |= set[word];
            settled[word] |= is_settled ? set[word] : 0;
        }
    }
    *trouble = NO_SQUARE;
    for (uint32_t word = 0; word < steps->words; word++)
        if (once[word] != all_steps_in(steps, word))
            return false;
    for (Square square = 0; square < area; square++) {
        const uint64_t *set = set_of(steps, square);
        if (rough_size(steps, set, NO_STEPS) < 2)
            continue;
        const uint32_t its_alone = rough_size(steps, set, twice);
        *trouble = square;
        if (its_alone > 1 || rough_size(steps, set, settled) == 0)
            return false;
        for (uint32_t word = 0; word < steps->words; word++)
            keep_only(steps, square, word, its_alone ? ~twice[word] : ~settled[word]);
    }
    return true;
}

bool ktour_narrow_steps(StepSets *steps, Square *trouble)
{
    while (steps->stale_count > 0) {
        while (steps->stale_count > 0) {
            const Square square = *trouble = next_stale(steps);
            const uint64_t *set = set_of(steps, square);
            for (uint32_t word = 0; word < steps->words; word++)
                if (set[word])
                    keep_only(steps, square, word, supported(steps, square, word));
            if (rough_size(steps, set, NO_STEPS) == 0)
                return false;
        }
        if (!match_steps_and_squares(steps, trouble))
            return false;
    }
    return true;
}

void ktour_widen_steps(StepSets *steps, uint32_t narrowings)
{
    for (; steps->narrowings > narrowings; steps->narrowings--) {
        const Narrowing *undone = &steps->trail[steps->narrowings - 1];
        steps->sets[undone->place] = undone->bits;
    }
    while (steps->stale_count > 0)
        next_stale(steps);
}

bool ktour_may_follow(const StepSets *steps, Square one, Square other)
{
    const uint64_t *set = set_of(steps, one);
    for (uint32_t word = 0; word < steps->words; word++)
        if ((after(steps, set, word) | before(steps, set, word)) & set_of(steps, other)[word])
            return true;
    return false;
}

bool ktour_step_sets_init(StepSets *steps, const Problem *problem, const EdgeTable *edges)
{
    const Board *board = &problem->board;
    const size_t area = board_area(board);
    const uint32_t squares = board_squares(board), words = (squares + 63) / 64;
    *steps =
        (StepSets){board, edges, problem->kind == TOUR_CLOSED, squares - 1, words,
                   .sets = calloc(area * words, sizeof(uint64_t)),
                   /* Each narrowing takes a step from a square. */
                   .trail = malloc((size_t)squares * squares * sizeof(Narrowing)),
                   .stale = malloc(area * sizeof(Square)), .is_stale = calloc(area, sizeof(bool))};
    if (!steps->sets || !steps->trail || !steps->stale || !steps->is_stale)
        return false;
    for (Square square = 0; square < area; square++)
        for (uint32_t word = 0; word < words && !is_hole(board, square); word++) {
            set_of(steps, square)[word] = all_steps_in(steps, word);
            ktour_note_stale(steps, square);
        }
    for (uint32_t step = 0; step < squares; step++) {
        const Square square = fixed_square_at(problem, step);
        for (uint32_t word = 0; square != NO_SQUARE && word < words; word++)
            keep_only(steps, square, word, (uint64_t)(word == step / 64) << step % 64);
    }
    return true;
}

void ktour_step_sets_free(StepSets *steps)
{
    free(steps->sets);
    free(steps->trail);
    free(steps->stale);
    free(steps->is_stale);
}
