#include "base/checkpoint.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <math.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include "base/clock.h"

/* The time between saves is this share of the run so far, which a kill would lose, within bounds.
 */
static const double SHARE_AT_RISK = 0.25, SHORTEST_INTERVAL = 0.5, LONGEST_INTERVAL = 180;
/* It is also at least so many times the last save, so that saving takes at most a quarter of the
 * run. */
static const double WAIT_FOR_A_SAVE = 3;

/* The file is this, the processor time so far, the engine's part, and a CRC-32 of all that. */
typedef struct {
    char layout[32];
    uint64_t memory, ledger_id, unit;
} Label;

/* Names the release that last changed what an engine saves, or what that means. A release that
 * changes neither goes on from earlier ones' checkpoints; tests/data/checkpoints holds some. */
#define LAYOUT "ktour checkpoint 1.3.0"

typedef struct {
    char text[PATH_MAX + 64];
} Path;

static Path path_of(const char *ledger, uint64_t unit, const char *suffix)
{
    Path path;
    snprintf(path.text, sizeof path.text, "%s.%" PRIu64 ".checkpoint%s", ledger, unit, suffix);
    return path;
}

static Path own_path(const Checkpoint *checkpoint)
{
    return path_of(checkpoint->ledger, checkpoint->unit, "");
}

/* A layer has hundreds of megabytes, for which the usual buffer means too many system calls. */
static void give_buffer(Checkpoint *checkpoint, FILE *file)
{
    checkpoint->saved_at = clock_seconds();
    if (file)
        setvbuf(file, checkpoint->buffer, _IOFBF, sizeof checkpoint->buffer);
}

/* Reading costs about what writing will, so a run that resumes does some work before it saves. */
static void close_file(Checkpoint *checkpoint)
{
    if (checkpoint->file)
        fclose(checkpoint->file);
    checkpoint->file = NULL;
    ktour_draft_close(&checkpoint->draft);
    checkpoint->cost = clock_seconds() - checkpoint->saved_at;
    checkpoint->saved_at += checkpoint->cost;
}

