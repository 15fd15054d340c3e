/* Shards make their plans apart, and versions plan differently. So that an array which one version
 * began can be finished by another, a new shard takes over the plan of such a shard beside it. */
#include "ledger/ledger.h"

#include <dirent.h>
#include <libgen.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

/* NULL for what cannot be read, or is no regular file: a pipe would wait for a writer. */
static FILE *open_regular(const char *directory, const char *name)
{
    char path[PATH_MAX + NAME_MAX + 1];
    struct stat about;
    snprintf(path, sizeof path, "%s/%s", directory, name);
    return stat(path, &about) == 0 && S_ISREG(about.st_mode) ? fopen(path, "re") : NULL;
}

/* Symmetric terms are always swept, so it goes by the first term. */
static bool has_engine(const Header *header, EngineChoice engine)
{
    const json_t *terms = json_object_get(json_object_get(header->json, "plan"), "terms");
    const char *name = json_string_value(json_object_get(json_array_get(terms, 0), "engine"));
    return engine == ENGINE_AUTO || !name || strcmp(name, ktour_engine_names[engine]) == 0;
}

static bool is_sibling(const Header *header, const json_t *problem, const Settings *settings)
{
    return header->shard.count == settings->shard.count && has_engine(header, settings->engine) &&
           json_equal(json_object_get(header->json, "problem"), problem);
}

ktour_status ktour_take_siblings_plan(const json_t *problem, const Settings *settings, Plan *plan,
                                      Error *error)
{
    char *copy = strdup(settings->ledger);
    if (!copy)
        return OUT_OF_MEMORY(error);
    const char *const place = dirname(copy);
    ktour_status status = KTOUR_OK;
    /* A directory that cannot be listed has no siblings to offer. */
    DIR *directory = opendir(place);
    bool is_found = false;
    for (const struct dirent *entry; directory && !is_found && (entry = readdir(directory));) {
        FILE *file = open_regular(place, entry->d_name);
        if (!file)
            continue;
        LedgerReader reader;
        is_found =
            ktour_ledger_reader_init(&reader, file, entry->d_name, &(Error){0}) == KTOUR_OK &&
            is_sibling(&reader.header, problem, settings);
        if (is_found && strcmp(reader.header.version, PACKAGE_VERSION) != 0) {
            notify(&settings->observer, ktour_text("taking the plan of %s, which ktour %s began",
                                                   reader.name, reader.header.version));
            status = ktour_ledger_read_plan(&reader, settings->resources.memory, plan, error);
        }
        ktour_ledger_reader_free(&reader);
        fclose(file);
    }
    if (directory)
        closedir(directory);
    free(copy);
    return status;
}
