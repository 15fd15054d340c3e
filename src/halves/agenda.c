#include "halves/agenda.h"

#include <string.h>
#include <zlib.h>

#include "halves/model.h"

/* Another build might number the vertices, or lay out the errands, differently. */
static uint32_t fingerprint_of(const Network *network)
{
    return (uint32_t)crc32_z(offsetof(Agenda, total), (const Bytef *)network->names,
                             network->size * sizeof *network->names);
}

static uint32_t checksum_of(const Agenda *agenda)
{
    return (uint32_t)crc32_z(0, (const Bytef *)agenda, offsetof(Agenda, total));
}

/* Slices name patterns by numbers that mean nothing to another run, so they are not saved. */
void ktour_agenda_save(Agenda *agenda, Checkpoint *checkpoint)
{
    if (!checkpoint || agenda->count == 0 || agenda->errands[agenda->count - 1].slices.count > 0 ||
        checksum_of(agenda) == agenda->saved)
        return;
    agenda->saved = checksum_of(agenda);
    ktour_checkpoint_begin(checkpoint);
    ktour_checkpoint_put(checkpoint, &agenda->fingerprint, sizeof agenda->fingerprint);
    ktour_checkpoint_put(checkpoint, agenda, offsetof(Agenda, total));
    ktour_checkpoint_put_number(checkpoint, agenda->total);
    ktour_checkpoint_commit(checkpoint);
}

static bool restore(Agenda *agenda, Checkpoint *checkpoint)
{
    uint32_t fingerprint;
    const bool is_read = ktour_checkpoint_get(checkpoint, &fingerprint, sizeof fingerprint) &&
                         fingerprint == agenda->fingerprint &&
                         ktour_checkpoint_get(checkpoint, agenda, offsetof(Agenda, total)) &&
                         ktour_checkpoint_get_number(checkpoint, agenda->total);
    ktour_checkpoint_close(checkpoint, is_read);
    return is_read;
}

void ktour_agenda_begin(Agenda *agenda, const Bisection *unit, Checkpoint *checkpoint)
{
    agenda->fingerprint = fingerprint_of(unit->network);
    if (!ktour_checkpoint_open(checkpoint) || !restore(agenda, checkpoint)) {
        agenda->count = 1;
        agenda->errands[0] = (Errand){.pins = unit->pins, .share = 1};
        memcpy(agenda->errands[0].order, unit->order, sizeof unit->order);
        mpz_set_ui(agenda->total, 0);
    }
    agenda->saved = checksum_of(agenda);
}

double ktour_agenda_left(const Agenda *agenda, uint32_t count)
{
    double left = 0;
    for (const Errand *errand = agenda->errands; errand < agenda->errands + count; errand++) {
        double share = errand->share;
        for (uint32_t i = 0; i < errand->cursor.length; i++) {
            const uint32_t degree = errand->cursor.degrees[i];
            for (uint32_t turn = TURN_OF_DEGREE[degree] + 1U; turn < DEGREES; turn++)
                left += share * share_of_degree(DEGREE_IN_TURN[turn]);
            share *= share_of_degree(degree);
        }
        left += share;
    }
    return left;
}

int32_t ktour_compare_with_cursor(const Errand *errand, const Degrees *degrees)
{
    for (uint32_t i = 0; i < errand->cursor.length; i++) {
        if (i == degrees->length)
            return 0;
        if (degrees->degrees[i] != errand->cursor.degrees[i])
            return TURN_OF_DEGREE[degrees->degrees[i]] - TURN_OF_DEGREE[errand->cursor.degrees[i]];
    }
    return 1;
}

/* Moves the cursor to the branch after its own. False if there is none. */
static bool move_on(Errand *errand)
{
    for (Degrees *cursor = &errand->cursor; cursor->length > 0; cursor->length--) {
        uint8_t *last = &cursor->degrees[cursor->length - 1];
        if (TURN_OF_DEGREE[*last] + 1 < DEGREES) {
            *last = DEGREE_IN_TURN[TURN_OF_DEGREE[*last] + 1];
            return true;
        }
    }
    return false;
}

static void add_pinned(Agenda *agenda, Errand part, const uint8_t *vertices, const Degrees *degrees)
{
    part.pins = pins_with(part.pins, vertices, degrees);
    part.has_own_order = false;
    part.cursor = (Degrees){0};
    for (uint32_t i = 0; i < degrees->length; i++)
        part.share *= share_of_degree(degrees->degrees[i]);
    agenda->errands[agenda->count++] = part;
}

void ktour_agenda_set_apart(Agenda *agenda, const uint8_t *free_vertices)
{
    const Errand whole = agenda->errands[agenda->count - 1];
    agenda->count -= !move_on(&agenda->errands[agenda->count - 1]);
    add_pinned(agenda, whole, free_vertices, &whole.cursor);
}

/* The largest part comes first, so that a memory that is too small for any shows at once. */
void ktour_agenda_pin(Agenda *agenda, uint32_t vertex)
{
    const Errand whole = agenda->errands[--agenda->count];
    for (uint32_t turn = 0; turn < DEGREES; turn++)
        add_pinned(agenda, whole, &(uint8_t){(uint8_t)vertex},
                   &(Degrees){1, {DEGREE_IN_TURN[turn]}});
}

/* Each tour has one pattern after a stage, so the two slices share out the tours. */
bool ktour_agenda_slice(Agenda *agenda, Slice lower, uint32_t pattern_count)
{
    Errand *rest = &agenda->errands[agenda->count - 1];
    if (rest->slices.count == MAX_SLICES)
        return false;
    rest->share /= 2;
    rest->slices.all[rest->slices.count++] = lower;
    agenda->errands[agenda->count++] = *rest;
    rest->slices.all[rest->slices.count - 1] =
        (Slice){lower.half, lower.stage, lower.past, pattern_count};
    return true;
}
