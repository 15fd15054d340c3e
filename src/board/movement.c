#include "board/movement.h"

#include <inttypes.h>
#include <string.h>
#include <strings.h>

const char *const ktour_wrap_names[] = {"none", "cols", "rows", "both", NULL};

static const struct {
    const char *name;
    Leaper leapers[MAX_LEAPERS + 1];
} named_pieces[] = {
    {"knight", {{1, 2}}},       {"camel", {{1, 3}}},
    {"zebra", {{2, 3}}},        {"giraffe", {{1, 4}}},
    {"wazir", {{0, 1}}},        {"fers", {{1, 1}}},
    {"king", {{0, 1}, {1, 1}}}, {"fiveleaper", {{0, 5}, {3, 4}}},
};

static bool comes_before(Leaper a, Leaper b)
{
    return a.shorter != b.shorter ? a.shorter < b.shorter : a.longer < b.longer;
}

ktour_status ktour_movement_add(Movement *movement, uint64_t a, uint64_t b, Error *error)
{
    if (a > MAX_LEAP || b > MAX_LEAP || a + b == 0)
        return FAIL(error, KTOUR_BAD_INPUT, "a leaper's longer step must be from 1 to %d",
                    MAX_LEAP);
    const Leaper leaper = {(uint32_t)MIN(a, b), (uint32_t)MAX(a, b)};
    Leaper *const last = &movement->leapers[MAX_LEAPERS - 1], *place = movement->leapers;
    while (place->longer && comes_before(*place, leaper))
        place++;
    if (place->longer && !comes_before(leaper, *place))
        return KTOUR_OK;
    if (last->longer)
        return FAIL(error, KTOUR_BAD_INPUT, "a piece may have up to %d kinds of leap", MAX_LEAPERS);
    memmove(place + 1, place, (size_t)(last - place) * sizeof *place);
    *place = leaper;
    return KTOUR_OK;
}

const Leaper *ktour_piece_named(const char *name, size_t length)
{
    for (size_t i = 0; i < LENGTH_OF(named_pieces); i++)
        if (strlen(named_pieces[i].name) == length &&
            strncasecmp(name, named_pieces[i].name, length) == 0)
            return named_pieces[i].leapers;
    return NULL;
}

const char *ktour_proper_name(const Movement *movement)
{
    for (size_t i = 0; i < LENGTH_OF(named_pieces); i++)
        if (memcmp(movement->leapers, named_pieces[i].leapers, sizeof movement->leapers) == 0)
            return named_pieces[i].name;
    return NULL;
}

Text ktour_piece_name(const Movement *movement)
{
    Text text = {""};
    const char *name = ktour_proper_name(movement);
    if (name)
        return ktour_text("%s", name);
    for (const Leaper *leaper = movement->leapers; leaper->longer; leaper++) {
        const char *joint = leaper == movement->leapers ? "" : "+";
        name = ktour_proper_name(&(Movement){.leapers = {*leaper}});
        if (name)
            ktour_append(&text, "%s%s", joint, name);
        else
            ktour_append(&text, "%s(%" PRIu32 ",%" PRIu32 ")%s", joint, leaper->shorter,
                         leaper->longer, leaper[1].longer ? "" : "-leaper");
    }
    return text;
}

uint32_t ktour_reach(const Movement *movement)
{
    uint32_t reach = 0;
    for (const Leaper *leaper = movement->leapers; leaper->longer; leaper++)
        reach = MAX(leaper->longer, reach);
    return reach;
}
