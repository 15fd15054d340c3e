/* Counting the units of a plain sweep: the engine's `open`, `count` and `close`. */
#include "sweep/plan.h"

#include <math.h>
#include <stdlib.h>

#include "sweep/pass.h"

/* A piece that is foreseen to be only a little too large is worth a try. */
static const double WORTH_A_TRY = 1.2;
/* A stop waits for a stage that is expected to take no longer, so that its layer can be saved. */
static const double LONGEST_WAIT = 4;
/* Runs under one limit differ a little in what it leaves them. */
static const double LIKE_MEMORY = 0.97;

/* Which pass of a unit is under way. A checkpoint is this, the total of those before, and a layer.
 */
typedef struct {
    uint32_t branch; /* of the plan */
    Piece piece;
} Position;

/* A stretch of the progress bar. */
typedef struct {
    double before, after;
} Stretch;

typedef struct {
    const SweepPlan *plan;
    Resources resources;
    Budget budget;
    SweepContext context;
    double proved_too_large; /* the fewest foreseen bytes of states that did not fit */
    Position now, saved;
    bool is_resuming; /* the checkpoint is open, and the passes before `saved` are passed over */
    mpz_t total;
    Pass *pass;
    uint32_t saved_layer; /* of that pass */
    double saved_memory;  /* the most that an earlier run had for it; 0 if it began in this one */
    bool lacks_room_to_resume;
    bool has_unsaved_total;
} SweepCounter;

static Stretch part_of(Stretch whole, uint32_t part, uint32_t parts)
{
    const double length = (whole.after - whole.before) / parts;
    return (Stretch){whole.before + length * part, whole.before + length * (part + 1)};
}

/* Job scripts take a new checkpoint for progress. */
static void save(SweepCounter *counter)
{
    Checkpoint *checkpoint = counter->resources.checkpoint;
    if (!checkpoint ||
        (ktour_pass_layer(counter->pass) <= counter->saved_layer && !counter->has_unsaved_total))
        return;
    counter->saved_layer = ktour_pass_layer(counter->pass);
    counter->has_unsaved_total = false;
    checkpoint->memory = (uint64_t)fmax(counter->saved_memory, (double)counter->budget.limit);
    ktour_checkpoint_begin(checkpoint);
    ktour_checkpoint_put(checkpoint, &counter->now, sizeof counter->now);
    ktour_checkpoint_put_number(checkpoint, counter->total);
    ktour_pass_save(counter->pass, checkpoint);
    ktour_checkpoint_commit(checkpoint);
}

static void begin_to_resume(SweepCounter *counter)
{
    Checkpoint *checkpoint = counter->resources.checkpoint;
    mpz_set_ui(counter->total, 0);
    counter->saved = (Position){0};
    counter->has_unsaved_total = false;
    if (!ktour_checkpoint_open(checkpoint))
        return;
    counter->is_resuming = ktour_checkpoint_get(checkpoint, &counter->saved, sizeof(Position)) &&
                           ktour_checkpoint_get_number(checkpoint, counter->total);
    if (!counter->is_resuming) {
        ktour_checkpoint_close(checkpoint, false);
        counter->saved = (Position){0};
    }
}

static void end_resuming(SweepCounter *counter, bool was_of_use)
{
    if (counter->is_resuming)
        ktour_checkpoint_close(counter->resources.checkpoint, was_of_use);
    counter->is_resuming = false;
}

static void end_pass(SweepCounter *counter)
{
    ktour_pass_free(counter->pass);
    counter->pass = NULL;
    counter->saved_layer = 0;
    counter->saved_memory = 0;
}

/* From the checkpoint's layer, if there is one. One that is past `last`, as when the ledger has
 * lost a length, stays until the pass has overtaken it. */
static bool start_pass(SweepCounter *counter, const Survey *survey, uint32_t last)
{
    Checkpoint *checkpoint = counter->resources.checkpoint;
    Pass *pass = counter->pass =
        ktour_pass_new(&counter->context, survey, counter->resources.threads);
    if (!counter->is_resuming)
        return pass != NULL;
    uint32_t layer = 0;
    const bool is_own = !pass || ktour_pass_find_layer(pass, checkpoint, &layer);
    if (is_own) {
        counter->saved_layer = layer;
        counter->saved_memory = (double)checkpoint->memory;
        counter->lacks_room_to_resume =
            !pass || (layer <= last && !ktour_pass_restore(pass, checkpoint, layer));
    }
    end_resuming(counter, is_own);
    return !counter->lacks_room_to_resume;
}