/* The last bytes of the unit's file, which are its checksum; 0 if there are none. */
static uint32_t seal_on_disk(const Checkpoint *checkpoint)
{
    uint32_t seal = 0;
    const int file = open(own_path(checkpoint).text, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return 0;
    if (lseek(file, -(off_t)sizeof seal, SEEK_END) < 0 || read(file, &seal, sizeof seal) < 0)
        seal = 0;
    close(file);
    return seal;
}

ktour_status ktour_checkpoint_attend(Checkpoint *checkpoint, uint64_t unit, Error *error)
{
    const bool is_first = checkpoint->run_began == 0;
    if (is_first)
        checkpoint->run_began = clock_seconds();
    if (is_first || unit != checkpoint->unit)
        checkpoint->saved_at = clock_seconds();
    checkpoint->unit = unit;
    checkpoint->seconds_before = -process_seconds();
    if (!checkpoint->ledger || !ktour_checkpoint_exists(checkpoint->ledger, unit) ||
        access(own_path(checkpoint).text, R_OK) == 0)
        return KTOUR_OK;
    return FAIL(
        error, KTOUR_FAILURE,
        "cannot read %.300s (%s); make it readable, or remove it to count its unit from the "
        "start",
        own_path(checkpoint).text, strerror(errno));
}

double ktour_checkpoint_seconds(const Checkpoint *checkpoint)
{
    return checkpoint->seconds_before + process_seconds();
}

double ktour_seconds_at_risk(double run_seconds)
{
    return fmax(fmin(SHARE_AT_RISK * run_seconds, LONGEST_INTERVAL), SHORTEST_INTERVAL);
}

bool ktour_checkpoint_is_due(const Checkpoint *checkpoint)
{
    if (!checkpoint)
        return false;
    const double now = clock_seconds();

    return now - checkpoint->saved_at > fmax(ktour_seconds_at_risk(now - checkpoint->run_began),
                                             WAIT_FOR_A_SAVE * checkpoint->cost);
}

void ktour_checkpoint_put(Checkpoint *checkpoint, const void *bytes, size_t size)
{
    if (checkpoint->has_failed || size == 0)
        return;
    checkpoint->checksum = (uint32_t)crc32_z(checkpoint->checksum, bytes, size);
    checkpoint->has_failed = fwrite(bytes, size, 1, checkpoint->draft.file) != 1;
}

void ktour_checkpoint_put_number(Checkpoint *checkpoint, const mpz_t number)
{
    const size_t limbs = mpz_size(number);
    ktour_checkpoint_put(checkpoint, &limbs, sizeof limbs);
    ktour_checkpoint_put(checkpoint, mpz_limbs_read(number), limbs * sizeof(mp_limb_t));
}

void ktour_checkpoint_begin(Checkpoint *checkpoint)
{
    const Label label = {LAYOUT, checkpoint->memory, checkpoint->ledger_id, checkpoint->unit};
    const double seconds = ktour_checkpoint_seconds(checkpoint);
    checkpoint->has_failed = !ktour_draft_open(&checkpoint->draft, own_path(checkpoint).text, true);
    give_buffer(checkpoint, checkpoint->draft.file);
    checkpoint->checksum = 0;
    ktour_checkpoint_put(checkpoint, &label, sizeof label);
    ktour_checkpoint_put(checkpoint, &seconds, sizeof seconds);
}

/* Where locks hold on one node only, a second count may be on the same unit. The one that saves
 * first keeps the file, so that one which lags never replaces it with less. */
static bool has_rival(const Checkpoint *checkpoint)
{
    struct stat own, named;
    const uint32_t seal = seal_on_disk(checkpoint);
    return (seal != 0 && seal != checkpoint->seal) ||
           (fstat(fileno(checkpoint->draft.file), &own) == 0 &&
            stat(checkpoint->draft.path, &named) == 0 && own.st_ino != named.st_ino);
}

void ktour_checkpoint_commit(Checkpoint *checkpoint)
{
    for (uint32_t seal = checkpoint->checksum, i = 0; i < sizeof seal; i++, seal >>= CHAR_BIT)
        ktour_checkpoint_put(checkpoint, &(uint8_t){(uint8_t)seal}, 1);
    const bool is_written = !checkpoint->has_failed && ktour_draft_sync(&checkpoint->draft);
    const bool is_taken = is_written && has_rival(checkpoint);
    const bool is_saved = is_written && !is_taken && ktour_draft_commit(&checkpoint->draft, true);
    const char *const cause = is_taken ? "another count is writing it" : strerror(errno);
    close_file(checkpoint);
    if (is_saved)
        checkpoint->seal = seal_on_disk(checkpoint);
    else if (!checkpoint->has_warned)
        checkpoint->warn(
            ktour_text(
                "warning: cannot write %.300s (%s); the count goes on, but a stop will lose the "
                "work since the last checkpoint",
                own_path(checkpoint).text, cause)
                .text,
            checkpoint->context);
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
    const Text warning = ktour_text("ignoring %.300s, which %s; its unit is counted from the start",
                                    own_path(checkpoint).text, reason);
    checkpoint->warn(warning.text, checkpoint->context);
    close_file(checkpoint);
}

bool ktour_checkpoint_open(Checkpoint *checkpoint)
{
    if (!checkpoint)
        return false;
    checkpoint->seal = seal_on_disk(checkpoint);
    if (!ktour_checkpoint_exists(checkpoint->ledger, checkpoint->unit))
        return false;
    checkpoint->file = fopen(own_path(checkpoint).text, "re");
    give_buffer(checkpoint, checkpoint->file);
    Label label = {0};
    double seconds = 0;
    if (!checkpoint->file || !is_sound(checkpoint->file) ||
        !ktour_checkpoint_get(checkpoint, &label, sizeof label) ||
        !ktour_checkpoint_get(checkpoint, &seconds, sizeof seconds))
        pass_over(checkpoint, "is damaged");
    else if (memcmp(label.layout, LAYOUT, sizeof LAYOUT) != 0 ||
             label.ledger_id != checkpoint->ledger_id || label.unit != checkpoint->unit)
        pass_over(checkpoint, "is of another count or version");
    else
        checkpoint->seconds_before += seconds;
    checkpoint->memory = label.memory;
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

ktour_status ktour_checkpoint_refuse(const Checkpoint *checkpoint, double lacking_bytes,
                                     Error *error)
{
    return REFUSE(
        error, CAUSE_OTHER,
        "the work in %.300s needs about %s more memory than this run has, so it is left as "
        "it is; give more --memory, or remove it to count its unit from the start",
        own_path(checkpoint).text, ktour_bytes_text(lacking_bytes).text);
}

bool ktour_checkpoint_exists(const char *ledger, uint64_t unit)
{
    return lstat(path_of(ledger, unit, "").text, &(struct stat){0}) == 0;
}

void ktour_checkpoint_remove(const char *ledger, uint64_t unit)
{
    (void)unlink(path_of(ledger, unit, "").text);
    (void)unlink(path_of(ledger, unit, ".draft").text);
}
