/* The layers of a sweep, to be read from the last to the first. Those that do not fit in memory are
 * made again, from the beginning, when they are needed. */
#include "sweep/pass.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* The survey's sizes are on the safe side by about so much. */
static const double SURVEY_MARGIN = 1.3;

static size_t padded_bytes(const Run *run)
{
    return (run_bytes(run) + sizeof(Key) - 1) & -sizeof(Key);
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
    char *place = (char *)copies + count * sizeof(Key);
    for (size_t i = 0; i < count; i++) {
        const Run **link = &copies[i];
        for (const Run *run = lists[i]; run; run = run->next) {
            Run *copy = memcpy(place, run, run_bytes(run));
            *link = copy;
            link = &copy->next;
            place += padded_bytes(run);
        }
    }
}

/* Returns its size. */
static size_t forget_oldest(History *history)
{
    const KeptLayer kept = history->layers[history->oldest];
    ktour_budget_give(history->context.budget, (void *)kept.lists, kept.bytes);
    history->layers[history->oldest++] = (KeptLayer){0};
    return kept.bytes;
}

static void forget_all(History *history)
{
    while (history->pass && history->oldest < ktour_pass_layer(history->pass))
        forget_oldest(history);
    ktour_pass_free(history->pass);
    history->pass = NULL;
}

/* Copies the pass's layer out of the `room`, at the cost of older ones. */
static void keep_layer(History *history, double *room)
{
    const uint32_t layer = ktour_pass_layer(history->pass);
    const Run *const *lists = ktour_pass_lists(history->pass);
    const size_t count = (size_t)pattern_count(history->survey.filter.layers[layer]) *
                         parities_of(history->context.graph);
    const size_t bytes = bytes_of_lists(lists, count);
    while ((double)bytes > *room && history->oldest < layer)
        *room += (double)forget_oldest(history);
    const Run **copies =
        (double)bytes > *room ? NULL : ktour_budget_take(history->context.budget, bytes);
    if (copies) {
        copy_lists(lists, count, copies);
        history->layers[layer] = (KeptLayer){copies, bytes};
        *room -= (double)bytes;
    }
    while (!copies && history->oldest <= layer)
        *room += (double)forget_oldest(history);
}

static Outcome sweep_to(History *history, uint32_t last, double room)
{
    history->oldest = last;
    for (double bytes = 0; history->oldest > 0; history->oldest--) {
        bytes += history->survey.state_bytes[history->oldest - 1];
        if (bytes > SURVEY_MARGIN * room && !history->is_unforeseen)
            break;
    }
    history->pass = ktour_pass_new(&history->context, &history->survey, history->threads);
    Outcome outcome = history->pass ? DONE : NO_ROOM;
    for (uint32_t layer = 0; outcome == DONE && layer < last; layer++) {
        if (layer >= history->oldest)
            keep_layer(history, &room);
        outcome = ktour_pass_advance(history->pass, false);
    }
    if (outcome != DONE)
        forget_all(history);
    return outcome;
}

/* The layers get what the pass is foreseen to leave; if that proves too much, less. */
static ktour_status sweep_again(History *history, uint32_t last, Error *error)
{
    const Survey *survey = &history->survey;
    forget_all(history);
    double peak = 0;
    for (uint32_t layer = 0; layer <= last; layer++)
        peak = fmax(peak, survey->state_bytes[layer]);
    const double left = (double)history->context.budget->limit - survey->fixed_bytes;
    peak = history->is_unforeseen ? fmin(peak, left / 2) : peak;
    double room =
        fmax((double)budget_left(history->context.budget) - survey->fixed_bytes - peak, 0);
    Outcome outcome = NO_ROOM;
    for (bool may_fit = peak < SURVEY_MARGIN * left; may_fit && outcome == NO_ROOM;) {
        outcome = sweep_to(history, last, room);
        may_fit = room > 0;
        room = room > peak ? room / 2 : 0;
    }
    if (outcome == NO_ROOM)
        return REFUSE(error, CAUSE_MEMORY, "drawing needs about %s of memory, or more, and has %s",
                      ktour_bytes_text(SURVEY_MARGIN * survey->bytes).text,
                      ktour_bytes_text((double)history->context.budget->limit).text);
    return outcome == DONE ? KTOUR_OK : was_stopped(error);
}

ktour_status ktour_history_recall(History *history, uint32_t layer, const Run *const **lists,
                                  Error *error)
{
    if (!history->pass || layer < history->oldest || layer > ktour_pass_layer(history->pass))
        TRY(sweep_again(history, layer, error));
    *lists = layer == ktour_pass_layer(history->pass) ? ktour_pass_lists(history->pass)
                                                      : history->layers[layer].lists;
    return KTOUR_OK;
}

ktour_status ktour_history_init(History *history, const SweepContext *context, uint32_t threads,
                                Error *error)
{
    const size_t layers = context->graph->size + (size_t)1;
    *history = (History){*context, threads, .layers = calloc(layers, sizeof(KeptLayer))};
    return history->layers ? ktour_survey_piece(&history->survey, context, &(Piece){0}, error)
                           : OUT_OF_MEMORY(error);
}

void ktour_history_free(History *history)
{
    forget_all(history);
    free(history->layers);
    ktour_survey_free(&history->survey, history->context.budget);
}