/* A pass that has run out of room is no failure if it may be cut. That would throw away what an
 * earlier run has saved, so it is done only if that run, with no more memory, would have had to. */
static ktour_status judge_pass(const SweepCounter *counter, const Survey *survey, Outcome outcome,
                               Error *error)
{
    if (outcome != NO_ROOM)
        return outcome == DONE ? KTOUR_OK : was_stopped(error);
    const double limit = (double)counter->budget.limit, had = counter->saved_memory;
    if (!counter->lacks_room_to_resume && limit >= LIKE_MEMORY * had)
        return KTOUR_OK;
    if (counter->budget.system_refused)
        return OUT_OF_MEMORY(error);
    const double foreseen = WORTH_A_TRY * fmax(survey->bytes, limit);
    return ktour_checkpoint_refuse(
        counter->resources.checkpoint,
        (LIKE_MEMORY * had > limit ? fmin(foreseen, had) : foreseen) - limit, error);
}

/* Takes the pass from layer `first`, or from wherever it is after that, to `last`. */
static Outcome sweep(SweepCounter *counter, const Survey *survey, uint32_t first, uint32_t last,
                     Stretch stretch)
{
    const double *until = survey->seconds_until;
    const Checkpoint *checkpoint = counter->resources.checkpoint;
    Control *control = counter->resources.control;
    if (!counter->pass && !start_pass(counter, survey, last))
        return NO_ROOM;
    for (uint32_t layer; (layer = ktour_pass_layer(counter->pass)) < last;) {
        const double done = (until[layer] - until[first]) / (until[last] - until[first]);
        control->done =
            fmax(control->done, stretch.before + (stretch.after - stretch.before) * done);
        const bool is_stopped = should_stop(control);
        if (is_stopped || ktour_checkpoint_is_due(checkpoint))
            save(counter);
        const bool is_brief =
            until[layer + 1] - until[layer] < LONGEST_WAIT * counter->resources.threads;
        const Outcome outcome =
            is_stopped ? STOPPED : ktour_pass_advance(counter->pass, checkpoint && is_brief);
        if (outcome != DONE)
            return outcome;
    }
    mpz_add_ui(counter->total, counter->total, counter->plan->graph.extra);
    ktour_pass_add_cycles(counter->pass, counter->plan->graph.factor, counter->total);
    return DONE;
}

static double room_for_states(const SweepCounter *counter, const Survey *survey)
{
    return fmin((double)counter->budget.limit - survey->fixed_bytes,
                counter->proved_too_large / (WORTH_A_TRY * WORTH_A_TRY));
}

/* Counts the piece whole; or, if that turns out not to fit, finds where to cut it. */
static ktour_status count_or_cut(SweepCounter *counter, const Survey *survey, Stretch stretch,
                                 Cut *cut, Error *error)
{
    const SweepContext *context = &counter->context;
    if (counter->is_resuming ||
        survey->peak_state_bytes <= WORTH_A_TRY * room_for_states(counter, survey)) {
        const Outcome outcome = sweep(counter, survey, 0, counter->plan->graph.size, stretch);
        const ktour_status status = judge_pass(counter, survey, outcome, error);
        end_pass(counter);
        counter->has_unsaved_total |= outcome == DONE;
        if (outcome == DONE || status != KTOUR_OK)
            return status;
        counter->proved_too_large = survey->peak_state_bytes;
    }
    TRY(ktour_survey_in_pieces(survey, context, room_for_states(counter, survey), &(double){0},
                               error));
    return counter->now.piece.count < MAX_CUTS
               ? ktour_survey_cut(survey, context, cut, error)
               : ktour_refuse_for_memory(context->budget, survey->bytes, error);
}

static ktour_status survey_and_count(SweepCounter *counter, Stretch stretch, Cut *cut, Error *error)
{
    if (counter->plan->survey.filter.layers && counter->now.piece.count == 0)
        return count_or_cut(counter, &counter->plan->survey, stretch, cut, error);
    Survey survey;
    ktour_status status =
        ktour_survey_piece(&survey, &counter->context, &counter->now.piece, error);
    if (status == KTOUR_OK)
        status = count_or_cut(counter, &survey, stretch, cut, error);
    ktour_survey_free(&survey, &counter->budget);
    return status;
}

