/* Finding small separators between halves of like size, with and without symmetry. */
#include "halves/order.h"

#include <string.h>

#include "base/random.h"

/* A score is in quarters of a vertex of the separator, each of which costs a factor of about 2.3.
 */
enum {
    QUARTERS = 4,
    WORTH_OF_A_SYMMETRY = 3,
    MOST_LAG = 9, /* behind the best score */
    MOVES_FOR_AN_ORBIT = 60
};

typedef struct {
    uint8_t of[MAX_NETWORK];
    int32_t sizes[SEPARATOR + 1];
} Sides;

typedef struct {
    Bisection *candidates;
    int32_t scores[MAX_CANDIDATES];
    uint32_t count;
} Ranking;

static int32_t score_of(const Sides *sides)
{
    const int32_t lead = sides->sizes[FIRST_HALF] - sides->sizes[SECOND_HALF];
    const int32_t empty_halves = (sides->sizes[FIRST_HALF] == 0) + (sides->sizes[SECOND_HALF] == 0);
    return QUARTERS * (sides->sizes[SEPARATOR] + 4 * empty_halves) + (lead < 0 ? -lead : lead) +
           lead * lead / 16;
}

static void put(Sides *sides, uint32_t vertex, uint32_t side)
{
    sides->sizes[sides->of[vertex]]--;
    sides->sizes[sides->of[vertex] = (uint8_t)side]++;
}

/* A `blank` bisection has only its network and its symmetries. */
static void put_orbit(const Bisection *blank, Sides *sides, uint32_t vertex, uint32_t side)
{
    const uint8_t *swap = blank->network->images[blank->swap];
    const uint32_t kept = blank->network->images[blank->keep][vertex];
    put(sides, swap[vertex], side == SEPARATOR ? side : !side);
    put(sides, swap[kept], side == SEPARATOR ? side : !side);
    put(sides, vertex, side);
    put(sides, kept, side);
}

/* Its neighbours in the other half go to the separator. */
static void move_to_half(const Bisection *blank, Sides *sides, uint32_t vertex, uint32_t half)
{
    const Network *network = blank->network;
    const uint32_t swapped = network->images[blank->swap][vertex];
    if (blank->swap && (swapped == vertex || swapped == network->images[blank->keep][vertex]))
        return;
    put_orbit(blank, sides, vertex, half);
    for (uint32_t i = 0; i < network->degrees[vertex]; i++) {
        const uint32_t other = network->arcs[vertex][i].to;
        if (other < network->size && sides->of[other] == !half)
            put_orbit(blank, sides, other, SEPARATOR);
    }
}

/* The network's vertices are in an order with narrow frontiers, which suggests a start. */
static Sides first_sides(const Bisection *blank, bool from_order)
{
    const uint32_t size = blank->network->size;
    Sides sides = {.sizes[SEPARATOR] = (int32_t)size};
    memset(sides.of, SEPARATOR, size);
    for (uint32_t i = 0; from_order && i < size / 2; i++) {
        move_to_half(blank, &sides, i, FIRST_HALF);
        if (sides.of[size - 1 - i] == SEPARATOR)
            move_to_half(blank, &sides, size - 1 - i, SECOND_HALF);
    }
    return sides;
}

/* Annealing: a move that loses is taken with a chance that falls with the loss and with time. */
static Sides anneal(const Bisection *blank, Sides sides, Random *random)
{
    const uint32_t size = blank->network->size;
    const uint32_t orbit = (blank->swap ? 2U : 1) * (blank->keep ? 2U : 1);
    const uint32_t moves = MOVES_FOR_AN_ORBIT * size / orbit;
    Sides best = sides;
    for (uint32_t move = 0; move < moves; move++) {
        const uint32_t vertex = random_below(random, size), half = random_below(random, HALVES);
        if (sides.of[vertex] != SEPARATOR)
            continue;
        Sides next = sides;
        move_to_half(blank, &next, vertex, half);
        const int32_t loss = score_of(&next) - score_of(&sides);
        const uint32_t halvings = (uint32_t)loss * (moves + 3 * move) / (QUARTERS * orbit * moves);
        if (loss <= 0 || (halvings < 31 && random_below(random, 1U << halvings) == 0))
            sides = next;
        if (score_of(&sides) <= score_of(&best))
            best = sides;
    }
    return best;
}

bool ktour_have_like_separators(const Bisection *one, const Bisection *other)
{
    const Network *network = one->network;
    for (uint32_t symmetry = 0; symmetry < network->symmetry_count; symmetry++) {
        uint32_t vertex = 0;
        while (vertex < network->size &&
               (one->sides[vertex] == SEPARATOR) ==
                   (other->sides[network->images[symmetry][vertex]] == SEPARATOR))
            vertex++;
        if (vertex == network->size)
            return true;
    }
    return false;
}

static void enter(Ranking *ranking, const Bisection *blank, const Sides *sides)
{
    Bisection found = *blank;
    memcpy(found.sides, sides->of, blank->network->size);
    if (!ktour_bisection_share_edges(&found))
        return;
    const int32_t score =
        score_of(sides) - WORTH_OF_A_SYMMETRY * ((blank->swap != 0) + (blank->keep != 0));
    uint32_t place = 0;
    while (place < ranking->count &&
           !ktour_have_like_separators(&found, &ranking->candidates[place]))
        place++;
    if (place == ranking->count && place < MAX_CANDIDATES)
        ranking->scores[ranking->count++] = INT32_MAX;
    place -= place == MAX_CANDIDATES;
    if (ranking->scores[place] <= score)
        return;
    for (; place > 0 && ranking->scores[place - 1] > score; place--) {
        ranking->scores[place] = ranking->scores[place - 1];
        ranking->candidates[place] = ranking->candidates[place - 1];
    }
    ranking->scores[place] = score;
    ranking->candidates[place] = found;
}

uint32_t ktour_find_separators(const Network *network, uint32_t tries,
                               Bisection candidates[MAX_CANDIDATES])
{
    Ranking ranking = {.candidates = candidates};
    Random random = {1};
    for (uint32_t swap = 0; swap < network->symmetry_count; swap++)
        for (uint32_t keep = 0; keep < network->symmetry_count; keep++) {
            const Bisection blank = {network, .swap = swap, .keep = keep};
            for (uint32_t i = 0; i < tries && ktour_go_together(network, swap, keep); i++) {
                const Sides sides = anneal(&blank, first_sides(&blank, i % 2 == 0), &random);
                enter(&ranking, &blank, &sides);
            }
        }
    while (ranking.count > 1 && ranking.scores[ranking.count - 1] > ranking.scores[0] + MOST_LAG)
        ranking.count--;
    return ranking.count;
}
