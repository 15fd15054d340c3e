#include "ledger/division.h"

#include <inttypes.h>
#include <string.h>

#include "base/array.h"

static const char PIN_MARKS[] = ".012";

Text ktour_pin_text(PinCode pins)
{
    Text text = {""};
    for (char *mark = text.text; pins; pins >>= 2)
        *mark++ = PIN_MARKS[pins & 3];
    return text;
}

PinCode ktour_parse_pins(const char *text, uint32_t places)
{
    const size_t length = strspn(text, PIN_MARKS);
    PinCode pins = 0;
    for (size_t i = text[length] || length > places ? 0 : length; i-- > 0;)
        pins = pins << 2 | (PinCode)(strchr(PIN_MARKS, text[i]) - PIN_MARKS);
    return pins;
}

/* A whole unit may be repeated, as any other engine's may. */
static ktour_status check_overlap(const CountedPart *old, const UnitResult *result, uint32_t source,
                                  Error *error)
{
    if (old->result.pins == result->pins && mpz_cmp(old->result.count, result->count) != 0)
        return FAIL(error, KTOUR_FAILURE, "two records of unit %" PRIu64 " disagree", result->unit);
    if (old->source == source && (old->result.pins || result->pins))
        return FAIL(error, KTOUR_FAILURE,
                    "the parts \"%s\" and \"%s\" of unit %" PRIu64
                    " overlap; take out the record of one, and what is missing is counted again",
                    ktour_pin_text(old->result.pins).text, ktour_pin_text(result->pins).text,
                    result->unit);
    return KTOUR_OK;
}

ktour_status ktour_division_add(Division *division, const UnitResult *result, uint32_t source,
                                Error *error)
{
    for (size_t i = division->count; i-- > 0;) {
        CountedPart *old = &division->at[i];
        if (!parts_overlap(old->result.pins, result->pins))
            continue;
        TRY(check_overlap(old, result, source, error));
        division->size -= size_of_part(old->result.pins);
        mpz_clear(old->result.count);
        *old = division->at[--division->count];
    }
    RESERVE(division->at, division->capacity, division->count + 1, error);
    CountedPart *added = &division->at[division->count++];
    *added = (CountedPart){*result, source};
    division->size += size_of_part(result->pins);
    mpz_init_set(added->result.count, result->count);
    return KTOUR_OK;
}

bool ktour_division_sum(const Division *division, UnitResult *sum)
{
    if (division->size != size_of_part(0))
        return false;
    for (size_t i = 0; i < division->count; i++) {
        mpz_add(sum->count, sum->count, division->at[i].result.count);
        sum->seconds += division->at[i].result.seconds;
    }
    return true;
}

/* Each gap repeats the work before its pins, so gaps should be few. Dividing on a place that all
 * the parts within have pinned cuts none of them; the parts of one run always have such a place.
 * And each degree that none of them has there makes a gap in one piece. */
ktour_status ktour_division_gaps(const Division *division, Subunit within, GapSink sink,
                                 void *context, Error *error)
{
    uint32_t degrees[MAX_PLACES] = {0}; /* sets, in which a free place counts as all */
    PinCode of_any = 0;
    for (size_t i = 0; i < division->count; i++) {
        const PinCode pins = division->at[i].result.pins;
        const PinCode further = pinned_places(pins) & ~pinned_places(within.pins);
        if (!parts_overlap(pins, within.pins))
            continue;
        if (!further)
            return KTOUR_OK;
        of_any |= further;
        for (uint32_t place = 0; place < MAX_PLACES; place++)
            degrees[place] |=
                degree_at(pins, place) == FREE_PLACE ? ~0U : 1U << degree_at(pins, place);
    }
    if (!of_any)
        return sink(context, within, error);
    uint32_t best = first_place(of_any);
    for (uint32_t place = best; place < MAX_PLACES; place++)
        if (degree_at(within.pins, place) == FREE_PLACE &&
            __builtin_popcount(degrees[place]) < __builtin_popcount(degrees[best]))
            best = place;
    for (uint32_t degree = 0; degree <= 2; degree++)
        TRY(ktour_division_gaps(division,
                                (Subunit){within.unit, with_pin(within.pins, best, degree)}, sink,
                                context, error));
    return KTOUR_OK;
}

void ktour_division_free(Division *division)
{
    for (size_t i = 0; i < division->count; i++)
        mpz_clear(division->at[i].result.count);
    free(division->at);
}
