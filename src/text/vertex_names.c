#include "text/vertex_names.h"

#include "text/characters.h"

#define SEPARATORS " \t\r\n,;"
#define NAME_ENDS SEPARATORS "#"

ktour_status ktour_next_line_of_names(Lines *lines, Error *error)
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

/* Whether a spreadsheet would compute it. A negative whole number is only itself. */
static bool is_formula(const char *name)
{
    const char *first = name + strspn(name, " ");
    return is_among(*first, "=+@") || (*first == '-' && first[1 + strspn(first + 1, DIGITS)]);
}

const char *ktour_end_of_bracket(const char *text)
{
    uint32_t depth = 0;
    for (const char *at = text; *at && at < text + MAX_BRACKET_BYTES; at++) {
        depth += *at == '(' || *at == '[';
        if (depth == 0 || ((*at == ')' || *at == ']') && --depth == 0))
            return at;
    }
    return text;
}

bool ktour_is_balanced(const char *name)
{
    for (; (name = strpbrk(name, "()[]")); name = ktour_end_of_bracket(name) + 1)
        if (ktour_end_of_bracket(name) == name)
            return false;
    return true;
}

static const char *end_of_name(const char *at, bool has_blanks)
{
    const char *const first = at;
    while (!strchr(has_blanks ? ",;#" : NAME_ENDS, at[has_blanks ? strspn(at, " ") : 0]) &&
           at < first + MAX_NAME_SPELLING)
        at = ktour_end_of_bracket(at) + 1;
    return at;
}

ktour_status ktour_scan_name(const char **text, bool has_blanks, ScannedName *name, Error *error)
{
    char whole[sizeof name->text + 1]; /* with room to show that it is too long */
    size_t length = 0;
    const bool is_quoted = **text == '"';
    const char *at = *text + is_quoted, *const end = is_quoted ? NULL : end_of_name(at, has_blanks);
    bool is_whole = !is_quoted;
    for (; *at && at != end && length < sizeof name->text; whole[length++] = *at++)
        if (is_quoted && (is_whole = *at == '"' && *++at != '"'))
            break;
    whole[length] = '\0';
    TRY(ktour_check_vertex_name(whole + (*whole == '\'' && length == MAX_NAME_BYTES + 1), error));
    if (is_quoted && (!is_whole || !strchr(NAME_ENDS, *at)))
        return FAIL(error, KTOUR_BAD_INPUT, "the quotes around '%s' do not enclose a whole name",
                    whole);
    memcpy(name->text, whole, length + 1);
    *text = at;
    return KTOUR_OK;
}

bool ktour_find_vertex(const Board *board, const char *name, Square *vertex)
{
    const char *const bare = name + strspn(name, "'");
    return ktour_look_up_vertex(board->graph, name, vertex) ||
           (is_formula(bare) && ktour_look_up_vertex(board->graph, bare, vertex));
}

/* An apostrophe before it makes a cell text. It takes more if that would spell another vertex. */
static void mark_as_text(const Board *board, ScannedName *name)
{
    do
        memmove(name->text + 1, name->text, strlen(name->text) + 1);
    while (name->text[0] = '\'', ktour_look_up_vertex(board->graph, name->text, &(Square){0}));
}

/* Names hold no control characters, so these are all the escapes that JSON needs. */
char *ktour_spell_vertex(char *out, const Board *board, Square vertex, TourFormat format,
                         bool is_cell)
{
    ScannedName name;
    snprintf(name.text, sizeof name.text, "%s", ktour_square_name(board, vertex).text);
    const bool is_json = format == FORMAT_JSON;
    if (is_cell && !is_json && is_formula(name.text))
        mark_as_text(board, &name);
    if (!is_json && !strpbrk(name.text, NAME_ENDS "\"{") && ktour_is_balanced(name.text))
        return stpcpy(out, name.text);
    *out++ = '"';
    for (const char *at = name.text; *at; *out++ = *at++)
        if (*at == '"' || (is_json && *at == '\\'))
            *out++ = is_json ? '\\' : '"';
    *out++ = '"';
    return out;
}
