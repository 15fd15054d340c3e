#include "solver/steps.h"

#include <stdlib.h>

/* These take the words of a set, so that they are compiled apart for the usual single one. */
#define FOR_ANY_SIZE static inline __attribute__((always_inline))

enum {
    MOST_WORDS = MAX_PUZZLE_SQUARES / 64
};

FOR_ANY_SIZE uint64_t *set_of(const StepSets *steps, uint32_t words, Square square)
{
    return steps->sets + (size_t)square * words;
}

FOR_ANY_SIZE uint64_t last_step_in(const StepSets *steps, uint32_t words, uint32_t word)
{
    return (uint64_t)(word + 1 == words) << steps->last % 64;
}

FOR_ANY_SIZE uint64_t all_steps_in(const StepSets *steps, uint32_t words, uint32_t word)
{
    return (last_step_in(steps, words, word) << 1) - 1;
}

/* A word of the steps that come just after those of a set. There may be one past the last. */
FOR_ANY_SIZE uint64_t after(const StepSets *steps, uint32_t words, const uint64_t *set,
                            uint32_t word)
{
    if (word > 0)
        return set[word] << 1 | set[word - 1] >> 63;
    return set[0] << 1 | (steps->cycle ? set[words - 1] >> steps->last % 64 : 0);
}

FOR_ANY_SIZE uint64_t before(const StepSets *steps, uint32_t words, const uint64_t *set,
                             uint32_t word)
{
    if (word + 1 < words)
        return set[word] >> 1 | set[word + 1] << 63;
    return set[word] >> 1 | (set[0] & steps->cycle) << steps->last % 64;
}

/* Without a branch, as it is hard to foresee; so the ring has a place to spare. */
static inline void note_stale_if(StepSets *steps, Square square, bool is_due)
{
    steps->stale[steps->past_stale & steps->ring_mask] = square;
    steps->past_stale += is_due & !steps->is_stale[square];
    steps->is_stale[square] |= is_due;
}

void ktour_note_stale(StepSets *steps, Square square)
{
    note_stale_if(steps, square, true);
}

static bool has_stale(const StepSets *steps)
{
    return steps->first_stale != steps->past_stale;
}

static Square next_stale(StepSets *steps)
{
    const Square square = steps->stale[steps->first_stale++ & steps->ring_mask];
    steps->is_stale[square] = false;
    return square;
}

FOR_ANY_SIZE void keep_only(StepSets *steps, uint32_t words, Square square, uint32_t word,
                            uint64_t kept)
{
    uint64_t *bits = set_of(steps, words, square) + word;
    if (!(*bits & ~kept))
        return;
    steps->trail[steps->narrowings++] = (Narrowing){*bits, (uint32_t)(bits - steps->sets)};
    *bits &= kept;
    const EdgeTable *edges = steps->edges;
    for (const HalfEdge *half = edges_at(edges, square); half < edges_at(edges, square + 1); half++)
        note_stale_if(steps, half->to, edges->states[half->edge] != EDGE_BANNED);
}

/* A word of the steps for which two of the square's moves, one in and one out, can be found. */
FOR_ANY_SIZE uint64_t supported(const StepSets *steps, uint32_t words, Square square, uint32_t word)
{
    const EdgeTable *edges = steps->edges;
    /* A path needs no move into its first step, and none out of its last. */
    uint64_t entered = !steps->cycle && word == 0,
             left = steps->cycle ? 0 : last_step_in(steps, words, word);
    uint64_t both = 0;
    const uint64_t *taken[3] = {0}; /* a square takes two at most */
    uint32_t taken_count = 0;
    for (const HalfEdge *half = edges_at(edges, square); half < edges_at(edges, square + 1);
         half++) {
        const uint64_t *set = set_of(steps, words, half->to);
        taken[taken_count] = set;
        taken_count += edges->states[half->edge] == EDGE_TAKEN;
        const uint64_t if_open = -(uint64_t)(edges->states[half->edge] == EDGE_OPEN);
        const uint64_t in = after(steps, words, set, word) & if_open;
        const uint64_t out = before(steps, words, set, word) & if_open;
        both |= (in & left) | (out & entered);
        entered |= in;
        left |= out;
    }
    for (uint32_t i = 0; i < taken_count && taken[i]; i++) {
        const uint64_t in = after(steps, words, taken[i], word),
                       out = before(steps, words, taken[i], word);
        both = (in & left) | (out & entered);
        entered = in;
        left = out;
    }
    return both;
}

/* 0, 1, or 2 for more. */
FOR_ANY_SIZE uint32_t rough_size(uint32_t words, const uint64_t *set, const uint64_t *without)
{
    uint32_t size = 0;
    for (uint32_t word = 0; word < words && size < 2; word++) {
        const uint64_t bits = set[word] & ~without[word];
        size += bits & (bits - 1) ? 2 : bits != 0;
    }
    return MIN(size, 2);
}

