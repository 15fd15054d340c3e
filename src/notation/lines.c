#include "notation/lines.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "notation/characters.h"

enum {
    ESCAPE = 0x1b,
    DOS_END = 0x1a,
    REPLACEMENT = 0xfffd
};

void *ktour_reserve(void *block, size_t *capacity, size_t count, size_t size)
{
    if (block && count <= *capacity)
        return block;
    const size_t wanted = count + count / 2 + 64;
    void *grown = wanted > SIZE_MAX / size ? NULL : realloc(block, wanted * size);
    if (grown)
        *capacity = wanted;
    return grown;
}

static uint32_t unit_at(const uint8_t *bytes, uint32_t unit, bool big_endian)
{
    uint32_t code = 0;
    for (uint32_t i = 0; i < unit; i++)
        code = code << 8 | bytes[big_endian ? i : unit - 1 - i];
    return code;
}

/* Wide text starts with a byte-order mark, or else with ASCII. */
static void detect_encoding(Lines *lines, const uint8_t *bytes, size_t count)
{
    for (lines->unit = 4; lines->unit > 1; lines->unit /= 2) {
        for (int order = 0; order < 2 && count >= lines->unit; order++) {
            const uint32_t first = unit_at(bytes, lines->unit, order);
            lines->big_endian = order;
            if (first == 0xfeff || (first >= '\t' && first < 0x7f))
                return;
        }
    }
}

static void put_character(Lines *lines, uint32_t code)
{
    if (code > 0x10ffff)
        code = 0; /* to be refused as binary */
    const uint32_t tail = (uint32_t)(code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    static const uint8_t leads[] = {0, 0xc0, 0xe0, 0xf0};
    lines->chunk[lines->end++] = (uint8_t)(leads[tail] | code >> 6 * tail);
    for (uint32_t i = tail; i-- > 0;)
        lines->chunk[lines->end++] = (uint8_t)(0x80 | (code >> 6 * i & 0x3f));
}

static void put_units(Lines *lines, const uint8_t *bytes, size_t count)
{
    for (size_t i = 0; i + lines->unit <= count; i += lines->unit) {
        const uint32_t code = unit_at(bytes + i, lines->unit, lines->big_endian);
        const uint32_t high = lines->surrogate;
        lines->surrogate = code >> 10 == 0xd800 >> 10 ? code : 0;
        if (code >> 10 == 0xdc00 >> 10)
            put_character(lines,
                          high ? 0x10000 + ((high & 0x3ff) << 10) + (code & 0x3ff) : REPLACEMENT);
        else if (!lines->surrogate)
            put_character(lines, code);
    }
}

/* Leaves the chunk empty only at the end of the stream. */
static ktour_status refill(Lines *lines, ktour_error *error)
{
    uint8_t bytes[CHUNK_BYTES];
    for (lines->at = lines->end = 0; lines->end == 0 && !feof(lines->stream);) {
        const size_t count = fread(bytes, 1, sizeof bytes, lines->stream);
        if (ferror(lines->stream))
            return FAIL(error, KTOUR_FAILURE, "cannot be read: %s", strerror(errno));
        if (!lines->unit)
            detect_encoding(lines, bytes, count);
        if (lines->unit > 1) {
            put_units(lines, bytes, count);
        } else {
            memcpy(lines->chunk, bytes, count);
            lines->end = count;
        }
    }
    return KTOUR_OK;
}

static ktour_status append(Lines *lines, const uint8_t *bytes, size_t count, ktour_error *error)
{
    if (lines->length + count > MAX_LINE_BYTES)
        return BAD_LINE(error, lines->number, "too long: the limit is %d bytes", MAX_LINE_BYTES);
    char *text = ktour_reserve(lines->text, &lines->capacity, lines->length + count + 1, 1);
    if (!text)
        return OUT_OF_MEMORY(error);
    memcpy(text + lines->length, bytes, count);
    lines->text = text;
    lines->length += count;
    text[lines->length] = '\0';
    return KTOUR_OK;
}

static bool is_text(uint8_t byte)
{
    return byte >= ' ' || byte == '\t' || byte == ESCAPE;
}

static bool may_end_separator(uint8_t byte)
{
    return byte == 0xa8 || byte == 0xa9;
}

/* Unicode's own ends of line and paragraph, U+2028 and U+2029, come with text from editors. */
static bool drop_separator(Lines *lines)
{
    char *const end = lines->text + lines->length;
    if (lines->length < 3 || !may_end_separator((uint8_t)end[-1]) ||
        memcmp(end - 3, "\xe2\x80", 2) != 0)
        return false;
    lines->length -= 3;
    end[-3] = '\0';
    lines->after_return = false;
    return true;
}

/* Takes the chunk's bytes while they are text, but no further than a separator could end. */
static ktour_status take_text(Lines *lines, ktour_error *error)
{
    const uint8_t *const start = lines->chunk + lines->at, *const end = lines->chunk + lines->end;
    const uint8_t *at = start;
    for (; at < end; at++) {
        if ((*at >= ' ' && *at < 0x7f) || *at == '\t')
            continue;
        if (!is_text(*at))
            break;
        lines->plain = false;
        if (may_end_separator(*at)) {
            at++;
            break;
        }
    }
    lines->at += (size_t)(at - start);
    return append(lines, start, (size_t)(at - start), error);
}

static ktour_status refuse_binary(const Lines *lines, uint8_t byte, ktour_error *error)
{
    size_t column = 1;
    for (const char *at = lines->text; *at; column++)
        ktour_next_character(&at);
    return BAD_PLACE(error, lines->number, column, "this is binary data (byte 0x%02x), not text",
                     byte);
}

ktour_status ktour_next_line(Lines *lines, ktour_error *error)
{
    lines->length = 0;
    lines->plain = true;
    lines->number++;
    for (;;) {
        if (lines->at == lines->end)
            TRY(refill(lines, error));
        TRY(take_text(lines, error));
        if (lines->end == 0) {
            lines->ended = lines->length == 0;
            return KTOUR_OK;
        }
        if (drop_separator(lines))
            return KTOUR_OK;
        if (lines->at == lines->end || is_text(lines->chunk[lines->at]))
            continue;
        const uint8_t byte = lines->chunk[lines->at++];
        if ((byte < '\n' || byte > '\r') && byte != DOS_END)
            return refuse_binary(lines, byte, error);
        const bool completes_pair = byte == '\n' && lines->after_return && lines->length == 0;
        lines->after_return = byte == '\r';
        if (!completes_pair)
            return KTOUR_OK;
    }
}

void ktour_lines_free(Lines *lines)
{
    free(lines->text);
    lines->text = NULL;
}
