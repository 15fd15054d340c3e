#include "count/sibling.h"

#include <dirent.h>
#include <fcntl.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "count/ledger_reader.h"
#include "count/saved_plan.h"

typedef struct {
    const json_t *problem;
    uint32_t shards;
    Plan *plan;
    bool is_found, is_loaded;
} Inquiry;

/* NULL for what cannot be read, or is no regular file: a pipe would wait for a writer. */
static FILE *open_regular(DIR *directory, const char *name)
{
    struct stat about;
    if (fstatat(dirfd(directory), name, &about, 0) != 0 || !S_ISREG(about.st_mode))
        return NULL;
    const int descriptor = openat(dirfd(directory), name, O_RDONLY | O_CLOEXEC);
    FILE *file = descriptor < 0 ? NULL : fdopen(descriptor, "r");
    if (!file && descriptor >= 0)
        close(descriptor);
    return file;
}

static ktour_status look_at(Inquiry *inquiry, FILE *file, const char *name, ktour_error *error)
{
    LedgerReader reader;
    ktour_status status = KTOUR_OK;
    inquiry->is_found = ktour_ledger_reader_init(&reader, file, name, &(ktour_error){""}) == KTOUR_OK &&
                        reader.header.shard.count == inquiry->shards &&
                        json_equal(json_object_get(reader.header.json, "problem"), inquiry->problem);
    if (inquiry->is_found && strcmp(reader.header.version, PACKAGE_VERSION) != 0) {
        status = ktour_ledger_read_plan(&reader, inquiry->plan, error);
        inquiry->is_loaded = true;
    }
    ktour_ledger_reader_free(&reader);
    return status;
}

ktour_status ktour_take_siblings_plan(const char *path, const Question *question, Shard shard,
                                      Plan *plan, bool *is_loaded, ktour_error *error)
{
    char *copy = strdup(path);
    json_t *problem = ktour_question_save(question);
    Inquiry inquiry = {problem, shard.count, plan, false, false};
    ktour_status status = copy && problem ? KTOUR_OK : OUT_OF_MEMORY(error);
    /* A directory that cannot be listed has no siblings to offer. */
    DIR *directory = status == KTOUR_OK ? opendir(dirname(copy)) : NULL;
    for (const struct dirent *entry; directory && !inquiry.is_found && (entry = readdir(directory));) {
        FILE *file = open_regular(directory, entry->d_name);
        if (file) {
            status = look_at(&inquiry, file, entry->d_name, error);
            fclose(file);
        }
    }
    if (directory)
        closedir(directory);
    json_decref(problem);
    free(copy);
    *is_loaded = inquiry.is_loaded;
    return status;
}
