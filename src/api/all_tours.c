/* Counting, estimating, listing and drawing: the questions about all tours. */
#include <math.h>
#include <stdlib.h>

#include "api/query.h"
#include "base/machine.h"
#include "base/memory.h"
#include "count/estimate.h"
#include "list/list.h"

/* Small, so that the first tours come soon and stay in cache. */
static const uint64_t LIST_MEMORY = MEBIBYTE / 8;

void ktour_cancel(ktour_query *query)
{
    if (query)
        atomic_store(&query->control.stop, true);
}

/* One question, with what the caller has passed for it. */
typedef struct {
    ktour_query *query;
    void *context;
    ktour_progress_callback on_progress;
    ktour_classes_callback on_classes; /* for a count by symmetry */
    ktour_tour_callback on_tour;
    bool in_batches;
    ktour_estimation *forecast;
    double seconds;
    uint64_t draws, seed;
    Convention convention;
    Problem problem;
    bool was_cancelled;
} Call;

static ktour_status choose_convention(Call *call, ktour_convention wanted, Error *error)
{
    const Problem *problem = &call->query->problem;
    const Convention conventions[] = {[KTOUR_USUAL] = usual_convention(problem),
                                      [KTOUR_DIRECTED] = DIRECTED,
                                      [KTOUR_UNDIRECTED] = UNDIRECTED,
                                      [KTOUR_NUMBERED] = NUMBERED,
                                      [KTOUR_CLASSES] = CLASSES};
    if ((size_t)wanted >= LENGTH_OF(conventions))
        return FAIL(error, KTOUR_BAD_INPUT, "%d is not a convention", (int)wanted);
    call->convention = conventions[wanted];
    if (call->convention == CLASSES && !is_flat(&problem->board))
        return FAIL(error, KTOUR_BAD_INPUT, "the convention 'classes' needs a flat board");
    if (ktour_convention_check(problem, call->convention, NULL) != KTOUR_OK)
        return FAIL(error, KTOUR_BAD_INPUT,
                    "the convention '%s' does not go with a start, end, prefix or clue, which "
                    "make tours sequences",
                    convention_name(call->convention));
    return KTOUR_OK;
}

/* The query is busy meanwhile, and a cancellation is used up. */
static ktour_status ask(ktour_status (*answer)(Call *call, Error *error), Call call,
                        ktour_convention wanted, ktour_error *error)
{
    ktour_query *query = call.query;
    TRY(require_idle(query, error));
    query->is_busy = true;
    Error cause = {0};
    ktour_status status = choose_convention(&call, wanted, &cause);
    if (status == KTOUR_OK)
        status = pose(query, &call.problem, &cause);
    if (status == KTOUR_OK)
        status = should_stop(&query->control)
                     ? FAIL(&cause, KTOUR_INCOMPLETE, "cancelled before it began")
                     : answer(&call, &cause);
    if (status == KTOUR_OK && call.was_cancelled)
        status = FAIL(&cause, KTOUR_INCOMPLETE, "cancelled before the last tour");
    ktour_problem_free(&call.problem);
    query->is_busy = false;
    atomic_store(&query->control.stop, false);
    return pass_on(status, &cause, error);
}

static void pass_on_progress(const Progress *progress, void *context)
{
    const Call *call = context;
    call->on_progress(&(ktour_progress){progress->share, progress->seconds_left}, call->context);
}

static ktour_status find_resources(ktour_query *query, Resources *resources, Error *error)
{
    const uint32_t threads =
        query->threads ? ktour_usable_threads(query->threads) : ktour_default_threads();
    *resources = (Resources){threads, .control = &query->control};
    TRY(ktour_memory_for(query->memory, 1, threads, &resources->memory, error));
    return ktour_try_threads(threads, error);
}

/* The caller frees the digits. */
static ktour_status spell(mpz_srcptr total, char **digits, Error *error)
{
    if (!total)
        return FAIL(error, KTOUR_FAILURE, "internal error: the answer lacks this convention");
    *digits = malloc(mpz_sizeinbase(total, 10) + 2);
    if (!*digits)
        return OUT_OF_MEMORY(error);
    mpz_get_str(*digits, 10, total);
    return KTOUR_OK;
}

static ktour_status take_answer(Answer *answer, void *context, Error *error)
{
    const Call *call = context;
    const TourKind kind = answer->question.problem.kind;
    if (!call->on_classes)
        return spell(total_of(&answer->totals, kind, call->convention), &call->query->digits,
                     error);
    for (uint32_t row = 0; row < SUBGROUP_COUNT; row++) {
        char *digits;
        if (!answer->totals.has_row[row])
            continue;
        TRY(spell(answer->totals.by_symmetry[kind][row], &digits, error));
        call->on_classes(ktour_subgroups[row].name, digits, call->context);
        free(digits);
    }
    return KTOUR_OK;
}

