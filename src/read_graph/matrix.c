/* Adjacency matrices: written out, or packed as in nauty's graph6 and sparse6, which formats.txt of
 * that package defines. The vertices are numbered from 0. */
#include "read_graph/draft.h"

#define BETWEEN_ENTRIES " \t,;[]{}\""

enum {
    NO_BITS = 63, /* a character stands for its code less this, in six bits */
    ALL_BITS = 126
};

typedef struct {
    const char *text;
    uint64_t at, length; /* in bits */
} BitReader;

static uint64_t read_bits(BitReader *bits, uint32_t count)
{
    uint64_t value = 0;
    for (; count > 0 && bits->at < bits->length; count--, bits->at++)
        value =
            value << 1 | ((uint64_t)(bits->text[bits->at / 6] - NO_BITS) >> (5 - bits->at % 6) & 1);
    return value;
}

/* False unless the line is one word of the code. */
static bool begin_bits(const char *line, BitReader *bits, bool *is_sparse)
{
    line += strspn(line, " \t");
    line += !strncmp(line, ">>graph6<<", 10) ? 10 : !strncmp(line, ">>sparse6<<", 11) ? 11 : 0;
    *is_sparse = *line == ':';
    *bits = (BitReader){.text = line += *is_sparse};
    for (; *line >= NO_BITS && *line <= ALL_BITS; line++)
        bits->length += 6;
    return bits->length > 0 && !ktour_has_next_name(&line);
}

/* In one character, or in three after a ~, or in six after two. */
static uint64_t read_size(BitReader *bits)
{
    const uint32_t marks = bits->text[0] != ALL_BITS ? 0 : bits->text[1] != ALL_BITS ? 1 : 2;
    read_bits(bits, 6 * marks);
    return read_bits(bits, marks ? 18 * marks : 6);
}

/* Each item says whether to go on to the next vertex, and names a neighbour or a later vertex. */
static ktour_status read_sparse(GraphDraft *draft, BitReader *bits, Error *error)
{
    uint32_t width = 0;
    while (UINT64_C(1) << width < draft->size)
        width++;
    for (uint64_t vertex = 0; bits->at + 1 + width <= bits->length;) {
        vertex += read_bits(bits, 1);
        const uint64_t other = read_bits(bits, width);
        if (other <= vertex && vertex < draft->size)
            TRY(ktour_add_edge(draft, other, vertex, error));
        vertex = MAX(other, vertex);
    }
    return KTOUR_OK;
}

ktour_status ktour_read_graph6(GraphDraft *draft, Error *error)
{
    BitReader bits;
    bool is_sparse;
    if (!begin_bits(draft->line, &bits, &is_sparse))
        return MISFIT(error, "graph6 and sparse6 are one word of the characters from ? to ~");
    const uint64_t size = draft->size = read_size(&bits);
    if (size > MAX_GRAPH_VERTICES)
        return ktour_check_graph_size(size, 0, error);
    if (!is_sparse && bits.length - bits.at != (size * (size - 1) / 2 + 5) / 6 * 6)
        return MISFIT(error, "this is not the length of graph6 with %" PRIu64 " vertices", size);
    if (ktour_next_graph_line(draft)) {
        draft->fit = begin_bits(draft->line, &bits, &is_sparse) ? FIT_SURE : FIT_DOUBTFUL;
        return MISFIT(error, "graph6 has one graph a line, and ktour takes one: give it a file of "
                             "its own, or pipe it to --graph -");
    }
    draft->fit = FIT_SURE;
    TRY(is_sparse ? read_sparse(draft, &bits, error) : KTOUR_OK);
    for (uint64_t vertex = 1; !is_sparse && vertex < size; vertex++)
        for (uint64_t other = 0; other < vertex; other++)
            TRY(read_bits(&bits, 1) ? ktour_add_edge(draft, other, vertex, error) : KTOUR_OK);
    return ktour_finish_draft(draft, error);
}

typedef struct {
    uint64_t size;
    const char *labels; /* those of the heading that no row has had yet; NULL without one */
    bool is_binary, has_diagonal;
} Matrix;

