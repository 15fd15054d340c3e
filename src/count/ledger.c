#include "count/ledger.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/clock.h"
#include "count/ledger_reader.h"

static const double SYNC_SECONDS = 3;

static ktour_status cannot(const char *action, const Ledger *ledger, ktour_error *error)
{
    const bool is_a_bad_name = errno == ENOENT || errno == ENOTDIR || errno == EISDIR;
    return FAIL(error, is_a_bad_name ? KTOUR_BAD_INPUT : KTOUR_FAILURE,
                "cannot %s the ledger %s: %s", action, ledger->path, strerror(errno));
}

static ktour_status in_use(const Ledger *ledger, ktour_error *error)
{
    return FAIL(error, KTOUR_FAILURE, "the ledger %s is in use: another process holds its lock",
                ledger->path);
}

/* Returns 0, or why not. The lock belongs to the open file, so closing another does not end it. */
static int lock_bytes(int descriptor)
{
#ifdef F_OFD_SETLK
    const int command = F_OFD_SETLK;
#else
    const int command = F_SETLK;
#endif
    if (fcntl(descriptor, command, &(struct flock){.l_type = F_WRLCK, .l_whence = SEEK_SET}) == 0)
        return 0;
    return errno == EACCES ? EWOULDBLOCK : errno;
}

/* Both kinds of lock die with the process. That of fcntl spans nodes, where flock's may not;
 * flock's is the one that ktour 1.1 and before heed. Where the two are one, as on NFS, the first
 * may be in the second's way. Some cluster file systems are mounted without locks. */
static ktour_status lock(const Ledger *ledger, int descriptor, ktour_error *error)
{
    const int whole = flock(descriptor, LOCK_EX | LOCK_NB) == 0 ? 0 : errno;
    int cause = whole == EWOULDBLOCK ? whole : lock_bytes(descriptor);
    if (whole == 0 && cause == EWOULDBLOCK && flock(descriptor, LOCK_UN) == 0)
        cause = lock_bytes(descriptor);
    if (cause == 0)
        return KTOUR_OK;
    if (cause == EWOULDBLOCK)
        return in_use(ledger, error);
    ktour_error note;
    ktour_explain(&note, "cannot lock %s (%s); take care that no second count writes to it",
                  ledger->path, strerror(cause));
    notify(ledger->observer, &note);
    return KTOUR_OK;
}

ktour_status ktour_ledger_open(Ledger *ledger, const char *path, const Observer *observer,
                               ktour_error *error)
{
    *ledger = (Ledger){path, observer, .is_blank = true, .format = NEWEST_FORMAT,
                       .synced_at = clock_seconds()};
    struct stat named, opened;
    if (stat(path, &named) != 0)
        return errno == ENOENT && *path ? KTOUR_OK : cannot("open", ledger, error);
    if (!S_ISREG(named.st_mode))
        return FAIL(error, KTOUR_BAD_INPUT, "cannot use %s: a ledger is a regular file", path);
    ledger->file = fopen(path, "a+e");
    if (!ledger->file)
        return cannot("open", ledger, error);
    TRY(lock(ledger, fileno(ledger->file), error));
    if (fstat(fileno(ledger->file), &opened) != 0 || stat(path, &named) != 0)
        return cannot("open", ledger, error);
    /* Another count may have put its ledger in the place of an empty file meanwhile. */
    if (opened.st_ino != named.st_ino)
        return in_use(ledger, error);
    ledger->is_blank = opened.st_size == 0;
    rewind(ledger->file);
    return KTOUR_OK;
}

void ktour_ledger_close(Ledger *ledger)
{
    if (ledger->file)
        fclose(ledger->file);
    ledger->file = NULL;
}

/* Straight to the descriptor: a kill must find nothing waiting in a buffer. */
static bool write_all(int descriptor, const char *text)
{
    for (size_t left = strlen(text); left > 0;) {
        const ssize_t written = write(descriptor, text, left);
        if (written < 0 && errno != EINTR)
            return false;
        text += written > 0 ? written : 0;
        left -= written > 0 ? (size_t)written : 0;
    }
    return true;
}

/* A key of `one` that `other` lacks, or else has with another value; or NULL. */
static const char *telling_key(json_t *one, const json_t *other)
{
    const char *key, *differing = NULL;
    json_t *value;
    json_object_foreach(one, key, value)
    {
        if (!json_object_get(other, key))
            return key;
        if (!differing && !json_equal(value, json_object_get(other, key)))
            differing = key;
    }
    return differing;
}

static ktour_status check_purpose(const Ledger *ledger, const Header *header, json_t *problem,
                                  Shard shard, ktour_error *error)
{
    json_t *recorded = json_object_get(header->json, "problem");
    const bool states_more = json_object_size(recorded) > json_object_size(problem);
    const char *key =
        telling_key(states_more ? recorded : problem, states_more ? problem : recorded);
    if (key)
        return FAIL(
            error, KTOUR_BAD_INPUT,
            "cannot use %s: it is the ledger of another problem, which differs in \"%.40s\"",
            ledger->path, key);
    if (header->shard.index != shard.index || header->shard.count != shard.count)
        return FAIL(error, KTOUR_BAD_INPUT,
                    "cannot use %s: it is the ledger of shard %u/%u, not %u/%u", ledger->path,
                    header->shard.index, header->shard.count, shard.index, shard.count);
    return KTOUR_OK;
}