static ktour_status count(Call *call, Error *error)
{
    const Problem *problem = &call->problem;
    Boards board = {.first = {.problem = *problem,
                              .classes = call->convention == CLASSES,
                              .open_only = problem->kind == TOUR_OPEN,
                              .by_symmetry = call->on_classes != NULL}};
    Settings settings = DEFAULT_SETTINGS;
    settings.may_take_days = true; /* the caller can cancel */
    settings.observer = (Observer){call->on_progress ? pass_on_progress : NULL, .context = call};
    TRY(find_resources(call->query, &settings.resources, error));
    if (!call->forecast)
        return ktour_answer(&board, &settings, take_answer, call, error);
    Estimate estimate;
    const uint32_t threads = settings.resources.threads;
    settings.stated_memory = settings.resources.memory;
    TRY(ktour_make_estimate(
        &board, &settings, &(EstimateOptions){call->convention, threads, 0, threads, call->seconds},
        &estimate, error));
    const Guess tours = scaled(estimate.tours, estimate.has_tours ? 1 : (double)NAN);
    *call->forecast = (ktour_estimation){tours.value, tours.low, tours.high,
                                         estimate.core_seconds.value, estimate.bytes};
    return KTOUR_OK;
}

ktour_status ktour_count(ktour_query *query, ktour_convention convention,
                         ktour_progress_callback on_progress, void *context, const char **digits,
                         ktour_error *error)
{
    REQUIRE(digits, error);
    *digits = NULL;
    TRY(require_idle(query, error));
    free(query->digits);
    query->digits = NULL;
    TRY(ask(count, (Call){query, context, .on_progress = on_progress}, convention, error));
    *digits = query->digits;
    return KTOUR_OK;
}

ktour_status ktour_estimate(ktour_query *query, ktour_convention convention, double seconds,
                            ktour_estimation *forecast, ktour_error *error)
{
    REQUIRE(forecast, error);
    if (!(seconds > 0 && isfinite(seconds)))
        return BAD_CALL(error, "the time for probes must be finite and above 0, not %g", seconds);
    return ask(count, (Call){query, .forecast = forecast, .seconds = seconds}, convention, error);
}

ktour_status ktour_count_by_symmetry(ktour_query *query, ktour_progress_callback on_progress,
                                     ktour_classes_callback on_classes, void *context,
                                     ktour_error *error)
{
    REQUIRE(on_classes, error);
    return ask(count, (Call){query, context, on_progress, .on_classes = on_classes}, KTOUR_CLASSES,
               error);
}

static bool visit_tours(const char *bytes, size_t size, void *context)
{
    Call *call = context;
    const Square *tours = (const void *)bytes;
    const uint32_t length =
        call->in_batches ? (uint32_t)(size / sizeof(Square)) : ktour_tour_length(call->query);
    for (size_t at = 0; at < size / sizeof(Square); at += length) {
        call->was_cancelled = should_stop(&call->query->control);
        if (call->was_cancelled || !call->on_tour(tours + at, length, call->context))
            return false;
    }
    return true;
}

static ktour_status list(Call *call, Error *error)
{
    /* A team of one is the caller's own thread. */
    const Resources resources = {1, LIST_MEMORY, .control = &call->query->control};
    const TourOutlet outlet = {bytes_of_tour(&call->problem.board), NULL, visit_tours, call};
    return ktour_list_tours(&call->problem, call->convention, NO_LIMIT, &resources, &outlet, error);
}

ktour_status ktour_list(ktour_query *query, ktour_convention convention,
                        ktour_tour_callback on_tour, void *context, ktour_error *error)
{
    REQUIRE(on_tour, error);
    return ask(list, (Call){query, context, .on_tour = on_tour}, convention, error);
}

ktour_status ktour_list_batches(ktour_query *query, ktour_convention convention,
                                ktour_tour_callback on_tours, void *context, ktour_error *error)
{
    REQUIRE(on_tours, error);
    return ask(list, (Call){query, context, .on_tour = on_tours, .in_batches = true}, convention,
               error);
}

static ktour_status draw(Call *call, Error *error)
{
    Resources resources;
    TRY(find_resources(call->query, &resources, error));
    const TourOutlet outlet = {bytes_of_tour(&call->problem.board), NULL, visit_tours, call};
    return ktour_draw_tours(&call->problem, call->convention, call->draws, call->seed, &resources,
                            &outlet, error);
}

ktour_status ktour_draw(ktour_query *query, ktour_convention convention, uint64_t count,
                        uint64_t seed, ktour_tour_callback on_tour, void *context,
                        ktour_error *error)
{
    REQUIRE(on_tour, error);
    return ask(draw, (Call){query, context, .on_tour = on_tour, .draws = count, .seed = seed},
               convention, error);
}
