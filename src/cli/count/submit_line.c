/* The command that submits a count as it was estimated. */
#include "cli/count/count.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

#include "base/clock.h"
#include "base/memory.h"

/* Estimates of memory may be low, and MPI needs some too. */
static const double MEMORY_MARGIN = 2, SPARE_BYTES = 200 << 20;
/* Beside the count: starting, planning and stopping. Longer counts go on by requeueing. */
static const double SPARE_SECONDS = 3 * MINUTE, LONGEST_JOB = 12 * HOUR;

static const char *const PLAIN =
    "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789+,-./:_";

/* As one word of a shell. What a terminal cannot show is spelled out, in $'...'. */
static void write_word(FILE *out, const char *word, size_t size)
{
    if (size > 0 && strspn(word, PLAIN) == size) {
        fwrite(word, 1, size, out);
        return;
    }
    fputc('\'', out);
    for (const char *at = word; at < word + size;) {
        const size_t length = ktour_printable_length(at, &(uint32_t){0});
        if (length == 0)
            fprintf(out, "'$'\\%03o''", (uint8_t)*at);
        else if (*at == '\'')
            fputs("'\\''", out);
        else
            fwrite(at, 1, length, out);
        at += length ? length : 1;
    }
    fputc('\'', out);
}

static void write_count(FILE *out, Operands operands, const OptionGroup *groups,
                        const void *arguments)
{
    for (uint32_t i = 0; i < operands.count; i++) {
        fputc(' ', out);
        write_word(out, operands.words[i], strlen(operands.words[i]));
    }
    for (const OptionGroup *group = groups; group->options; group++)
        for (const Option *option = group->options; option->name; option++) {
            const Argument *argument =
                (const void *)((const char *)arguments + group->offset + option->offset);
            if (argument->given && option->type == OPTION_FLAG)
                fprintf(out, " --%s", option->name);
            for (const char *at = argument->text; at && option->type != OPTION_FLAG;) {
                const size_t length = strcspn(at, option->type == OPTION_LIST ? "\n" : "");
                fprintf(out, " --%s=", option->name);
                write_word(out, at, length);
                at = at[length] ? at + length + 1 : NULL;
            }
        }
}

/* MPI ranks share the very plan that was estimated. Shards have a like one, and need no MPI. */
static Text shape_of(const Estimate *estimate, double bytes)
{
    const uint32_t processes = estimate->schedule.processes, threads = estimate->schedule.threads;
#ifdef HAVE_MPI
    const bool has_ranks = processes > 1;
#else
    const bool has_ranks = false;
#endif
    Text kind = {"node"};
    if (processes > 1)
        kind = ktour_text("%s%" PRIu32, has_ranks ? "mpi --ntasks=" : "array --shards ", processes);
    const double mebibytes = ceil(bytes / MEBIBYTE / (has_ranks ? threads : 1));
    const bool is_whole = fmod(mebibytes, 1024) == 0;
    const double minutes =
        ceil(fmin(estimate->wall_seconds.high + SPARE_SECONDS, LONGEST_JOB) / MINUTE);
    return ktour_text("%s --cpus-per-task=%" PRIu32 " --%s=%.0f%c --time=%.0f:%02.0f:00", kind.text,
                      threads, has_ranks ? "mem-per-cpu" : "mem",
                      is_whole ? mebibytes / 1024 : mebibytes, is_whole ? 'G' : 'M',
                      floor(minutes / 60), fmod(minutes, 60));
}

char *submit_line(const Estimate *estimate, uint64_t planned_memory, Operands operands,
                  const OptionGroup *groups, const void *arguments)
{
    char *count = NULL, *line;
    size_t length;
    FILE *out = open_memstream(&count, &length);
    if (!out)
        return NULL;
    write_count(out, operands, groups, arguments);
    const bool has_failed = ferror(out);
    const double ample = ceil((MEMORY_MARGIN * estimate->bytes + SPARE_BYTES) / (256 * MEBIBYTE));
    const Text shape = shape_of(estimate, fmin(ample * 256 * MEBIBYTE, (double)planned_memory));
    /* Each count gets a directory of its own. */
    if (fclose(out) != 0 || has_failed ||
        asprintf(&line, "submit %s --dir run-%04lx --%s", shape.text,
                 crc32_z(0, (const Bytef *)count, length) % 0x10000, count) < 0)
        line = NULL;
    free(count);
    return line;
}
