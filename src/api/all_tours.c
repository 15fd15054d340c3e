/* Counting, listing and drawing: the questions that call back, and can be cancelled. */
#include <stdlib.h>
#include <string.h>

#include "api/query.h"
#include "base/memory.h"
#include "count/count.h"
#include "count/draw.h"

/* Small, so that the first tours come soon and stay in cache. */
static const uint64_t LIST_MEMORY = MEBIBYTE / 8;

void ktour_cancel(ktour_query *query)
{
    if (query)
        atomic_store(&query->control.stop, true);
}

static ktour_status choose_convention(const Problem *problem, ktour_convention wanted,
                                      Convention *convention, ktour_error *error)
{
    const Convention conventions[] = {[KTOUR_USUAL] = usual_convention(problem),
                                      [KTOUR_DIRECTED] = DIRECTED,
                                      [KTOUR_UNDIRECTED] = UNDIRECTED,
                                      [KTOUR_NUMBERED] = NUMBERED,
                                      [KTOUR_CLASSES] = CLASSES};
    if ((size_t)wanted >= LENGTH_OF(conventions))
        return FAIL(error, KTOUR_BAD_INPUT, "%d is not a convention", (int)wanted);
    *convention = conventions[wanted];
    if (*convention == CLASSES && !is_flat(&problem->board))
        return FAIL(error, KTOUR_BAD_INPUT, "the convention 'classes' needs a flat board");
    if (ktour_convention_check(problem, *convention, NULL) != KTOUR_OK)
        return FAIL(
            error, KTOUR_BAD_INPUT,
            "the convention '%s' does not go with a start, end, prefix or clue, which make tours "
            "sequences",
            convention_name(*convention));
    return KTOUR_OK;
}

static ktour_status begin(ktour_query *query, ktour_convention wanted, Convention *convention,
                          ktour_error *cause)
{
    query->is_busy = true;
    TRY(choose_convention(&query->problem, wanted, convention, cause));
    if (should_stop(&query->control))
        return FAIL(cause, KTOUR_INCOMPLETE, "cancelled before it began");
    return KTOUR_OK;
}

static ktour_status finish(ktour_query *query, ktour_status status, ktour_error *cause,
                           ktour_error *error)
{
    query->is_busy = false;
    atomic_store(&query->control.stop, false);
    if (status == KTOUR_OK)
        return status;
    return FAIL(error, status, "%s", cause->message);
}

typedef struct {
    ktour_progress_callback on_progress;
    void *context;
    ktour_classes_callback on_classes; /* for a count by symmetry */
} Watcher;

static void pass_on_progress(const Progress *progress, void *context)
{
    const Watcher *watcher = context;
    if (watcher->on_progress)
        watcher->on_progress(&(ktour_progress){progress->share, progress->seconds_left},
                             watcher->context);
}

static ktour_status find_resources(ktour_query *query, Resources *resources, ktour_error *error)
{
    const uint32_t threads =
        query->threads ? ktour_usable_threads(query->threads) : ktour_default_threads();
    *resources = (Resources){threads, .control = &query->control};
    TRY(ktour_memory_for(query->memory, 1, threads, &resources->memory, error));
    return ktour_try_threads(threads, error);
}

/* The caller frees the digits. */
static ktour_status spell(mpz_srcptr total, char **digits, ktour_error *error)
{
    if (!total)
        return FAIL(error, KTOUR_FAILURE, "internal error: the answer lacks this convention");
    *digits = malloc(mpz_sizeinbase(total, 10) + 2);
    if (!*digits)
        return OUT_OF_MEMORY(error);
    mpz_get_str(*digits, 10, total);
    return KTOUR_OK;
}

static ktour_status show_classes(const Totals *totals, TourKind kind, const Watcher *watcher,
                                 ktour_error *error)
{
    for (uint32_t row = 0; row < SUBGROUP_COUNT; row++) {
        char *digits;
        if (!totals->has_row[row])
            continue;
        TRY(spell(totals->by_symmetry[kind][row], &digits, error));
        watcher->on_classes(ktour_subgroups[row].name, digits, watcher->context);
        free(digits);
    }
    return KTOUR_OK;
}