static const uint64_t NO_STEPS[MOST_WORDS];

FOR_ANY_SIZE bool match_steps_and_squares(StepSets *steps, uint32_t words, Square *trouble)
{
    uint64_t once[MOST_WORDS] = {0}, twice[MOST_WORDS] = {0}, settled[MOST_WORDS] = {0};
    const uint32_t area = board_area(steps->board);
    for (Square square = 0; square < area; square++) {
        const uint64_t *set = set_of(steps, words, square);
        const bool is_settled = rough_size(words, set, NO_STEPS) == 1;
        *trouble = square;
        if (is_settled && rough_size(words, set, settled) == 0)
            return false;
        for (uint32_t word = 0; word < words; word++) {
            twice[word] |= once[word] & set[word];
            once[word] |= set[word];
            settled[word] |= is_settled ? set[word] : 0;
        }
    }
    *trouble = NO_SQUARE;
    for (uint32_t word = 0; word < words; word++)
        if (once[word] != all_steps_in(steps, words, word))
            return false;
    for (Square square = 0; square < area; square++) {
        const uint64_t *set = set_of(steps, words, square);
        if (rough_size(words, set, NO_STEPS) < 2)
            continue;
        const uint32_t its_alone = rough_size(words, set, twice);
        *trouble = square;
        if (its_alone > 1 || rough_size(words, set, settled) == 0)
            return false;
        for (uint32_t word = 0; word < words; word++)
            keep_only(steps, words, square, word, its_alone ? ~twice[word] : ~settled[word]);
    }
    return true;
}

FOR_ANY_SIZE bool narrow(StepSets *steps, uint32_t words, Square *trouble)
{
    while (has_stale(steps)) {
        while (has_stale(steps)) {
            const Square square = *trouble = next_stale(steps);
            const uint64_t *set = set_of(steps, words, square);
            for (uint32_t word = 0; word < words; word++)
                if (set[word])
                    keep_only(steps, words, square, word, supported(steps, words, square, word));
            if (rough_size(words, set, NO_STEPS) == 0)
                return false;
        }
        if (!match_steps_and_squares(steps, words, trouble))
            return false;
    }
    return true;
}

bool ktour_narrow_steps(StepSets *steps, Square *trouble)
{
    return steps->words == 1 ? narrow(steps, 1, trouble) : narrow(steps, steps->words, trouble);
}

void ktour_widen_steps(StepSets *steps, uint32_t narrowings)
{
    for (; steps->narrowings > narrowings; steps->narrowings--) {
        const Narrowing *undone = &steps->trail[steps->narrowings - 1];
        steps->sets[undone->place] = undone->bits;
    }
    while (has_stale(steps))
        next_stale(steps);
}

bool ktour_may_follow(const StepSets *steps, Square one, Square other)
{
    const uint32_t words = steps->words;
    const uint64_t *set = set_of(steps, words, one);
    for (uint32_t word = 0; word < words; word++)
        if ((after(steps, words, set, word) | before(steps, words, set, word)) &
            set_of(steps, words, other)[word])
            return true;
    return false;
}

bool ktour_step_sets_init(StepSets *steps, const Problem *problem, const EdgeTable *edges)
{
    const Board *board = &problem->board;
    const size_t area = board_area(board);
    const uint32_t squares = board_squares(board), words = (squares + 63) / 64;
    const uint32_t ring = UINT32_C(1) << (32 - __builtin_clz(squares));
    *steps = (StepSets){board, edges, problem->kind == TOUR_CLOSED, squares - 1, words,
                        .sets = calloc(area * words, sizeof(uint64_t)),
                        /* Each narrowing takes a step from a square. */
                        .trail = malloc((size_t)squares * squares * sizeof(Narrowing)),
                        .stale = malloc(ring * sizeof(Square)), .ring_mask = ring - 1,
                        .is_stale = calloc(area, sizeof(bool))};
    if (!steps->sets || !steps->trail || !steps->stale || !steps->is_stale)
        return false;
    for (Square square = 0; square < area; square++)
        for (uint32_t word = 0; word < words && !is_hole(board, square); word++) {
            set_of(steps, words, square)[word] = all_steps_in(steps, words, word);
            ktour_note_stale(steps, square);
        }
    for (uint32_t step = 0; step < squares; step++) {
        const Square square = fixed_square_at(problem, step);
        for (uint32_t word = 0; square != NO_SQUARE && word < words; word++)
            keep_only(steps, words, square, word, (uint64_t)(word == step / 64) << step % 64);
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
