/* Numbers and squares as characters. Each function writes at `out` and returns the end; printf
 * would take most of the time of writing a large tour. */
#ifndef KTOUR_TEXT_SPELL_H
#define KTOUR_TEXT_SPELL_H

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "board/square_name.h"
#include "text/vertex_names.h"

enum {
    MAX_SPELLING = 32 /* bytes in any square or cell, with its punctuation */
};

#define HOLE_SIGN '#'
#define UNVISITED_SIGN '.'

static inline uint32_t digit_count(uint32_t number)
{
    static const uint32_t powers[] = {1,      10,      100,      1000,      10000,
                                      100000, 1000000, 10000000, 100000000, 1000000000};
    /* 1233 / 4096 is just under log10(2). */
    const uint32_t guess = (uint32_t)(32 - __builtin_clz(number | 1)) * 1233 / 4096;
    return guess + ((number | 1) >= powers[guess]);
}

/* Writes the digits so that they stop just before `end`. */
static inline void spell_backward(char *end, uint32_t number)
{
    static const char pairs[] = "00010203040506070809101112131415161718192021222324"
                                "25262728293031323334353637383940414243444546474849"
                                "50515253545556575859606162636465666768697071727374"
                                "75767778798081828384858687888990919293949596979899";
    for (; number >= 100; number /= 100) {
        end -= 2;
        memcpy(end, pairs + 2 * (number % 100), 2);
    }
    if (number >= 10)
        memcpy(end - 2, pairs + 2 * number, 2);
    else
        end[-1] = (char)('0' + number);
}

static inline char *spell_number(char *out, uint32_t number)
{
    out += digit_count(number);
    spell_backward(out, number);
    return out;
}

static inline char *spell_pair(char *out, const Board *board, Square square)
{
    const uint32_t row = row_of(board, square), col = col_of(board, square);
    out = spell_number(out, row);
    *out++ = ',';
    return spell_number(out, col);
}

static inline char *spell_name(char *out, const Board *board, Square square)
{
    return spell_number(spell_file(out, col_of(board, square)),
                        board->rows - row_of(board, square));
}

/* A square of a list in moves, coords or JSON, and the one character that parts it from the next.
 * A graph's vertex takes up to MAX_NAME_SPELLING bytes. */
static inline char *spell_item(char *out, const Board *board, Square square, TourFormat format,
                               bool commas)
{
    if (board->graph) {
        out = ktour_spell_vertex(out, board, square, format, commas);
    } else if (format == FORMAT_JSON) {
        *out++ = '[';
        out = spell_pair(out, board, square);
        *out++ = ']';
    } else {
        out = (format == FORMAT_MOVES ? spell_name : spell_pair)(out, board, square);
    }
    *out++ = (char)(format == FORMAT_JSON || commas ? ',' : format == FORMAT_MOVES ? ' ' : '\n');
    return out;
}

static inline size_t grouped_length(size_t digits)
{
    return digits + (digits - 1) / 3;
}

/* Turns 1728 into 1,728, in place. */
static inline void group_digits(char *text)
{
    const size_t digits = strlen(text);
    char *out = text + grouped_length(digits);
    *out = '\0';
    for (size_t moved = 0; moved < digits; moved++) {
        if (moved > 0 && moved % 3 == 0)
            *--out = ',';
        *--out = text[digits - 1 - moved];
    }
}

static inline Text grouped(uint64_t number)
{
    Text result;
    snprintf(result.text, sizeof result.text, "%" PRIu64, number);
    group_digits(result.text);
    return result;
}

#endif
