#include "ledger/ledger.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <regex.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/draft.h"

static const double SYNC_SECONDS = 3;

static ktour_status cannot(const char *action, const Ledger *ledger, Error *error)
{
    const bool is_a_bad_name = errno == ENOENT || errno == ENOTDIR || errno == EISDIR;
    return FAIL(error, is_a_bad_name ? KTOUR_BAD_INPUT : KTOUR_FAILURE,
                "cannot %s the ledger %s: %s", action, ledger->path, strerror(errno));
}

static ktour_status in_use(const Ledger *ledger, Error *error)
{
    return FAIL(error, KTOUR_FAILURE, "the ledger %s is in use: another process holds its lock",
                ledger->path);
}

/* The lock spans nodes, and dies with the process. It belongs to the open file, so closing another
 * does not end it. Some cluster file systems are mounted without locks. */
static ktour_status lock(const Ledger *ledger, FILE *file, Error *error)
{
#ifdef F_OFD_SETLK
    const int command = F_OFD_SETLK;
#else
    const int command = F_SETLK;
#endif
    if (fcntl(fileno(file), command, &(struct flock){.l_type = F_WRLCK, .l_whence = SEEK_SET}) == 0)
        return KTOUR_OK;
    if (errno == EACCES || errno == EAGAIN)
        return in_use(ledger, error);
    notify(ledger->observer,
           ktour_text("cannot lock %s (%s); take care that no second count writes to it",
                      ledger->path, strerror(errno)));
    return KTOUR_OK;
}

