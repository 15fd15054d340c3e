#include "cli/submit_line.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

#include "base/duration.h"
#include "base/memory.h"

/* Estimates of memory may be low, and MPI needs some too. */
static const double MEMORY_MARGIN = 2, SPARE_BYTES = 200 << 20;
/* Beside the count: starting, planning and stopping. Longer counts go on by requeueing. */
static const double SPARE_SECONDS = 3 * MINUTE, LONGEST_JOB = 12 * HOUR;

static const char *const PLAIN =
    "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789+,-./:_";

/* As one word of a POSIX shell. */
static void write_word(FILE *out, const char *word)
{
    if (*word && word[strspn(word, PLAIN)] == '\0') {
        fputs(word, out);
        return;
    }
    fputc('\'', out);
    for (const char *at = word; *at; at++)
        fprintf(out, "%.*s", *at == '\'' ? 4 : 1, *at == '\'' ? "'\\''" : at);
    fputc('\'', out);
}

static void write_count(FILE *out, Operands operands, const OptionGroup *groups,
                        const void *arguments)
{
    for (uint32_t i = 0; i < operands.count; i++) {
        fputc(' ', out);
        write_word(out, operands.words[i]);
    }
    for (const OptionGroup *group = groups; group->options; group++)
        for (const Option *option = group->options; option->name; option++) {
            const Argument *argument =
                (const void *)((const char *)arguments + group->offset + option->offset);
            if (argument->given)
                fprintf(out, " --%s", option->name);
            if (argument->given && option->type != OPTION_FLAG) {
                fputc('=', out);
                write_word(out, argument->text);
            }
        }
}

static void write_size(FILE *out, const char *option, double mebibytes)
{
    const bool is_whole = fmod(mebibytes, 1024) == 0;
    fprintf(out, " --%s=%.0f%c", option, is_whole ? mebibytes / 1024 : mebibytes,
            is_whole ? 'G' : 'M');
}

/* MPI ranks share the very plan that was estimated. Shards have a like one, and need no MPI. */
static void write_shape(FILE *out, const Estimate *estimate, double bytes)
{
    const uint32_t processes = estimate->schedule.processes, threads = estimate->schedule.threads;
#ifdef HAVE_MPI
    const bool has_ranks = processes > 1;
#else
    const bool has_ranks = false;
#endif
    if (processes == 1)
        fputs("submit node", out);
    else
        fprintf(out, has_ranks ? "submit mpi --ntasks=%" PRIu32 : "submit array --shards %" PRIu32,
                processes);
    fprintf(out, " --cpus-per-task=%" PRIu32, threads);
    write_size(out, has_ranks ? "mem-per-cpu" : "mem",
               ceil(bytes / MEBIBYTE / (has_ranks ? threads : 1)));
    const double minutes =
        ceil(fmin(estimate->wall_seconds.high + SPARE_SECONDS, LONGEST_JOB) / MINUTE);
    fprintf(out, " --time=%.0f:%02.0f:00", floor(minutes / 60), fmod(minutes, 60));
}

/* False if memory ran out. */
static bool finish(FILE *out)
{
    const bool has_failed = !out || ferror(out);
    return out && fclose(out) == 0 && !has_failed;
}

char *submit_line(const Estimate *estimate, uint64_t planned_memory, Operands operands,
                  const OptionGroup *groups, const void *arguments)
{
    char *count = NULL, *line = NULL;
    size_t count_length, length;
    FILE *out = open_memstream(&count, &count_length);
    if (out)
        write_count(out, operands, groups, arguments);
    out = finish(out) ? open_memstream(&line, &length) : NULL;
    if (out) {
        const double ample =
            ceil((MEMORY_MARGIN * estimate->bytes + SPARE_BYTES) / (256 * MEBIBYTE));
        write_shape(out, estimate, fmin(ample * 256 * MEBIBYTE, (double)planned_memory));
        /* Each count gets a directory of its own. */
        fprintf(out, " --dir run-%04lx --%s%s",
                crc32_z(0, (const Bytef *)count, count_length) % 0x10000, count,
                estimate->is_hopeless ? " --force" : "");
    }
    const bool is_written = finish(out);
    free(count);
    if (is_written)
        return line;
    free(line);
    return NULL;
}
