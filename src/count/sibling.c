#include "count/sibling.h"

#include <dirent.h>
#include <fcntl.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "count/ledger_reader.h"

typedef struct {
    const json_t *problem;
    const Settings *settings;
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

/* Symmetric terms are always swept, so it goes by the first term. */
static bool has_engine(const Header *header, EngineChoice engine)
{
    const json_t *terms = json_object_get(json_object_get(header->json, "plan"), "terms");
    const char *name = json_string_value(json_object_get(json_array_get(terms, 0), "engine"));
    return engine == ENGINE_AUTO || !name || strcmp(name, ktour_engine_names[engine]) == 0;
}

static ktour_status look_at(Inquiry *inquiry, FILE *file, const char *name, ktour_error *error)
{
    LedgerReader reader;
    ktour_status status = KTOUR_OK;
    inquiry->is_found =
        ktour_ledger_reader_init(&reader, file, name, &(ktour_error){""}) == KTOUR_OK &&
        reader.header.shard.count == inquiry->settings->shard.count &&
        has_engine(&reader.header, inquiry->settings->engine) &&
        json_equal(json_object_get(reader.header.json, "problem"), inquiry->problem);
    if (inquiry->is_found && strcmp(reader.header.version, PACKAGE_VERSION) != 0) {
        status = ktour_ledger_read_plan(&reader, inquiry->plan, error);
        inquiry->is_loaded = true;
        ktour_error note;
        ktour_explain(&note, "taking the plan of %s, which ktour %s began", name,
                      reader.header.version);
        notify(&inquiry->settings->observer, &note);
    }
    ktour_ledger_reader_free(&reader);
    return status;
}

ktour_status ktour_take_siblings_plan(const json_t *problem, const Settings *settings, Plan *plan,
                                      bool *is_loaded, ktour_error *error)
{
    char *copy = strdup(settings->ledger);
    Inquiry inquiry = {problem, settings, plan, false, false};
    ktour_status status = copy ? KTOUR_OK : OUT_OF_MEMORY(error);
    /* A directory that cannot be listed has no siblings to offer. */
    DIR *directory = status == KTOUR_OK ? opendir(dirname(copy)) : NULL;
    for (const struct dirent *entry;
         directory && !inquiry.is_found && (entry = readdir(directory));) {
        FILE *file = open_regular(directory, entry->d_name);
        if (file) {
            status = look_at(&inquiry, file, entry->d_name, error);
            fclose(file);
        }
    }
    if (directory)
        closedir(directory);
    free(copy);
    *is_loaded = inquiry.is_loaded;
    return status;
}
