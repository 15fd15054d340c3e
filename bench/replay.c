/* replay UNITS START-UP RATE <SECONDS: simulates a count of so many units on 64 to 10,000 cores.
 *
 * Each unit takes a time drawn from the sample on standard input. No core begins before START-UP
 * seconds. A core asks for its next unit as it begins one, and rank 0 answers RATE requests a
 * second, in turn. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/error.h"
#include "base/random.h"

enum {
    MOST_CORES = 10000,
    MOST_SAMPLES = 1 << 20
};

/* The longest naps of rank 0 and of a worker. */
static const double ROUND_TRIP = 0.007;

typedef struct {
    double asks_at, is_free_at;
} Core;

typedef struct {
    double units, start_up, rate;
    uint32_t samples;
    double seconds[MOST_SAMPLES];
} Model;

/* Puts `core` in the place of the heap's first, which asks soonest. */
static void sift_down(Core *heap, uint32_t size, Core core)
{
    uint32_t at = 0;
    for (uint32_t child = 1; child < size; at = child, child = 2 * at + 1) {
        child += child + 1 < size && heap[child + 1].asks_at < heap[child].asks_at;
        if (core.asks_at <= heap[child].asks_at)
            break;
        heap[at] = heap[child];
    }
    heap[at] = core;
}

static void replay(const Model *model, uint32_t cores)
{
    static Core heap[MOST_CORES];
    for (uint32_t i = 0; i < cores; i++)
        heap[i] = (Core){model->start_up, model->start_up};
    Random random = {1};
    double leader_is_free_at = 0, work = 0, wall = 0;
    for (uint64_t unit = 0; unit < (uint64_t)model->units; unit++) {
        const double seconds = model->seconds[random_below(&random, model->samples)];
        leader_is_free_at = fmax(leader_is_free_at, heap[0].asks_at) + 1 / model->rate;
        const double begins = fmax(leader_is_free_at + ROUND_TRIP, heap[0].is_free_at);
        sift_down(heap, cores, (Core){begins, begins + seconds});
        work += seconds;
        wall = fmax(wall, begins + seconds);
    }
    printf("| %u | %.0f s | %.1f%% |\n", cores, wall, 100 * work / cores / wall);
}

int main(int argc, char **argv)
{
    static const uint32_t cores[] = {64, 256, 1000, 4000, MOST_CORES};
    static Model model;
    char line[64];
    while (argc == 4 && model.samples < MOST_SAMPLES && fgets(line, sizeof line, stdin))
        model.seconds[model.samples++] = strtod(line, NULL);
    if (model.samples == 0) {
        fputs("usage: replay UNITS START-UP RATE <SECONDS\n", stderr);
        return KTOUR_BAD_INPUT;
    }
    model.units = strtod(argv[1], NULL);
    model.start_up = strtod(argv[2], NULL);
    model.rate = strtod(argv[3], NULL);
    puts("| Cores | Wall time (simulated) | Efficiency (simulated) |\n|---|---|---|");
    for (size_t i = 0; i < LENGTH_OF(cores); i++)
        replay(&model, cores[i]);
    return KTOUR_OK;
}
