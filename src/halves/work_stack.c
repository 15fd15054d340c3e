#include "halves/work_stack.h"

#include <string.h>

void ktour_stack_init(WorkStack *stack)
{
    mpz_init(stack->slices_total);
    for (size_t i = 0; i < LENGTH_OF(stack->finished); i++)
        mpz_init(stack->finished[i].count);
}

void ktour_stack_free(WorkStack *stack)
{
    mpz_clear(stack->slices_total);
    for (size_t i = 0; i < LENGTH_OF(stack->finished); i++)
        mpz_clear(stack->finished[i].count);
}

void ktour_stack_begin(WorkStack *stack, const Bisection *unit, PinCode pins, PartSink *sink)
{
    stack->place_count = ktour_separator_of(unit, stack->places);
    stack->factor = unit->network->factor;
    stack->sink = sink;
    stack->count = 1;
    stack->remainders[0] = (Remainder){.pins = ktour_part_of(unit, pins).pins, .share = 1};
    memcpy(stack->remainders[0].order, unit->order, sizeof unit->order);
}

static PinCode code_of(const WorkStack *stack, const Remainder *remainder, const Degrees *branch)
{
    const Pins pins = pins_with(remainder->pins, remainder->free_vertices, branch);
    PinCode code = 0;
    for (uint32_t place = 0; place < stack->place_count; place++)
        if (pins.at[stack->places[place]] != ANY_DEGREE)
            code = with_pin(code, place, pins.at[stack->places[place]]);
    return code;
}

/* No two parts overlap, so three that differ in just one place have its three degrees. */
static bool join_last_three(WorkStack *stack)
{
    FinishedPart *three = stack->finished + stack->finished_count - 3;
    const PinCode differing = (three[0].pins ^ three[1].pins) | (three[0].pins ^ three[2].pins);
    if (differing >> 2 * first_place(differing) > 3)
        return false;
    three->pins &= ~pinned_places(differing);
    mpz_add(three->count, three->count, three[1].count);
    mpz_add(three->count, three->count, three[2].count);
    return true;
}

void ktour_stack_finish(WorkStack *stack, const Degrees *branch, mpz_srcptr count)
{
    if (count)
        mpz_add(stack->slices_total, stack->slices_total, count);
    if (under_way(stack)->has_more_slices)
        return;
    if (stack->finished_count == LENGTH_OF(stack->finished))
        ktour_stack_hand_in(stack);
    FinishedPart *part = &stack->finished[stack->finished_count++];
    part->pins = code_of(stack, under_way(stack), branch);
    mpz_mul_ui(part->count, stack->slices_total, stack->factor);
    mpz_set_ui(stack->slices_total, 0);
    while (stack->finished_count >= 3 && join_last_three(stack))
        stack->finished_count -= 2;
}

void ktour_stack_hand_in(WorkStack *stack)
{
    stack->sink->wants_counts = false;
    for (uint32_t i = 0; i < stack->finished_count; i++)
        stack->sink->take(stack->sink->context, stack->finished[i].pins, stack->finished[i].count);
    stack->finished_count = 0;
}

/* Of the branches from the mark on. */
static double share_from(const Remainder *remainder, const Degrees *mark)
{
    double later = 0, own = remainder->share;
    for (uint32_t i = 0; i < mark->length; i++) {
        for (uint32_t turn = TURN_OF_DEGREE[mark->degrees[i]] + 1U; turn < DEGREES; turn++)
            later += own * share_of_degree(DEGREE_IN_TURN[turn]);
        own *= share_of_degree(mark->degrees[i]);
    }
    return later + own;
}

double ktour_share_between(const Remainder *remainder, const Degrees *first, const Degrees *past)
{
    return share_from(remainder, first) - (past->length > 0 ? share_from(remainder, past) : 0);
}

double ktour_stack_left(const WorkStack *stack, uint32_t count)
{
    double left = 0;
    for (const Remainder *one = stack->remainders; one < stack->remainders + count; one++)
        left += ktour_share_between(one, &one->cursor, &one->end);
    return left;
}

int32_t ktour_compare_branch(const Degrees *branch, const Degrees *mark)
{
    for (uint32_t i = 0; i < mark->length; i++) {
        if (i == branch->length)
            return 0;
        if (branch->degrees[i] != mark->degrees[i])
            return TURN_OF_DEGREE[branch->degrees[i]] - TURN_OF_DEGREE[mark->degrees[i]];
    }
    return 1;
}

