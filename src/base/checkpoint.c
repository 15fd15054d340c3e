#include "base/checkpoint.h"

#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <math.h>
#include <string.h>
#include <unistd.h>
#include <zlib.h>

#include "base/clock.h"

/* A kill costs a quarter of the run so far, within these bounds; and saving a quarter at most. */
static const double SHORTEST_INTERVAL = 0.5, LONGEST_INTERVAL = 180, SHARE_AT_RISK = 0.25;
static const double SHARE_FOR_SAVING = 0.33;

/* The file is this, the processor time so far, the engine's part, and a CRC-32 of all that. */
typedef struct {
    char maker[40];
    uint64_t ledger_id, unit;
} Label;

typedef struct {
    char text[PATH_MAX + 64];
} Path;

static Path path_of(const char *ledger, uint64_t unit, const char *suffix)
{
    Path path;
    snprintf(path.text, sizeof path.text, "%s.%" PRIu64 ".checkpoint%s", ledger, unit, suffix);
    return path;
}

static Path own_path(const Checkpoint *checkpoint, const char *suffix)
{
    return path_of(checkpoint->ledger, checkpoint->unit, suffix);
}

/* A layer has hundreds of megabytes, for which the usual buffer means too many system calls. */
static void open_file(Checkpoint *checkpoint, const char *suffix, const char *mode)
{
    checkpoint->saved_at = clock_seconds();
    checkpoint->file = fopen(own_path(checkpoint, suffix).text, mode);
    if (checkpoint->file)
        setvbuf(checkpoint->file, checkpoint->buffer, _IOFBF, sizeof checkpoint->buffer);
}

/* Reading costs about what writing will, so a run that resumes does some work before it saves. */
static void close_file(Checkpoint *checkpoint)
{
    if (checkpoint->file)
        fclose(checkpoint->file);
    checkpoint->file = NULL;
    checkpoint->cost = clock_seconds() - checkpoint->saved_at;
    checkpoint->saved_at += checkpoint->cost;
}

static Label label_of(const Checkpoint *checkpoint)
{
    return (Label){"ktour checkpoint " PACKAGE_VERSION, checkpoint->ledger_id, checkpoint->unit};
}

void ktour_checkpoint_attend(Checkpoint *checkpoint, uint64_t unit)
{
    const bool is_first = checkpoint->run_began == 0;
    if (is_first)
        checkpoint->run_began = clock_seconds();
    if (is_first || unit != checkpoint->unit)
        checkpoint->saved_at = clock_seconds();
    checkpoint->unit = unit;
    checkpoint->seconds_before = -process_seconds();
}

double ktour_checkpoint_seconds(const Checkpoint *checkpoint)
{
    return checkpoint->seconds_before + process_seconds();
}

bool ktour_checkpoint_is_due(const Checkpoint *checkpoint)
{
    if (!checkpoint)
        return false;
    const double now = clock_seconds();
    const double at_risk = fmin(SHARE_AT_RISK * (now - checkpoint->run_began), LONGEST_INTERVAL);
    return now - checkpoint->saved_at >
           fmax(fmax(at_risk, SHORTEST_INTERVAL), checkpoint->cost / SHARE_FOR_SAVING);
}

void ktour_checkpoint_put(Checkpoint *checkpoint, const void *bytes, size_t size)
{
    if (checkpoint->has_failed || size == 0)
        return;
    checkpoint->checksum = (uint32_t)crc32_z(checkpoint->checksum, bytes, size);
    checkpoint->has_failed = fwrite(bytes, size, 1, checkpoint->file) != 1;
}

void ktour_checkpoint_put_number(Checkpoint *checkpoint, const mpz_t number)
{
    const size_t limbs = mpz_size(number);
    ktour_checkpoint_put(checkpoint, &limbs, sizeof limbs);
    ktour_checkpoint_put(checkpoint, mpz_limbs_read(number), limbs * sizeof(mp_limb_t));
}

void ktour_checkpoint_begin(Checkpoint *checkpoint)
{
    const Label label = label_of(checkpoint);
    const double seconds = ktour_checkpoint_seconds(checkpoint);
    open_file(checkpoint, ".draft", "we");
    checkpoint->has_failed = !checkpoint->file;
    checkpoint->checksum = 0;
    ktour_checkpoint_put(checkpoint, &label, sizeof label);
    ktour_checkpoint_put(checkpoint, &seconds, sizeof seconds);
}

