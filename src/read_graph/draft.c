#include "read_graph/draft.h"

#include "base/memory.h"
#include "base/random.h"
#include "text/characters.h"
#include "text/words.h"

enum {
    /* Measured: Jansson's entry for a name; and a vertex and an end, in the draft and the graph. */
    BYTES_PER_NAME = 160,
    BYTES_PER_VERTEX = 16,
    BYTES_PER_END = 12
};

bool ktour_next_graph_line(GraphDraft *draft)
{
    const char *const end = draft->text->bytes + draft->text->size;
    const char *line = draft->line ? draft->line + strlen(draft->line) + 1 : draft->text->bytes;
    uint64_t number = draft->line_number + 1;
    for (; line < end && !*line; line++)
        number++;
    if (line == end)
        return false;
    draft->line = line;
    draft->line_number = number;
    return true;
}

void ktour_rewind_draft(GraphDraft *draft)
{
    draft->line = NULL;
    draft->line_number = 0;
    ktour_next_graph_line(draft);
}

uint64_t ktour_numeral(const char *name)
{
    uint64_t number;
    return ktour_scan_number(&name, &number) && !*name ? number : UINT64_MAX;
}

bool ktour_is_decimal(const char *word, double *value)
{
    char *end;
    *value = strtod(word, &end);
    return end > word && !word[strspn(word, DIGITS "+-.eE")] && !*end;
}

/* A graph that is past a limit in one format must not be read in another for that reason. */
static ktour_status check_limits(GraphDraft *draft, Error *error)
{
    const uint64_t bytes = draft->text->size + draft->name_bytes + BYTES_PER_VERTEX * draft->size +
                           BYTES_PER_END * draft->end_count;
    ktour_status status = ktour_check_graph_size(draft->size, draft->end_count / 2, error);
    if (status == KTOUR_OK)
        status = ktour_check_room(bytes, draft->room, "the graph", error);
    draft->fit = status == KTOUR_OK ? draft->fit : FIT_SURE;
    return status;
}

ktour_status ktour_name_vertex(GraphDraft *draft, const char *name, uint32_t *vertex, Error *error)
{
    const json_t *known = json_object_get(draft->numbers, name);
    *vertex = (uint32_t)(known ? (uint64_t)json_integer_value(known) : draft->size);
    if (known)
        return KTOUR_OK;
    TRY(ktour_check_vertex_name(name, error));
    if (!draft->numbers)
        draft->numbers = json_object();
    if (json_object_set_new(draft->numbers, name, json_integer(*vertex)) != 0)
        return OUT_OF_MEMORY(error);
    const uint64_t number = ktour_numeral(name);
    draft->numerals += number < UINT64_MAX;
    draft->highest = number < UINT64_MAX && number > draft->highest ? number : draft->highest;
    draft->name_bytes += BYTES_PER_NAME + 2 * strlen(name);
    draft->size++;
    return check_limits(draft, error);
}

ktour_status ktour_add_edge(GraphDraft *draft, uint64_t one, uint64_t other, Error *error)
{
    const uint64_t lot =
        random_next(&(Random){one < other ? one << 32 | other : other << 32 | one});
    draft->skew += one < other ? lot : one > other ? -lot : 0;
    RESERVE(draft->ends, draft->capacity, draft->end_count + 2, error);
    draft->ends[draft->end_count++] = (uint32_t)one;
    draft->ends[draft->end_count++] = (uint32_t)other;
    return check_limits(draft, error);
}

static int by_name(const void *a, const void *b)
{
    return ktour_compare_names(*(const char *const *)a, *(const char *const *)b);
}

/* A table's column of whole numbers turns into 1.0, 2.0 as soon as one of them is missing. */
static ktour_status refuse_twin(const GraphDraft *draft, const char *name, Error *error)
{
    const size_t digits = strspn(name, DIGITS);
    if (draft->is_stated || digits == 0 || strcmp(name + digits, ".0") != 0)
        return KTOUR_OK;
    const Text whole = ktour_text("%.*s", (int)digits, name);
    if (!json_object_get(draft->numbers, whole.text))
        return KTOUR_OK;
    return MISFIT(error,
                  "'%s' and '%s' could be one vertex or two; write them alike, or give "
                  "--graph-format if they are two",
                  whole.text, name);
}

static ktour_status sort_names(GraphDraft *draft, const char **names, uint32_t *renumbered,
                               Error *error)
{
    const char *name;
    json_t *number;
    json_object_foreach(draft->numbers, name, number) names[json_integer_value(number)] = name;
    qsort(names, draft->size, sizeof *names, by_name);
    for (uint32_t vertex = 0; vertex < draft->size; vertex++) {
        TRY(refuse_twin(draft, names[vertex], error));
        renumbered[json_integer_value(json_object_get(draft->numbers, names[vertex]))] = vertex;
    }
    for (size_t i = 0; i < draft->end_count; i++)
        draft->ends[i] = renumbered[draft->ends[i]];
    return KTOUR_OK;
}

ktour_status ktour_finish_draft(GraphDraft *draft, Error *error)
{
    TRY(check_limits(draft, error));
    const char **names = draft->numbers ? calloc(draft->size, sizeof *names) : NULL;
    uint32_t *renumbered = names ? calloc(draft->size, sizeof *renumbered) : NULL;
    ktour_status status = !draft->numbers ? KTOUR_OK
                          : renumbered    ? sort_names(draft, names, renumbered, error)
                                          : OUT_OF_MEMORY(error);
    const GraphSpec spec = {(uint32_t)draft->size, draft->end_count / 2, draft->ends, names,
                            draft->first_number};
    if (status == KTOUR_OK)
        status = ktour_named_graph_new(&spec, &draft->graph, error);
    free(names);
    free(renumbered);
    draft->line_number = status == KTOUR_OK ? draft->line_number : 0;
    draft->fit = status == KTOUR_OK || draft->fit == FIT_DOUBTFUL ? draft->fit : FIT_SURE;
    return status;
}

void ktour_graph_draft_free(GraphDraft *draft)
{
    ktour_named_graph_release(draft->graph);
    json_decref(draft->numbers);
    free(draft->ends);
    free(draft->fixed);
}