static ktour_status count(ktour_query *query, Convention convention, Watcher *watcher,
                          ktour_error *error)
{
    const TourKind kind = query->problem.kind;
    const Question question = {.problem = query->problem,
                               .classes = convention == CLASSES,
                               .open_only = kind == TOUR_OPEN,
                               .by_symmetry = watcher->on_classes != NULL};
    Settings settings = {.shard = WHOLE_COUNT,
                         .is_bounded = true, /* the caller can cancel */
                         .observer = {.progress = pass_on_progress, .context = watcher}};
    TRY(find_resources(query, &settings.resources, error));
    Answer answer;
    ktour_answer_init(&answer);
    ktour_status status = ktour_answer(&question, &settings, &answer, error);
    if (status == KTOUR_OK)
        status = question.by_symmetry
                     ? show_classes(&answer.totals, kind, watcher, error)
                     : spell(total_of(&answer.totals, kind, convention), &query->digits, error);
    ktour_answer_free(&answer);
    return status;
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
    Convention chosen;
    ktour_error cause = {""};
    ktour_status status = begin(query, convention, &chosen, &cause);
    if (status == KTOUR_OK)
        status = count(query, chosen, &(Watcher){on_progress, context, NULL}, &cause);
    *digits = query->digits;
    return finish(query, status, &cause, error);
}

ktour_status ktour_count_by_symmetry(ktour_query *query, ktour_progress_callback on_progress,
                                     ktour_classes_callback on_classes, void *context,
                                     ktour_error *error)
{
    TRY(require_idle(query, error));
    REQUIRE(on_classes, error);
    Convention chosen;
    ktour_error cause = {""};
    ktour_status status = begin(query, KTOUR_CLASSES, &chosen, &cause);
    if (status == KTOUR_OK)
        status = count(query, chosen, &(Watcher){on_progress, context, on_classes}, &cause);
    return finish(query, status, &cause, error);
}

typedef struct {
    const ktour_query *query;
    ktour_tour_callback on_tour;
    void *context;
    bool was_cancelled;
} Visitor;

static size_t tour_bytes(const ktour_query *query)
{
    return ktour_tour_length(query) * sizeof(Square);
}

static char *copy_tour(const Square *tour, char *out, void *context)
{
    const Visitor *visitor = context;
    const size_t size = tour_bytes(visitor->query);
    memcpy(out, tour, size);
    return out + size;
}

static bool visit_tours(const char *bytes, size_t size, void *context)
{
    Visitor *visitor = context;
    const Square *tours = (const void *)bytes;
    const uint32_t length = ktour_tour_length(visitor->query);
    for (size_t at = 0; at < size / sizeof(Square); at += length) {
        visitor->was_cancelled = should_stop(&visitor->query->control);
        if (visitor->was_cancelled || !visitor->on_tour(tours + at, length, visitor->context))
            return false;
    }
    return true;
}

static ktour_status list(ktour_query *query, Convention convention, Visitor *visitor,
                         ktour_error *error)
{
    /* A team of one is the caller's own thread. */
    const Resources resources = {1, LIST_MEMORY, &query->control, NULL, NULL};
    const TourOutlet outlet = {tour_bytes(query), copy_tour, visit_tours, visitor};
    TRY(ktour_list_tours(&query->problem, convention, NO_LIMIT, &resources, &outlet, error));
    if (visitor->was_cancelled)
        return FAIL(error, KTOUR_INCOMPLETE, "cancelled before the end of the list");
    return KTOUR_OK;
}

ktour_status ktour_list(ktour_query *query, ktour_convention convention,
                        ktour_tour_callback on_tour, void *context, ktour_error *error)
{
    TRY(require_idle(query, error));
    REQUIRE(on_tour, error);
    Convention chosen;
    ktour_error cause = {""};
    ktour_status status = begin(query, convention, &chosen, &cause);
    if (status == KTOUR_OK)
        status = list(query, chosen, &(Visitor){query, on_tour, context, false}, &cause);
    return finish(query, status, &cause, error);
}

static ktour_status draw(ktour_query *query, Convention convention, uint64_t count, uint64_t seed,
                         Visitor *visitor, ktour_error *error)
{
    Resources resources;
    TRY(find_resources(query, &resources, error));
    const TourOutlet outlet = {tour_bytes(query), copy_tour, visit_tours, visitor};
    TRY(ktour_draw_tours(&query->problem, convention, count, seed, &resources, &outlet, error));
    if (visitor->was_cancelled)
        return FAIL(error, KTOUR_INCOMPLETE, "cancelled before the last draw");
    return KTOUR_OK;
}

ktour_status ktour_draw(ktour_query *query, ktour_convention convention, uint64_t count,
                        uint64_t seed, ktour_tour_callback on_tour, void *context,
                        ktour_error *error)
{
    TRY(require_idle(query, error));
    REQUIRE(on_tour, error);
    Convention chosen;
    ktour_error cause = {""};
    ktour_status status = begin(query, convention, &chosen, &cause);
    if (status == KTOUR_OK)
        status =
            draw(query, chosen, count, seed, &(Visitor){query, on_tour, context, false}, &cause);
    return finish(query, status, &cause, error);
}