ktour_status ktour_ledger_open(Ledger *ledger, const char *path, const Observer *observer,
                               Error *error)
{
    *ledger = (Ledger){path, observer, .is_blank = true, .synced_at = clock_seconds()};
    struct stat named, opened;
    if (stat(path, &named) != 0)
        return errno == ENOENT && *path ? KTOUR_OK : cannot("open", ledger, error);
    if (!S_ISREG(named.st_mode))
        return FAIL(error, KTOUR_BAD_INPUT, "cannot use %s: a ledger is a regular file", path);
    ledger->file = fopen(path, "a+e");
    if (!ledger->file)
        return cannot("open", ledger, error);
    TRY(lock(ledger, ledger->file, error));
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

/* BeeGFS by default, and Lustre with localflock, grant a lock on each node without a word. A second
 * writer then shows in the size, and whichever count sees that first gives way. */
static ktour_status check_sole_writer(const Ledger *ledger, Error *error)
{
    struct stat now;
    if (fstat(fileno(ledger->file), &now) != 0)
        return cannot("write", ledger, error);
    if ((uint64_t)now.st_size <= ledger->bytes)
        return KTOUR_OK;
    return FAIL(error, KTOUR_FAILURE,
                "the ledger %s is in use: another process writes to it, in spite of its lock",
                ledger->path);
}

/* Straight to the descriptor: a kill must find nothing waiting in a buffer. */
static ktour_status append_text(Ledger *ledger, const char *text, Error *error)
{
    TRY(check_sole_writer(ledger, error));
    ledger->bytes += strlen(text);
    return dprintf(fileno(ledger->file), "%s", text) >= 0 ? KTOUR_OK
                                                          : cannot("write", ledger, error);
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
                                  Shard shard, Error *error)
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

static ktour_status resume(Ledger *ledger, LedgerReader *reader, const Plan *plan, Tally *tally,
                           Error *error)
{
    TRY(ktour_tally_init(tally, plan, error));
    TRY(ktour_ledger_read_records(reader, tally, ledger->observer, error));
    ledger->id = reader->header.id;
    ledger->bytes = reader->offset;
    /* The next record must begin a line, and a torn one has nothing worth keeping. */
    if (reader->sound_bytes == reader->offset)
        return reader->line_is_whole ? KTOUR_OK : append_text(ledger, "\n", error);
    TRY(check_sole_writer(ledger, error));
    ledger->bytes = reader->sound_bytes;
    if (ftruncate(fileno(ledger->file), (off_t)ledger->bytes) != 0)
        return cannot("write", ledger, error);
    return KTOUR_OK;
}

ktour_status ktour_ledger_resume(Ledger *ledger, json_t *problem, const Settings *settings,
                                 Plan *plan, Tally *tally, Error *error)
{
    LedgerReader reader;
    ktour_status status = ktour_ledger_reader_init(&reader, ledger->file, ledger->path, error);
    if (status == KTOUR_OK)
        status = check_purpose(ledger, &reader.header, problem, settings->shard, error);
    if (status == KTOUR_OK)
        status = ktour_ledger_read_plan(&reader, settings->resources.memory, plan, error);
    if (status == KTOUR_OK)
        status = resume(ledger, &reader, plan, tally, error);
    ktour_ledger_reader_free(&reader);
    return status;
}

/* An empty file in the way is ours to replace, since we hold its lock. */
static ktour_status create(Ledger *ledger, Draft *draft, const char *header, Error *error)
{
    if (!ktour_draft_open(draft, ledger->path, false))
        return cannot("create", ledger, error);
    TRY(lock(ledger, draft->file, error));
    if (fputs(header, draft->file) == EOF || !ktour_draft_sync(draft))
        return cannot("write", ledger, error);
    if (!ktour_draft_commit(draft, ledger->file != NULL))
        return errno == EEXIST && access(ledger->path, F_OK) == 0 ? in_use(ledger, error)
                                                                  : cannot("create", ledger, error);
    ktour_ledger_close(ledger);
    ledger->file = draft->file;
    ledger->bytes = strlen(header);
    draft->file = NULL;
    return KTOUR_OK;
}

ktour_status ktour_ledger_begin(Ledger *ledger, const Plan *plan, Shard shard, Error *error)
{
    char *header = ktour_header_line(plan, shard, &ledger->id);
    Draft draft = {0};
    const ktour_status status =
        header ? create(ledger, &draft, header, error) : OUT_OF_MEMORY(error);
    ktour_draft_close(&draft);
    free(header);
    return status;
}

ktour_status ktour_ledger_append(Ledger *ledger, const Plan *plan, const UnitResult *result,
                                 Error *error)
{
    char *line = ktour_record_line(plan, ledger->id, result);
    if (!line)
        return OUT_OF_MEMORY(error);
    const ktour_status status = append_text(ledger, line, error);
    free(line);
    ledger->needs_sync = true;
    return status;
}

ktour_status ktour_ledger_sync(Ledger *ledger, bool now, Error *error)
{
    if (!now && clock_seconds() < ledger->synced_at + SYNC_SECONDS)
        return KTOUR_OK;
    if (ledger->needs_sync && fdatasync(fileno(ledger->file)) != 0)
        return cannot("write", ledger, error);
    ledger->synced_at = clock_seconds();
    ledger->needs_sync = false;
    return check_sole_writer(ledger, error);
}

ktour_status ktour_ledger_drop_checkpoint(Ledger *ledger, uint64_t unit, Error *error)
{
    if (ktour_checkpoint_exists(ledger->path, unit))
        TRY(ktour_ledger_sync(ledger, true, error));
    ktour_checkpoint_remove(ledger->path, unit);
    return KTOUR_OK;
}

/* They are only in the way, so a failure to remove one is no error. */
void ktour_ledger_tidy(const Ledger *ledger)
{
    static const char *const SUFFIXES = "^\\.[0-9]+(\\.checkpoint(\\.draft)?|-[0-9]+\\.draft)$";
    const char *slash = strrchr(ledger->path, '/'), *name = slash ? slash + 1 : ledger->path;
    char *copy = strdup(ledger->path);
    DIR *directory = copy ? opendir(dirname(copy)) : NULL;
    regex_t suffixes;
    if (directory && regcomp(&suffixes, SUFFIXES, REG_EXTENDED | REG_NOSUB) == 0) {
        for (const struct dirent *entry; (entry = readdir(directory));)
            if (strncmp(entry->d_name, name, strlen(name)) == 0 &&
                regexec(&suffixes, entry->d_name + strlen(name), 0, NULL, 0) == 0)
                (void)unlinkat(dirfd(directory), entry->d_name, 0);
        regfree(&suffixes);
    }
    if (directory)
        closedir(directory);
    free(copy);
}