static ktour_status read_label(GraphDraft *draft, Matrix *matrix, const char **text, uint64_t row,
                               Error *error)
{
    ScannedName name, heading;
    uint32_t vertex;
    if (!ktour_has_next_name(text) || !ktour_has_next_name(&matrix->labels))
        return MISFIT(error, "this matrix has more rows than its first line has labels");
    TRY(ktour_scan_name(text, false, &name, error));
    TRY(ktour_scan_name(&matrix->labels, false, &heading, error));
    TRY(ktour_name_vertex(draft, name.text, &vertex, error));
    if (strcmp(name.text, heading.text) != 0 || vertex != row)
        return MISFIT(error, "a matrix needs a row for each column, with the same labels in order");
    return KTOUR_OK;
}

static uint64_t count_entries(const char *text)
{
    uint64_t count = 0;
    for (; *(text += strspn(text, BETWEEN_ENTRIES)) && *text != '#'; count++)
        text += strcspn(text, BETWEEN_ENTRIES "#");
    return count;
}

/* An entry that is not 0 is an edge. The entries may run together, as in 0101. */
static ktour_status read_row(GraphDraft *draft, Matrix *matrix, uint64_t row, Error *error)
{
    const char *text = draft->line;
    TRY(matrix->labels ? read_label(draft, matrix, &text, row, error) : KTOUR_OK);
    text += strspn(text, BETWEEN_ENTRIES);
    const uint64_t words = count_entries(text);
    const bool is_packed = words == 1 && strspn(text, "01") == matrix->size &&
                           strchr(BETWEEN_ENTRIES "#", text[matrix->size]);
    if (!is_packed && words != matrix->size)
        return MISFIT(error, "a matrix of %" PRIu64 " rows needs as many entries in each",
                      matrix->size);
    for (uint64_t col = 0; col < matrix->size; col++) {
        const size_t length = is_packed ? 1 : strcspn(text, BETWEEN_ENTRIES "#");
        char word[64];
        double entry;
        snprintf(word, sizeof word, "%.*s", (int)(length < sizeof word ? length : sizeof word),
                 text);
        if (!ktour_is_decimal(word, &entry))
            return MISFIT(error, "'%.40s' is no entry of a matrix", word);
        if (entry < 0)
            return MISFIT(error,
                          "a negative entry could be an edge or the lack of one; write 1 or 0");
        if (entry > 0) {
            matrix->is_binary &= entry == 1;
            matrix->has_diagonal |= row == col;
            TRY(ktour_add_edge(draft, row, col, error));
        }
        text += length + strspn(text + length, BETWEEN_ENTRIES);
    }
    return KTOUR_OK;
}

/* A first line may give the number of rows, or as from pandas the labels, which the rows repeat. */
static void read_heading(GraphDraft *draft, Matrix *matrix)
{
    GraphDraft next = *draft;
    const char *text = draft->line;
    ScannedName first;
    if (!ktour_next_graph_line(&next) || !ktour_has_next_name(&text) ||
        ktour_scan_name(&text, false, &first, NULL) != KTOUR_OK)
        return;
    const uint64_t entries = count_entries(draft->line);
    if ((*draft->line == ',' && *next.line != ',') ||
        (entries > 1 && count_entries(next.line) > entries))
        matrix->labels = draft->line;
    else if (ktour_has_next_name(&text) || *first.text == '0' ||
             ktour_numeral(first.text) != matrix->size - 1)
        return;
    matrix->size--;
    *draft = next;
}

/* Only 0s and 1s, or weights that are alike both ways, tell it from a list that is square by
 * chance.
 */
ktour_status ktour_read_matrix(GraphDraft *draft, Error *error)
{
    Matrix matrix = {draft->text->lines, .is_binary = true};
    read_heading(draft, &matrix);
    draft->size = matrix.labels ? 0 : matrix.size;
    for (uint64_t row = 0; row < matrix.size; row++) {
        TRY(read_row(draft, &matrix, row, error));
        ktour_next_graph_line(draft);
    }
    if (matrix.labels && ktour_has_next_name(&matrix.labels))
        return MISFIT(error, "this matrix has fewer rows than its first line has labels");
    const bool is_plain = matrix.is_binary || matrix.labels;
    if (!draft->is_stated && !is_plain && (draft->skew || matrix.has_diagonal || matrix.size < 3))
        return MISFIT(error, "as a matrix of weights, this is not that of an undirected graph");
    draft->fit = is_plain && matrix.size > 2 ? FIT_SURE : FIT_LIKELY;
    return ktour_finish_draft(draft, error);
}