static ktour_status count_piece(SweepCounter *counter, Stretch stretch, Error *error)
{
    Piece *piece = &counter->now.piece;
    Cut cut = {.vertex = NO_VERTEX};
    if (counter->is_resuming && piece->count < counter->saved.piece.count) {
        cut = counter->saved.piece.cuts[piece->count];
    } else {
        TRY(survey_and_count(counter, stretch, &cut, error));
        cut.degree = 0;
    }
    for (; cut.vertex != NO_VERTEX && cut.degree < DEGREES; cut.degree++) {
        piece->cuts[piece->count++] = cut;
        TRY(count_piece(counter, part_of(stretch, cut.degree, DEGREES), error));
        piece->count--;
    }
    return KTOUR_OK;
}

static ktour_status count_leaves(SweepCounter *counter, uint64_t unit, Error *error)
{
    const SweepPlan *plan = counter->plan;
    uint32_t leaves = 0, done = 0;
    for (uint32_t i = 0; i < plan->branch_count; i++)
        leaves += plan->branches[i].unit == unit;
    begin_to_resume(counter);
    for (uint32_t i = counter->saved.branch; i < plan->branch_count; i++)
        if (plan->branches[i].unit == unit) {
            counter->now = (Position){i, plan->branches[i].piece};
            TRY(count_piece(counter, part_of((Stretch){0, 1}, done++, leaves), error));
        }
    return KTOUR_OK;
}

/* The pass stays for the next length. */
static ktour_status count_length(SweepCounter *counter, uint64_t unit, Error *error)
{
    const SweepPlan *plan = counter->plan;
    const uint32_t last = last_layer_of(plan, unit);
    if (counter->pass && ktour_pass_layer(counter->pass) > last)
        end_pass(counter);
    if (!counter->pass)
        begin_to_resume(counter);
    mpz_set_ui(counter->total, 0);
    const Outcome outcome =
        sweep(counter, &plan->survey, unit ? last - plan->stride : 0, last, (Stretch){0, 1});
    const ktour_status status = judge_pass(counter, &plan->survey, outcome, error);
    if (outcome != DONE || unit + 1 == plan->unit_count)
        end_pass(counter);
    TRY(status);
    if (outcome == NO_ROOM)
        return ktour_refuse_for_memory(counter->context.budget, plan->survey.bytes, error);
    /* The tour of one square has one end, and so is no cycle through the hub. */
    if (last == 1 && plan->graph.terminals != NO_TERMINALS)
        mpz_add_ui(counter->total, counter->total, 1);
    return KTOUR_OK;
}

ktour_status ktour_sweep_open(void *untyped, const Resources *resources, void **made, Error *error)
{
    const SweepPlan *plan = untyped;
    SweepCounter *counter = *made = malloc(sizeof *counter);
    if (!counter)
        return OUT_OF_MEMORY(error);
    /* The plan's memory is set aside already, but its survey counts it. */
    const uint64_t held = plan->budget.used;
    *counter = (SweepCounter){plan,
                              *resources,
                              {.limit = resources->memory + held, .used = held},
                              {&plan->graph, &counter->budget, resources->control, HUGE_VAL},
                              .proved_too_large = HUGE_VAL};
    mpz_init(counter->total);
    return KTOUR_OK;
}

ktour_status ktour_sweep_count(void *untyped, uint64_t unit, mpz_t count, Error *error)
{
    SweepCounter *counter = untyped;
    counter->resources.control->done = 0;
    const ktour_status status = counter->plan->stride ? count_length(counter, unit, error)
                                                      : count_leaves(counter, unit, error);
    end_resuming(counter, true);
    TRY(status);
    mpz_set(count, counter->total);
    counter->resources.control->done = 1;
    return KTOUR_OK;
}

void ktour_sweep_close(void *untyped)
{
    SweepCounter *counter = untyped;
    if (!counter)
        return;
    /* It was stopped between two lengths. */
    if (counter->pass)
        save(counter);
    end_pass(counter);
    mpz_clear(counter->total);
    free(counter);
}
