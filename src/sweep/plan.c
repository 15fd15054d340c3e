#include "sweep/plan.h"

#include <math.h>
#include <stdlib.h>

/* A cut for time's sake must bring the longest part down to this share. */
static const double USEFUL_SHARE = 0.9;
/* Its parts repeat work. If there is more than a brief one, the growth of the work times the share
 * may come to this much. */
static const double BRIEF_SECONDS = 1, FAIR_PRICE = 1.25;

enum {
    FEW_UNITS = 64 /* past these, a wish for more is met only while planning takes less than one */
};

ktour_status ktour_sweep_plan_begin(const Term *term, bool other_way, uint64_t memory,
                                    SweepPlan **plan, ktour_error *error)
{
    SweepPlan *fresh = *plan = calloc(1, sizeof *fresh);
    if (!fresh)
        return OUT_OF_MEMORY(error);
    fresh->other_way = other_way;
    TRY(ktour_sweep_graph_of_term(&fresh->graph, term, other_way, memory, error));
    TRY(ktour_board_copy(&fresh->board, &term->problem.board, error));
    fresh->branches = calloc(1, sizeof(Branch));
    fresh->branch_count = fresh->branch_capacity = fresh->unit_count = 1;
    return fresh->branches ? KTOUR_OK : OUT_OF_MEMORY(error);
}

void ktour_sweep_plan_free(SweepPlan *plan)
{
    if (!plan)
        return;
    ktour_survey_free(&plan->survey, &plan->budget);
    ktour_sweep_graph_free(&plan->graph);
    ktour_board_free(&plan->board);
    free(plan->branches);
    free(plan);
}

ktour_status ktour_sweep_plan_fork(SweepPlan *plan, uint32_t leaf, ktour_error *error)
{
    if (plan->branch_count + DEGREES > plan->branch_capacity) {
        const uint32_t capacity = 2 * plan->branch_count + DEGREES;
        Branch *branches = realloc(plan->branches, capacity * sizeof *branches);
        if (!branches)
            return OUT_OF_MEMORY(error);
        plan->branches = branches;
        plan->branch_capacity = capacity;
    }
    plan->branches[leaf].parts = plan->branch_count;
    for (uint32_t degree = 0; degree < DEGREES; degree++)
        plan->branches[plan->branch_count++] = (Branch){.parent = leaf};
    return KTOUR_OK;
}

Piece ktour_sweep_plan_piece(const SweepPlan *plan, uint32_t branch)
{
    Piece piece = {0};
    for (; branch > 0; branch = plan->branches[branch].parent) {
        const Branch *parent = &plan->branches[plan->branches[branch].parent];
        piece.cuts[piece.count++] =
            (Cut){parent->cut.vertex, parent->cut.layer, branch - parent->parts};
    }
    return piece;
}

typedef struct {
    SweepPlan *plan;
    const SweepWishes *wishes;
    Site site;
} Planner;

static bool is_too_large(const Planner *planner, const Branch *branch)
{
    return branch->bytes > (double)planner->wishes->memory;
}

static ktour_status note_survey(const Planner *planner, const Survey *survey, Branch *branch,
                                uint32_t depth, ktour_error *error)
{
    const SweepWishes *wishes = planner->wishes;
    branch->seconds = survey->seconds;
    branch->bytes = survey->bytes;
    branch->empty = pattern_count(survey->filter.layers[0]) == 0;
    const bool too_large = is_too_large(planner, branch);
    if (too_large)
        TRY(ktour_survey_require_room(survey, &planner->site,
                                      (double)wishes->memory - survey->fixed_bytes, error));
    if (depth == MAX_CUTS ||
        !(too_large || branch->seconds > wishes->unit_seconds || wishes->least_units > 1))
        return KTOUR_OK;
    const ktour_status status =
        ktour_survey_cut(survey, &planner->site, too_large, &branch->cut, error);
    branch->can_cut = status == KTOUR_OK;
    return status == KTOUR_NO ? KTOUR_OK : status;
}

/* The plan holds the latest survey. */
static ktour_status survey_branch(const Planner *planner, uint32_t branch, ktour_error *error)
{
    SweepPlan *plan = planner->plan;
    const Piece piece = ktour_sweep_plan_piece(plan, branch);
    ktour_survey_free(&plan->survey, &plan->budget);
    plan->surveyed = branch == 0;
    TRY(ktour_survey_piece(&plan->survey, &planner->site, &piece, error));
    plan->planning_seconds += plan->survey.own_seconds;
    return note_survey(planner, &plan->survey, &plan->branches[branch], piece.count, error);
}

static void add_up(SweepPlan *plan)
{
    SweepCost *cost = &plan->cost;
    *cost = (SweepCost){0};
    plan->unit_count = 0;
    for (const Branch *leaf = plan->branches; leaf < plan->branches + plan->branch_count; leaf++)
        if (leaf->parts == 0) {
            cost->seconds += leaf->seconds;
            cost->unit_seconds = fmax(cost->unit_seconds, leaf->seconds);
            cost->unit_bytes = fmax(cost->unit_bytes, leaf->bytes);
            plan->unit_count += !leaf->empty;
        }
    plan->unit_count += plan->unit_count == 0;
}

