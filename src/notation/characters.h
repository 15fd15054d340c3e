/* The characters that word processors and web pages put in place of plain ones. */
#ifndef KTOUR_NOTATION_CHARACTERS_H
#define KTOUR_NOTATION_CHARACTERS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

/* The character at `*text`, which moves past it. A byte that is not UTF-8 stands for itself. */
uint32_t ktour_next_character(const char **text);

/* Whether `character` is among those of `text`, which may be NULL. */
bool ktour_has_character(const char *text, uint32_t character);

/* The character's stand-in in ASCII: a blank for any space, `-` for any dash, and so on. */
enum {
    INVISIBLE = 0,
    FOREIGN = 0x7f
};
char ktour_plain_character(uint32_t character);

/* Moves past a terminal's colour code, if one comes next. */
bool ktour_skip_escape(const char **text);

/* Whether the signs that the user gave for holes, if any, are the word for none. */
static inline bool names_no_holes(const char *signs)
{
    return signs && strcmp(signs, "none") == 0;
}

static inline bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static inline bool is_letter(char c)
{
    return (c | 0x20) >= 'a' && (c | 0x20) <= 'z';
}

static inline size_t count_letters(const char *text)
{
    size_t count = 0;
    while (is_letter(text[count]))
        count++;
    return count;
}

static inline bool is_quote(char c)
{
    return c == '"' || c == '\'';
}

#endif
