#include "notation/vertex_names.h"

#include "notation/characters.h"

#define SEPARATORS " \t\r\n,;"
#define NAME_ENDS SEPARATORS "#"

ktour_status ktour_next_line_of_names(Lines *lines, ktour_error *error)
{
    enum {
        CHESS_SIGNS = 0x2654, /* which the reader of grids takes for blanks */
        WIDE_SPACE = 0x3000
    };
    TRY(ktour_next_line(lines, error));
    if (lines->plain)
        return KTOUR_OK;
    char *out = lines->text;
    for (Glyph glyph = {.end = out}; ktour_next_glyph(&glyph);) {
        const size_t length = (size_t)(glyph.end - glyph.text);
        if (is_among(glyph.plain,
                     glyph.code < CHESS_SIGNS || glyph.code == WIDE_SPACE ? "\", " : "\","))
            *out++ = glyph.plain;
        else
            out = (char *)memmove(out, glyph.text, length) + length;
    }
    *out = '\0';
    return KTOUR_OK;
}

bool ktour_has_next_name(const char **text)
{
    *text += strspn(*text, SEPARATORS);
    return **text && **text != '#';
}

ktour_status ktour_scan_name(const char **text, bool has_blanks, SquareName *name,
                             ktour_error *error)
{
    char whole[MAX_NAME_BYTES + 2]; /* with room to show that it is too long */
    size_t length = 0;
    const bool is_quoted = **text == '"';
    const char *const ends = has_blanks ? ",;#" : NAME_ENDS, *at = *text + is_quoted;
    bool is_whole = !is_quoted;
    for (; *at && length <= MAX_NAME_BYTES; whole[length++] = *at++)
        if ((is_whole = is_quoted ? *at == '"' && *++at != '"'
                                  : strchr(ends, at[has_blanks ? strspn(at, " ") : 0]) != NULL))
            break;
    whole[length] = '\0';
    TRY(ktour_check_vertex_name(whole, error));
    if (is_quoted && (!is_whole || !strchr(NAME_ENDS, *at)))
        return FAIL(error, KTOUR_BAD_INPUT, "the quotes around '%s' do not enclose a whole name",
                    whole);
    memcpy(name->text, whole, length + 1);
    *text = at;
    return KTOUR_OK;
}

ktour_status ktour_vertex_of_name(const Board *board, const char *name, Square *vertex,
                                  ktour_error *error)
{
    if (ktour_look_up_vertex(board->graph, name, vertex))
        return KTOUR_OK;
    return REFUSE(error, CAUSE_OFF_BOARD,
                  "the graph has no vertex '%.100s'; its names run from %s to %s", name,
                  ktour_square_name(board, 0).text,
                  ktour_square_name(board, board_area(board) - 1).text);
}

ktour_status ktour_scan_vertex(const Board *board, const char **text, Square *vertex,
                               ktour_error *error)
{
    while (ktour_has_next_name(text)) {
        SquareName name;
        TRY(ktour_scan_name(text, false, &name, error));
        if (!ktour_is_one_of(name.text, strlen(name.text), "-> - -- → ") ||
            ktour_look_up_vertex(board->graph, name.text, vertex))
            return ktour_vertex_of_name(board, name.text, vertex, error);
    }
    *vertex = NO_SQUARE;
    return KTOUR_OK;
}

/* Names hold no control characters, so these are all the escapes that JSON needs. */
char *ktour_spell_vertex(char *out, const Board *board, Square vertex, TourFormat format)
{
    const SquareName name = ktour_square_name(board, vertex);
    const bool is_json = format == FORMAT_JSON;
    if (!is_json && !strpbrk(name.text, NAME_ENDS "\"{"))
        return stpcpy(out, name.text);
    *out++ = '"';
    for (const char *at = name.text; *at; *out++ = *at++)
        if (*at == '"' || (is_json && *at == '\\'))
            *out++ = is_json ? '\\' : '"';
    *out++ = '"';
    return out;
}