/* A leaf that is too large, or else the longest if it is wished shorter; NULL if there is none. */
static Branch *next_to_cut(const Planner *planner)
{
    const SweepPlan *plan = planner->plan;
    Branch *longest = NULL;
    for (Branch *leaf = plan->branches + plan->branch_count; leaf-- > plan->branches;) {
        if (leaf->parts == 0 && is_too_large(planner, leaf))
            return leaf;
        if (leaf->parts == 0 && leaf->can_cut && (!longest || leaf->seconds > longest->seconds))
            longest = leaf;
    }
    if (!longest || plan->branch_count + DEGREES > MAX_BRANCHES)
        return NULL;
    const bool wants_more =
        plan->unit_count < planner->wishes->least_units &&
        (plan->unit_count < FEW_UNITS || longest->seconds > plan->planning_seconds);
    return wants_more || longest->seconds > planner->wishes->unit_seconds ? longest : NULL;
}

/* On a long board a cut triples the work and shortens nothing. */
static bool saves_time(const Branch *whole, const Branch parts[DEGREES])
{
    double growth = 0, share = 0;
    for (uint32_t i = 0; i < DEGREES; i++) {
        growth += parts[i].seconds / whole->seconds;
        share = fmax(share, parts[i].seconds / whole->seconds);
    }
    return share <= USEFUL_SHARE &&
           (whole->seconds < BRIEF_SECONDS || growth * share <= FAIR_PRICE);
}

static ktour_status cut_leaf(const Planner *planner, uint32_t leaf, ktour_error *error)
{
    SweepPlan *plan = planner->plan;
    const bool too_large = is_too_large(planner, &plan->branches[leaf]);
    if (!plan->branches[leaf].can_cut || plan->branch_count + DEGREES > MAX_BRANCHES)
        return ktour_refuse_for_memory(&planner->site, plan->branches[0].bytes, error);
    TRY(ktour_sweep_plan_fork(plan, leaf, error));
    Branch *branch = &plan->branches[leaf];
    for (uint32_t part = branch->parts; part < branch->parts + DEGREES; part++)
        TRY(survey_branch(planner, part, error));
    if (!too_large && !saves_time(branch, &plan->branches[branch->parts])) {
        plan->branch_count -= DEGREES;
        branch->parts = 0;
        branch->can_cut = false;
    }
    return KTOUR_OK;
}

/* The longest first, so that shards get like shares and ranks finish together. Leaves that the
 * filter shows to be empty go with the last unit. */
static void number_units(SweepPlan *plan)
{
    const Branch *const end = plan->branches + plan->branch_count;
    for (Branch *leaf = plan->branches; leaf < end; leaf++) {
        leaf->unit = leaf->empty ? plan->unit_count - 1 : 0;
        for (const Branch *other = plan->branches; other < end && !leaf->empty; other++)
            leaf->unit += other->parts == 0 && !other->empty &&
                          (other->seconds > leaf->seconds ||
                           (other->seconds == leaf->seconds && other < leaf));
    }
}

static ktour_status grow_tree(SweepPlan *plan, const SweepWishes *wishes, Control *control,
                              ktour_error *error)
{
    const Planner planner = {
        plan, wishes, {&plan->graph, &plan->budget, control, wishes->patience}};
    plan->budget.limit = wishes->memory;
    plan->budget.used = plan->graph.bytes;
    TRY(survey_branch(&planner, 0, error));
    for (;;) {
        add_up(plan);
        if (plan->cost.seconds > wishes->patience)
            return ktour_refuse_for_time(&planner.site, plan->cost.seconds, error);
        const Branch *leaf = next_to_cut(&planner);
        if (!leaf)
            break;
        TRY(cut_leaf(&planner, (uint32_t)(leaf - plan->branches), error));
    }
    if (!plan->surveyed)
        ktour_survey_free(&plan->survey, &plan->budget);
    number_units(plan);
    return KTOUR_OK;
}

ktour_status ktour_sweep_plan(const Term *term, const SweepWishes *wishes, Control *control,
                              SweepPlan **plan, ktour_error *error)
{
    ktour_status status =
        ktour_sweep_plan_begin(term, wishes->other_way, wishes->memory, plan, error);
    if (status == KTOUR_OK)
        status = grow_tree(*plan, wishes, control, error);
    if (status != KTOUR_OK) {
        ktour_sweep_plan_free(*plan);
        *plan = NULL;
    }
    return status;
}

uint64_t ktour_sweep_plan_bytes(const SweepPlan *plan)
{
    return sizeof *plan + plan->branch_capacity * sizeof(Branch) +
           (plan->surveyed ? plan->budget.used : plan->graph.bytes);
}

void ktour_sweep_plan_shed(SweepPlan *plan)
{
    ktour_survey_free(&plan->survey, &plan->budget);
    plan->surveyed = false;
}

uint64_t ktour_sweep_units(const SweepPlan *plan)
{
    return plan->unit_count;
}

SweepCost ktour_sweep_cost(const SweepPlan *plan)
{
    return plan->cost;
}