static ktour_status resume(Ledger *ledger, LedgerReader *reader, Plan *plan, Tally *tally,
                           ktour_error *error)
{
    TRY(ktour_ledger_read_plan(reader, plan, error));
    TRY(ktour_tally_init(tally, plan, error));
    TRY(ktour_ledger_read_records(reader, tally, ledger->observer, error));
    ledger->id = reader->header.id;
    ledger->format = reader->header.format;
    /* The next record must begin a line, and a torn one has nothing worth keeping. */
    const int descriptor = fileno(ledger->file);
    if ((reader->sound_bytes < reader->offset &&
         ftruncate(descriptor, (off_t)reader->sound_bytes) != 0) ||
        (!reader->ends_in_newline && !write_all(descriptor, "\n")))
        return cannot("write", ledger, error);
    return KTOUR_OK;
}

ktour_status ktour_ledger_resume(Ledger *ledger, json_t *problem, Shard shard, Plan *plan,
                                 Tally *tally, ktour_error *error)
{
    LedgerReader reader;
    ktour_status status = ktour_ledger_reader_init(&reader, ledger->file, ledger->path, error);
    if (status == KTOUR_OK)
        status = check_purpose(ledger, &reader.header, problem, shard, error);
    if (status == KTOUR_OK)
        status = resume(ledger, &reader, plan, tally, error);
    ktour_ledger_reader_free(&reader);
    return status;
}

/* Makes the new name outlive a crash. Not every file system can, so a failure is no error. */
static void sync_directory_of(char *path)
{
    const int directory = open(dirname(path), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (directory >= 0) {
        (void)fsync(directory);
        close(directory);
    }
}

/* Gives a complete, locked draft the ledger's name. Unlike a rename, a link fails if another count
 * got there first. An empty file in the way is ours to replace, since we hold its lock. */
static ktour_status publish(const Ledger *ledger, const char *draft, const char *target,
                            ktour_error *error)
{
    if (!ledger->file && link(draft, target) == 0)
        return KTOUR_OK;
    if (!ledger->file && errno == EEXIST)
        return access(target, F_OK) == 0 ? in_use(ledger, error) : cannot("create", ledger, error);
    return rename(draft, target) == 0 ? KTOUR_OK : cannot("create", ledger, error);
}

static ktour_status create(Ledger *ledger, const char *header, char *draft, const char *target,
                           ktour_error *error)
{
    FILE *file = fopen(draft, "axe");
    if (!file)
        return cannot("create", ledger, error);
    ktour_status status = lock(ledger, fileno(file), error);
    if (status == KTOUR_OK && (!write_all(fileno(file), header) || fsync(fileno(file)) != 0))
        status = cannot("write", ledger, error);
    if (status == KTOUR_OK)
        status = publish(ledger, draft, target, error);
    (void)unlink(draft);
    sync_directory_of(draft);
    ktour_ledger_close(ledger);
    ledger->file = file;
    return status;
}

ktour_status ktour_ledger_begin(Ledger *ledger, const Plan *plan, Shard shard, ktour_error *error)
{
    char *header = ktour_header_line(plan, shard, &ledger->id);
    char *target = ledger->file ? realpath(ledger->path, NULL) : strdup(ledger->path);
    char *draft = NULL;
    /* Process numbers repeat from node to node; with the clock they do not. */
    const bool has_memory =
        header && target &&
        asprintf(&draft, "%s.%d-%.0f.draft", target, (int)getpid(), 1e6 * clock_seconds()) >= 0;
    const ktour_status status =
        has_memory ? create(ledger, header, draft, target, error) : OUT_OF_MEMORY(error);
    if (has_memory)
        free(draft);
    free(target);
    free(header);
    return status;
}

ktour_status ktour_ledger_append(Ledger *ledger, const Plan *plan, const UnitResult *result,
                                 ktour_error *error)
{
    char *line = ktour_record_line(plan, ledger->id, ledger->format, result);
    if (!line)
        return OUT_OF_MEMORY(error);
    const ktour_status status =
        write_all(fileno(ledger->file), line) ? KTOUR_OK : cannot("write", ledger, error);
    free(line);
    ledger->needs_sync = true;
    return status;
}

ktour_status ktour_ledger_sync(Ledger *ledger, bool now, ktour_error *error)
{
    if (!ledger->needs_sync || (!now && clock_seconds() < ledger->synced_at + SYNC_SECONDS))
        return KTOUR_OK;
    if (fdatasync(fileno(ledger->file)) != 0)
        return cannot("write", ledger, error);
    ledger->synced_at = clock_seconds();
    ledger->needs_sync = false;
    return KTOUR_OK;
}

ktour_status ktour_ledger_drop_checkpoint(Ledger *ledger, uint64_t unit, ktour_error *error)
{
    if (ktour_checkpoint_exists(ledger->path, unit))
        TRY(ktour_ledger_sync(ledger, true, error));
    ktour_checkpoint_remove(ledger->path, unit);
    return KTOUR_OK;
}
