#include "text/characters.h"

#include <strings.h>

#include "base/error.h"

enum {
    INVISIBLE = 0,
    FULL_WIDTH = 0xff01 - '!'
};

/* The first range that holds a character decides. */
static const struct {
    uint32_t first, last;
    char plain;
} stand_ins[] = {
    {0x00a0, 0x00a0, ' '},       {0x2000, 0x200a, ' '},       {0x202f, 0x202f, ' '},
    {0x205f, 0x205f, ' '},       {0x3000, 0x3000, ' '},       {0x00ad, 0x00ad, INVISIBLE},
    {0x200b, 0x200f, INVISIBLE}, {0x202a, 0x202e, INVISIBLE}, {0x2060, 0x2069, INVISIBLE},
    {0xfe00, 0xfe0f, INVISIBLE}, {0xfeff, 0xfeff, INVISIBLE}, {0x2010, 0x2015, '-'},
    {0x2212, 0x2212, '-'},       {0x2018, 0x201b, '\''},      {0x201c, 0x201f, '"'},
    {0x00ab, 0x00ab, '"'},       {0x00bb, 0x00bb, '"'},       {0x3001, 0x3001, ','},
    {0x00b7, 0x00b7, '.'},       {0x2022, 0x2022, '.'},       {0x2026, 0x2026, '.'},
    {0x00d7, 0x00d7, 'x'},       {0x2715, 0x2718, 'x'},       {0x274c, 0x274c, 'x'},
    {0x2190, 0x21ff, '>'},       {0x2794, 0x27bf, '>'},       {0x27f0, 0x27ff, '>'},
    {0x2502, 0x2503, '|'},       {0x2506, 0x2507, '|'},       {0x250a, 0x250b, '|'},
    {0x2551, 0x2551, '|'},       {0x00a6, 0x00a6, '|'},       {0x2500, 0x257f, '+'},
    {0x2580, 0x25a0, '#'},       {0x2b1b, 0x2b1b, '#'},       {0x2654, 0x265f, ' '},
    {0x1f40e, 0x1f40e, ' '},     {0x1f434, 0x1f434, ' '},     {0x0430, 0x0430, 'a'},
    {0x0441, 0x0441, 'c'},       {0x0435, 0x0435, 'e'},       {0x041a, 0x041a, 'K'},
};

static char stand_in(uint32_t code)
{
    if (code < 0x80)
        return (char)code;
    if (code >= FULL_WIDTH + '!' && code <= FULL_WIDTH + '~')
        return (char)(code - FULL_WIDTH);
    for (size_t i = 0; i < LENGTH_OF(stand_ins); i++)
        if (code >= stand_ins[i].first && code <= stand_ins[i].last)
            return stand_ins[i].plain;
    return FOREIGN;
}

bool ktour_next_glyph(Glyph *glyph)
{
    for (const char *at = glyph->end; *at;) {
        if (*at == '\x1b') {
            at += at[1] == '[' ? 2 + strspn(at + 2, "0123456789;?") : 1;
            at += at[-1] != '\x1b' && is_letter(*at);
            continue;
        }
        const size_t length = ktour_printable_length(glyph->text = at, &glyph->code);
        glyph->code = length == 0 && glyph->code >= 0x80 ? NOT_UTF8 : glyph->code;
        glyph->end = at += length ? length : 1;
        if ((glyph->plain = stand_in(glyph->code)) != INVISIBLE)
            return true;
    }
    return false;
}

bool ktour_has_character(const char *text, uint32_t code)
{
    for (Glyph glyph = {.end = text}; text && ktour_next_glyph(&glyph);)
        if (glyph.code == code)
            return true;
    return false;
}

bool ktour_is_one_of(const char *word, size_t length, const char *list)
{
    for (; *list; list += strcspn(list, " ") + 1)
        if (strcspn(list, " ") == length && strncasecmp(word, list, length) == 0)
            return true;
    return false;
}