/* The first that is not ceded reaches just to the end, unless it holds that: the cursor may have
 * gone back since the end was set. */
bool ktour_last_branch(const Remainder *remainder, const Degrees *position, Degrees *last)
{
    for (uint32_t depth = 0; depth < position->length; depth++)
        for (uint32_t turn = DEGREES - 1;
             turn > 0 && DEGREE_IN_TURN[turn] != position->degrees[depth]; turn--) {
            *last = *position;
            last->length = (uint8_t)(depth + 1);
            last->degrees[depth] = DEGREE_IN_TURN[turn];
            if (!is_ceded(remainder, last))
                return ktour_compare_branch(last, &remainder->end) != 0;
        }
    return false;
}

double ktour_stack_cede(WorkStack *stack, Remainder *remainder, const Degrees *last)
{
    const double share = ktour_share_between(remainder, last, &remainder->end);
    stack->sink->price = 0;
    stack->sink->take(stack->sink->context, code_of(stack, remainder, last), NULL);
    remainder->end = *last;
    if (last->length == 0) {
        memmove(remainder, remainder + 1,
                (size_t)(under_way(stack) - remainder) * sizeof *remainder);
        stack->count--;
    }
    return share;
}

double ktour_stack_cede_waiting(WorkStack *stack)
{
    for (Remainder *one = stack->remainders; one < under_way(stack); one++) {
        Degrees last = {0};
        if (one->cursor.length > 0 ? ktour_last_branch(one, &one->cursor, &last)
                                   : one->slices.count == 0)
            return ktour_stack_cede(stack, one, &last);
    }
    return 0;
}

/* Moves the cursor to the branch after its own. False if there is none. */
static bool move_on(Remainder *remainder)
{
    for (Degrees *cursor = &remainder->cursor; cursor->length > 0; cursor->length--) {
        uint8_t *last = &cursor->degrees[cursor->length - 1];
        if (TURN_OF_DEGREE[*last] + 1 < DEGREES) {
            *last = DEGREE_IN_TURN[TURN_OF_DEGREE[*last] + 1];
            return !is_ceded(remainder, cursor);
        }
    }
    return false;
}

static void add_pinned(WorkStack *stack, Remainder part, const uint8_t *vertices,
                       const Degrees *degrees)
{
    part.pins = pins_with(part.pins, vertices, degrees);
    part.has_own_order = false;
    part.cursor = part.end = (Degrees){0};
    for (uint32_t i = 0; i < degrees->length; i++)
        part.share *= share_of_degree(degrees->degrees[i]);
    INVARIANT(stack->count < LENGTH_OF(stack->remainders));
    stack->remainders[stack->count++] = part;
}

void ktour_stack_set_apart(WorkStack *stack)
{
    Remainder *rest = under_way(stack);
    /* The branch must hold nothing that is ceded. Its first child begins where it does. */
    while (ktour_compare_branch(&rest->cursor, &rest->end) == 0)
        rest->cursor.degrees[rest->cursor.length++] = DEGREE_IN_TURN[0];
    const Remainder whole = *rest;
    stack->count -= !move_on(rest);
    add_pinned(stack, whole, whole.free_vertices, &whole.cursor);
}

/* The largest part comes first, so that a memory that is too small for any shows at once. It is
 * what did not fit, and a pin takes only about a fifth off its work. */
void ktour_stack_pin(WorkStack *stack, uint32_t vertex)
{
    const Remainder whole = stack->remainders[--stack->count];
    for (uint32_t turn = 0; turn < DEGREES; turn++) {
        add_pinned(stack, whole, &(uint8_t){(uint8_t)vertex},
                   &(Degrees){1, {DEGREE_IN_TURN[turn]}});
        under_way(stack)->share = whole.share * (DEGREE_IN_TURN[turn] == 1 ? 0.8 : 0.1);
    }
}

/* Each tour has one pattern after a stage, so the two slices share out the tours. */
bool ktour_stack_slice(WorkStack *stack, Slice lower, uint32_t pattern_count)
{
    Remainder *rest = under_way(stack);
    if (rest->slices.count == MAX_SLICES)
        return false;
    rest->share /= 2;
    rest->slices.all[rest->slices.count++] = lower;
    stack->remainders[stack->count++] = *rest;
    under_way(stack)->has_more_slices = true;
    rest->slices.all[rest->slices.count - 1] =
        (Slice){lower.half, lower.stage, lower.past, pattern_count};
    return true;
}
