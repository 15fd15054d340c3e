#include "notation/vertex_names.h"

#include <string.h>

#include "notation/characters.h"

#define SEPARATORS " \t\r\n,;"
#define NAME_ENDS SEPARATORS "#"

void ktour_tidy_names(char *line)
{
    enum {
        CHESS_SIGNS = 0x2654, /* which the reader of grids takes for blanks */
        WIDE_SPACE = 0x3000
    };
    for (const char *at = line; *at;) {
        if (ktour_skip_escape(&at))
            continue;
        const char *const start = at;
        const uint32_t character = ktour_next_character(&at);
        const char plain = ktour_plain_character(character);
        if (plain == '"' || plain == ',' ||
            (plain == ' ' && (character < CHESS_SIGNS || character == WIDE_SPACE)))
            *line++ = plain;
        else if (plain != INVISIBLE)
            line = (char *)memmove(line, start, (size_t)(at - start)) + (at - start);
    }
    *line = '\0';
}

bool ktour_has_next_name(const char **text)
{
    *text += strspn(*text, SEPARATORS);
    return **text && **text != '#';
}

ktour_status ktour_scan_name(const char **text, SquareName *name, ktour_error *error)
{
    char whole[MAX_NAME_BYTES + 2]; /* with room to show that it is too long */
    size_t length = 0;
    const bool is_quoted = **text == '"';
    const char *at = *text + is_quoted;
    for (; *at && length <= MAX_NAME_BYTES; at++) {
        if (is_quoted ? *at == '"' && *++at != '"' : strchr(NAME_ENDS, *at) != NULL)
            break;
        whole[length++] = *at;
    }
    whole[length] = '\0';
    TRY(ktour_check_vertex_name(whole, error));
    size_t quotes = 0;
    for (const char *sign = *text; sign < at; sign++)
        quotes += *sign == '"';
    if (is_quoted && (quotes % 2 == 1 || (*at && !strchr(NAME_ENDS, *at))))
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

static bool is_joint(const char *word)
{
    return strcmp(word, "->") == 0 || strcmp(word, "-") == 0 || strcmp(word, "--") == 0 ||
           strcmp(word, "→") == 0;
}

ktour_status ktour_scan_vertex(const Board *board, const char **text, Square *vertex,
                               ktour_error *error)
{
    while (ktour_has_next_name(text)) {
        SquareName name;
        TRY(ktour_scan_name(text, &name, error));
        if (!is_joint(name.text) || ktour_look_up_vertex(board->graph, name.text, vertex))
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
