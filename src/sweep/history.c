#include "sweep/history.h"

#include <math.h>
#include <string.h>

#include "sweep/pass.h"

/* The survey's sizes are on the safe side by about so much. */
static const double SURVEY_MARGIN = 1.3;

static size_t padded_bytes(const Run *run)
{
    return (run_bytes(run) + sizeof(Key) - 1) & -sizeof(Key);
}

static void forget(History *history, uint32_t layer)
{
    KeptLayer *kept = &history->layers[layer];
    ktour_budget_give(history->budget, (void *)kept->lists, kept->bytes);
    *kept = (KeptLayer){0};
}

static void forget_all(History *history)
{
    for (uint32_t layer = 0; history->layers && layer <= history->graph->size; layer++)
        forget(history, layer);
}

static size_t bytes_of_lists(const Run *const *lists, size_t count)
{
    size_t bytes = (count + 1) * sizeof(Key);
    for (size_t i = 0; i < count; i++)
        for (const Run *run = lists[i]; run; run = run->next)
            bytes += padded_bytes(run);
    return bytes;
}

static void copy_lists(const Run *const *lists, size_t count, const Run **copies)
{
    char *free = (char *)copies + count * sizeof(Key);
    for (size_t i = 0; i < count; i++) {
        const Run **link = &copies[i];
        for (const Run *run = lists[i]; run; run = run->next) {
            Run *copy = memcpy(free, run, run_bytes(run));
            *link = copy;
            link = &copy->next;
            free += padded_bytes(run);
        }
    }
}

/* The layers that are kept, from `oldest` to the pass's. */
typedef struct {
    uint32_t oldest;
    double bytes, allowance;
} Window;

static bool keep_layer(History *history, const Pass *pass, Window *window)
{
    const uint32_t layer = ktour_pass_layer(pass);
    const size_t count =
        (size_t)pattern_count(history->survey.filter.layers[layer]) * parities_of(history->graph);
    const size_t bytes = bytes_of_lists(ktour_pass_lists(pass), count);
    for (window->bytes += (double)bytes;
         window->bytes > window->allowance && window->oldest < layer;) {
        window->bytes -= (double)history->layers[window->oldest].bytes;
        forget(history, window->oldest++);
    }
    const Run **copies = ktour_budget_take(history->budget, bytes);
    if (!copies)
        return false;
    copy_lists(ktour_pass_lists(pass), count, copies);
    history->layers[layer] = (KeptLayer){copies, bytes};
    return true;
}

static Outcome sweep_and_keep(History *history, const Site *site, uint32_t last, double allowance)
{
    const double *foreseen = history->survey.state_bytes;
    Window window = {last, 0, allowance};
    for (double bytes = foreseen[last];
         window.oldest > 0 && (bytes += foreseen[window.oldest - 1]) < SURVEY_MARGIN * allowance;)
        window.oldest--;
    Pass *pass = ktour_pass_new(site, &history->survey, history->threads);
    Outcome outcome = pass ? DONE : NO_ROOM;
    for (uint32_t layer = 0; outcome == DONE && layer <= last; layer++) {
        if (layer > 0)
            outcome = ktour_pass_advance(pass, false);
        if (outcome == DONE && layer >= window.oldest && !keep_layer(history, pass, &window))
            outcome = NO_ROOM;
    }
    ktour_pass_free(pass);
    return outcome;
}

/* The layers get what the pass is foreseen to leave; if that proves too much, less. */
static ktour_status sweep_to(History *history, const Multigraph *graph, uint32_t last,
                             ktour_error *error)
{
    const Site site = {graph, history->budget, history->control, HUGE_VAL};
    const Survey *survey = &history->survey;
    forget_all(history);
    ktour_survey_free(&history->survey, history->budget);
    TRY(ktour_survey_piece(&history->survey, &site, &(Piece){0}, error));
    const double left = (double)budget_left(history->budget), peak = survey->peak_state_bytes;
    Outcome outcome = NO_ROOM;
    for (double allowance = fmax(left - peak - survey->fixed_bytes, 0);
         peak < SURVEY_MARGIN * left && outcome == NO_ROOM;
         allowance = allowance > peak ? allowance / 2 : 0) {
        forget_all(history);
        outcome = sweep_and_keep(history, &site, last, allowance);
        if (allowance == 0)
            break;
    }
    if (outcome == NO_ROOM)
        return ktour_refuse_for_memory(&site, survey->bytes, error);
    return outcome == DONE ? KTOUR_OK : sweep_stopped(error);
}

static size_t index_bytes(const History *history)
{
    return (history->graph->size + (size_t)1) * sizeof(KeptLayer);
}

ktour_status ktour_history_sweep(History *history, ktour_error *error)
{
    if (!history->layers)
        history->layers = ktour_budget_take(history->budget, index_bytes(history));
    if (!history->layers)
        return ktour_refuse_for_memory(&(Site){.budget = history->budget}, 0, error);
    return sweep_to(history, history->graph, history->graph->size, error);
}

/* Many goals may have a larger diagram than all patterns have. */
ktour_status ktour_history_recall(History *history, uint32_t layer, const Pattern *goals,
                                  uint32_t goal_count, ktour_error *error)
{
    Multigraph shorter = *history->graph;
    shorter.size = layer;
    shorter.goals = goals;
    shorter.goal_count = goal_count;
    const ktour_status status = sweep_to(history, &shorter, layer - 1, error);
    return status == KTOUR_BAD_INPUT ? sweep_to(history, history->graph, layer - 1, error) : status;
}

void ktour_history_free(History *history)
{
    forget_all(history);
    if (history->layers)
        ktour_budget_give(history->budget, history->layers, index_bytes(history));
    ktour_survey_free(&history->survey, history->budget);
}
