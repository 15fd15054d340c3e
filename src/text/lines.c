#include "text/lines.h"

#include <errno.h>
#include <stdlib.h>

#include "text/characters.h"

enum {
    ESCAPE = 0x1b,
    DOS_END = 0x1a,
    PIECE_BYTES = 1 << 20
};

/* By the byte-order mark. Without one, it is UTF-8. */
static const char *encoding_of(const char *bytes, size_t count)
{
    if (count >= 4 && (!memcmp(bytes, "\xff\xfe\0\0", 4) || !memcmp(bytes, "\0\0\xfe\xff", 4)))
        return "UTF-32";
    return count >= 2 && (!memcmp(bytes, "\xff\xfe", 2) || !memcmp(bytes, "\xfe\xff", 2)) ? "UTF-16"
                                                                                          : "";
}

/* Leaves the chunk empty only at the end of the stream. */
static ktour_status refill(Lines *lines, Error *error)
{
    char *in = lines->raw, *out = lines->chunk;
    size_t left = lines->raw_count, room = sizeof lines->chunk;
    left += fread(in + left, 1, sizeof lines->raw - left, lines->stream);
    if (ferror(lines->stream))
        return FAIL(error, KTOUR_FAILURE, "cannot be read: %s", strerror(errno));
    if (!lines->encoding) {
        const char *encoding = encoding_of(in, left);
        if (*encoding && (intptr_t)(lines->converter = iconv_open("UTF-8", encoding)) == -1)
            return FAIL(error, KTOUR_FAILURE, "cannot convert %s: %s", encoding, strerror(errno));
        lines->encoding = encoding;
    }
    if (!*lines->encoding) {
        out = (char *)memcpy(out, in, left) + left;
        left = 0;
    } else if (iconv(lines->converter, &in, &left, &out, &room) == (size_t)-1 && errno == EILSEQ &&
               out == lines->chunk) {
        return BAD_LINE(error, lines->number, "this is binary data, or damaged %s",
                        lines->encoding);
    }
    memmove(lines->raw, in, lines->raw_count = left);
    lines->at = 0;
    lines->end = (size_t)(out - lines->chunk);
    return KTOUR_OK;
}

/* Moves printable ASCII from the chunk to the line, which gets room for one byte more. A cut falls
 * where no number, such as 1e+01, and no colour code goes on. */
static ktour_status take_plain(Lines *lines, Error *error)
{
    const char *const start = lines->chunk + lines->at, *const end = lines->chunk + lines->end;
    const bool may_cut = lines->in_pieces && lines->length >= PIECE_BYTES;
    const char *at = start;
    while (
        at < end && ((*at >= ' ' && *at < 0x7f) || *at == '\t') &&
        !(may_cut && at > start && (lines->is_cut = is_digit(at[-1]) && strchr(" ,]abcdfgh", *at))))
        at++;
    const size_t count = (size_t)(at - start);
    if (lines->offset + lines->length + count > MAX_LINE_BYTES)
        return BAD_LINE(error, lines->number, "too long: the limit is %d bytes", MAX_LINE_BYTES);
    RESERVE(lines->text, lines->capacity, lines->length + count + 2, error);
    memcpy(lines->text + lines->length, start, count);
    lines->at += count;
    lines->text[lines->length += count] = '\0';
    return KTOUR_OK;
}

/* Adds any other byte of text. True if it completes U+2028 or U+2029, Unicode's own line ends. */
static bool take_other(Lines *lines, uint8_t byte)
{
    char *const end = lines->text + lines->length;
    const bool ends_line =
        (byte | 1) == 0xa9 && lines->length >= 2 && strcmp(end - 2, "\xe2\x80") == 0;
    lines->plain = false;
    lines->length = ends_line ? lines->length - 2 : lines->length + 1;
    *end = (char)byte;
    lines->text[lines->length] = '\0';
    return ends_line;
}

ktour_status ktour_next_line(Lines *lines, Error *error)
{
    lines->offset = lines->is_cut ? lines->offset + lines->length : 0;
    lines->number += !lines->is_cut;
    lines->length = 0;
    lines->plain = true;
    if (lines->idle++ > MAX_IDLE_LINES)
        return BAD_LINE(error, lines->number, "%d lines in a row hold no %s", MAX_IDLE_LINES,
                        lines->subject);
    for (lines->is_cut = false;;) {
        if (lines->at == lines->end)
            TRY(refill(lines, error));
        TRY(take_plain(lines, error));
        lines->ended = lines->end == 0 && lines->length == 0;
        if (lines->end == 0 || lines->is_cut)
            return KTOUR_OK;
        if (lines->at == lines->end)
            continue;
        const uint8_t byte = (uint8_t)lines->chunk[lines->at++];
        const bool is_text = byte >= ' ' || byte == ESCAPE;
        const bool completes_pair = byte == '\n' && lines->after_return && lines->length == 0;
        lines->after_return = byte == '\r';
        if (!is_text && (byte < '\n' || byte > '\r') && byte != DOS_END)
            return BAD_PLACE(
                error, lines->number, lines->offset + lines->length + 1,
                "this is binary data (byte 0x%02x), not text%s", byte,
                byte ? "" : "; if it is UTF-16 without a byte-order mark, save it as UTF-8");
        if (is_text ? take_other(lines, byte) : !completes_pair)
            return KTOUR_OK;
    }
}

ktour_status ktour_check_signs(const Lines *lines, Error *error)
{
    for (Glyph glyph = {.end = lines->text}; !lines->plain && ktour_next_glyph(&glyph);) {
        const char around[] = {(char)(glyph.text > lines->text ? glyph.text[-1] : ' '), *glyph.end,
                               '\0'};
        if (glyph.code == NOT_UTF8 &&
            (strpbrk(around, DIGITS) || !(is_letter(around[0]) || is_letter(around[1]))))
            return BAD_LINE(
                error, lines->number,
                "the byte 0x%02x is not printable UTF-8, and could stand for many signs; save "
                "the file as UTF-8",
                (uint8_t)*glyph.text);
    }
    return KTOUR_OK;
}

void ktour_lines_free(Lines *lines)
{
    if (lines->encoding && *lines->encoding)
        iconv_close(lines->converter);
    free(lines->text);
}
