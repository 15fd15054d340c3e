#include "board/quotient.h"

#include <stdlib.h>

ktour_status ktour_quotient_init(Quotient *quotient, const uint32_t *images, uint32_t points,
                                 Error *error)
{
    *quotient = (Quotient){images, malloc(points * sizeof(uint32_t)),
                           .is_odd = calloc(points, sizeof(bool))};
    if (!quotient->orbit_of || !quotient->is_odd)
        return OUT_OF_MEMORY(error);
    for (uint32_t point = 0; point < points; point++) {
        quotient->orbit_of[point] = NO_ORBIT;
        if (images && images[point] == point)
            quotient->fixed[quotient->fixed_count++ % 2] = point;
    }
    return KTOUR_OK;
}

void ktour_quotient_free(Quotient *quotient)
{
    free(quotient->orbit_of);
    free(quotient->is_odd);
}

bool ktour_quotient_add(Quotient *quotient, uint32_t point)
{
    const uint32_t *images = quotient->images;
    if (quotient->orbit_of[point] != NO_ORBIT ||
        (images && (images[point] == point || images[point] == NO_SQUARE)))
        return false;
    for (bool is_odd = false; quotient->orbit_of[point] == NO_ORBIT; is_odd = !is_odd) {
        quotient->orbit_of[point] = quotient->count;
        quotient->is_odd[point] = is_odd;
        point = images ? images[point] : point;
    }
    quotient->count++;
    return true;
}