void ktour_checkpoint_commit(Checkpoint *checkpoint)
{
    const Path draft = own_path(checkpoint, ".draft"), path = own_path(checkpoint, "");
    for (uint32_t seal = checkpoint->checksum, i = 0; i < sizeof seal; i++, seal >>= CHAR_BIT)
        ktour_checkpoint_put(checkpoint, &(uint8_t){(uint8_t)seal}, 1);
    const bool is_saved = !checkpoint->has_failed && fflush(checkpoint->file) == 0 &&
                          fsync(fileno(checkpoint->file)) == 0 &&
                          rename(draft.text, path.text) == 0;
    ktour_error warning;
    ktour_explain(&warning,
                  "warning: cannot write %.300s (%s); the count goes on, but a stop will lose the "
                  "work since the last checkpoint",
                  path.text, strerror(errno));
    close_file(checkpoint);
    if (!is_saved)
        (void)unlink(draft.text);
    if (!is_saved && !checkpoint->has_warned)
        checkpoint->warn(&warning, checkpoint->context);
    checkpoint->has_warned = !is_saved;
}

/* The CRC-32 of any text followed by its own CRC-32, low byte first, is one constant. */
static bool is_sound(FILE *file)
{
    unsigned char bytes[BUFSIZ];
    uLong checksum = 0;
    for (size_t size; (size = fread(bytes, 1, sizeof bytes, file)) > 0;)
        checksum = crc32_z(checksum, bytes, size);
    return !ferror(file) && checksum == 0x2144df1c && fseek(file, 0, SEEK_SET) == 0;
}

static void pass_over(Checkpoint *checkpoint, const char *reason)
{
    ktour_error warning;
    ktour_explain(&warning, "ignoring %.300s, which %s; its unit is counted from the start",
                  own_path(checkpoint, "").text, reason);
    checkpoint->warn(&warning, checkpoint->context);
    close_file(checkpoint);
}

bool ktour_checkpoint_open(Checkpoint *checkpoint)
{
    if (!checkpoint || !ktour_checkpoint_exists(checkpoint->ledger, checkpoint->unit))
        return false;
    open_file(checkpoint, "", "re");
    const Label wanted = label_of(checkpoint);
    Label label;
    double seconds = 0;
    if (!checkpoint->file)
        pass_over(checkpoint, "cannot be read");
    else if (!is_sound(checkpoint->file) ||
             !ktour_checkpoint_get(checkpoint, &label, sizeof label) ||
             !ktour_checkpoint_get(checkpoint, &seconds, sizeof seconds))
        pass_over(checkpoint, "is damaged");
    else if (memcmp(&label, &wanted, sizeof label) != 0)
        pass_over(checkpoint, "is of another count or version");
    else
        checkpoint->seconds_before += seconds;
    return checkpoint->file != NULL;
}

bool ktour_checkpoint_get(Checkpoint *checkpoint, void *bytes, size_t size)
{
    return size == 0 || fread(bytes, size, 1, checkpoint->file) == 1;
}

bool ktour_checkpoint_get_number(Checkpoint *checkpoint, mpz_t number)
{
    size_t limbs;
    if (!ktour_checkpoint_get(checkpoint, &limbs, sizeof limbs) ||
        limbs > INT32_MAX / GMP_LIMB_BITS)
        return false;
    const bool is_read = ktour_checkpoint_get(
        checkpoint, mpz_limbs_write(number, (mp_size_t)limbs + 1), limbs * sizeof(mp_limb_t));
    mpz_limbs_finish(number, is_read ? (mp_size_t)limbs : 0);
    return is_read;
}

void ktour_checkpoint_close(Checkpoint *checkpoint, bool was_of_use)
{
    if (was_of_use)
        close_file(checkpoint);
    else
        pass_over(checkpoint, "does not fit this run");
}

bool ktour_checkpoint_exists(const char *ledger, uint64_t unit)
{
    return access(path_of(ledger, unit, "").text, F_OK) == 0;
}

void ktour_checkpoint_remove(const char *ledger, uint64_t unit)
{
    (void)unlink(path_of(ledger, unit, "").text);
    (void)unlink(path_of(ledger, unit, ".draft").text);
}
