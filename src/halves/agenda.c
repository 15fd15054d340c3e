#include "halves/agenda.h"

#include <zlib.h>

#include "halves/model.h"

enum {
    SAMPLED_TRANSITIONS = 1024
};

/* Slices name patterns by their numbers, which another build might give out differently. */
static uint32_t fingerprint_of(const HalfTables tables[HALVES])
{
    uLong checksum = offsetof(Agenda, total);
    for (const HalfTables *half = tables; half < tables + HALVES; half++)
        for (const Table *table = half->stages; table < half->stages + half->stage_count; table++) {
            const uint32_t count = table->first[table->source_count];
            const uint32_t sampled = count < SAMPLED_TRANSITIONS ? count : SAMPLED_TRANSITIONS;
            checksum =
                crc32_z(checksum + count, (const Bytef *)(table->transitions + count - sampled),
                        sampled * sizeof(Transition));
        }
    return (uint32_t)checksum;
}

static uint32_t checksum_of(const Agenda *agenda)
{
    return (uint32_t)crc32_z(0, (const Bytef *)agenda, offsetof(Agenda, total));
}

void ktour_agenda_save(Agenda *agenda, const HalfTables tables[HALVES], Checkpoint *checkpoint)
{
    if (checksum_of(agenda) == agenda->saved)
        return;
    agenda->saved = checksum_of(agenda);
    ktour_checkpoint_begin(checkpoint);
    ktour_checkpoint_put(checkpoint, &(uint32_t){fingerprint_of(tables)}, sizeof(uint32_t));
    ktour_checkpoint_put(checkpoint, agenda, offsetof(Agenda, total));
    ktour_checkpoint_put_number(checkpoint, agenda->total);
    ktour_checkpoint_commit(checkpoint);
}

static bool restore(Agenda *agenda, const HalfTables tables[HALVES], Checkpoint *checkpoint)
{
    uint32_t fingerprint;
    const bool is_read = ktour_checkpoint_get(checkpoint, &fingerprint, sizeof fingerprint) &&
                         fingerprint == fingerprint_of(tables) &&
                         ktour_checkpoint_get(checkpoint, agenda, offsetof(Agenda, total)) &&
                         ktour_checkpoint_get_number(checkpoint, agenda->total);
    ktour_checkpoint_close(checkpoint, is_read);
    return is_read;
}

void ktour_agenda_begin(Agenda *agenda, const Degrees *unit, const HalfTables tables[HALVES],
                        Checkpoint *checkpoint)
{
    if (!ktour_checkpoint_open(checkpoint) || !restore(agenda, tables, checkpoint)) {
        agenda->count = 1;
        agenda->errands[0] = (Errand){{.degrees = *unit}, *unit, 1};
        mpz_set_ui(agenda->total, 0);
    }
    agenda->saved = checksum_of(agenda);
}

double ktour_agenda_left(const Agenda *agenda, uint32_t count)
{
    double left = 0;
    for (const Errand *errand = agenda->errands; errand < agenda->errands + count; errand++) {
        double share = errand->share;
        for (uint32_t i = errand->piece.degrees.length; i < errand->cursor.length; i++) {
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

/* Moves the cursor to the branch after its own. False if that is outside the piece. */
static bool move_on(Errand *errand)
{
    for (Degrees *cursor = &errand->cursor; cursor->length > errand->piece.degrees.length;
         cursor->length--) {
        uint8_t *last = &cursor->degrees[cursor->length - 1];
        if (TURN_OF_DEGREE[*last] + 1 < DEGREES) {
            *last = DEGREE_IN_TURN[TURN_OF_DEGREE[*last] + 1];
            return true;
        }
    }
    return false;
}

bool ktour_agenda_divide(Agenda *agenda, Slice lower, Slice upper)
{
    Errand *rest = &agenda->errands[agenda->count - 1], part = *rest;
    if (rest->cursor.length > rest->piece.degrees.length) {
        for (uint32_t depth = rest->piece.degrees.length; depth < rest->cursor.length; depth++)
            part.share *= share_of_degree(rest->cursor.degrees[depth]);
        part.piece.degrees = rest->cursor;
        agenda->count -= !move_on(rest);
    } else if (lower.past > 0 && rest->piece.slice_count < MAX_SLICES) {
        /* Each tour has one pattern after a stage, so the two slices share out the tours. */
        part.piece.slices[part.piece.slice_count++] = lower;
        rest->piece.slices[rest->piece.slice_count++] = upper;
        part.share = rest->share /= 2;
    } else {
        return false;
    }
    agenda->errands[agenda->count++] = part;
    return true;
}
