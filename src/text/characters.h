/* The characters that word processors and web pages put in place of plain ones. */
#ifndef KTOUR_TEXT_CHARACTERS_H
#define KTOUR_TEXT_CHARACTERS_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#define DIGITS "0123456789"

enum {
    NAMED_HOLE = 1, /* stands in for a sign that the user gave for holes, if it is not ASCII */
    FOREIGN = 0x7f,
    NOT_UTF8 = 0x110000
};

typedef struct {
    const char *text, *end;
    uint32_t code; /* NOT_UTF8 for such a byte */
    char plain;    /* its stand-in: a blank for any space, - for any dash, and so on; or FOREIGN */
} Glyph;

/* Moves to the next character that can be seen, so past colour codes and byte-order marks. Start
 * with only `end` set. False at the end of the text. */
bool ktour_next_glyph(Glyph *glyph);

/* Whether `code` is among the characters of `text`, which may be NULL. */
bool ktour_has_character(const char *text, uint32_t code);

/* Whether the word is in the list, where a blank follows each. Case is ignored. */
bool ktour_is_one_of(const char *word, size_t length, const char *list);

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

static inline char small_letter(char c)
{
    return (char)(is_letter(c) ? c | 0x20 : c);
}

static inline bool is_among(char c, const char *signs)
{
    return c && strchr(signs, c);
}

static inline size_t count_letters(const char *text)
{
    return strspn(text, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ");
}

#endif
