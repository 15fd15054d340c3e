#include "cli/count/options.h"

#include "backtrack/bits.h"
#include "base/memory.h"
#include "cli/stop.h"

#define AT(field) offsetof(ConventionArguments, field)

const Option convention_options[] = {
    {"directed", OPTION_FLAG, AT(directed),
     .help = "a tour and its reverse are two (default, except for closed tours)"},
    {"undirected", OPTION_FLAG, AT(undirected),
     .help = "a tour and its reverse are one (default for closed tours)"},
    {"numbered", OPTION_FLAG, AT(numbered),
     .help = "a closed tour counts once for each start square and direction"},
    {"classes", OPTION_FLAG, AT(classes),
     .help = "undirected, and a tour's rotations and reflections are one"},
    {0},
};

ktour_status read_convention(const ConventionArguments *arguments, Convention usual,
                             Convention *convention, Error *error)
{
    const Argument *const flags[CONVENTION_COUNT] = {[DIRECTED] = &arguments->directed,
                                                     [UNDIRECTED] = &arguments->undirected,
                                                     [NUMBERED] = &arguments->numbered,
                                                     [CLASSES] = &arguments->classes};
    *convention = usual;
    for (Convention one = DIRECTED; one < CONVENTION_COUNT; one++) {
        for (Convention other = DIRECTED; other < one; other++)
            TRY(refuse_both(flags[other], flags[one], error));
        if (flags[one]->given)
            *convention = one;
    }
    return KTOUR_OK;
}

#undef AT
#define AT(field) offsetof(EngineArguments, field)

const Option engine_options[] = {
    {"engine", OPTION_CHOICE, AT(engine), "E",
     "backtrack, sweep, or auto (default): the faster for this problem",
     .choices = ktour_engine_names},
    {"other-sweep", OPTION_FLAG, AT(other_sweep),
     .help = "sweep with another separator or order than usual, for a second count to compare by "
             "`ktour merge`"},
    {"split-depth", OPTION_NUMBER, AT(split_depth), "D",
     "moves in each prefix when a count backtracks; default: as many as even out the work",
     .least = 0, .most = MAX_VERTICES},
    {0},
};

const Option machine_options[] = {
    {"threads", OPTION_NUMBER, AT(threads), "N",
     "default: OMP_NUM_THREADS, else the cores that this process may use", .least = 1,
     .most = MAX_THREADS},
    {"memory", OPTION_BYTES, AT(memory), "SIZE",
     .help = "the most that a process may take, such as 4G; default: 3/4 of what is free"},
    {0},
};

/* The program itself counts too, and more of its code has yet to be paged in. */
static uint64_t bytes_taken(void)
{
    return ktour_memory_resident() + 2 * MEBIBYTE;
}

uint64_t room_under(uint64_t memory)
{
    const uint64_t taken = memory ? bytes_taken() : 0;
    return memory == 0 ? 0 : memory > taken + MEBIBYTE ? memory - taken : MEBIBYTE;
}

ktour_status share_of_machine(uint64_t threads, uint64_t memory, NodeShare share,
                              Resources *resources, Error *error)
{
    *resources =
        (Resources){threads ? ktour_usable_threads((uint32_t)threads) : share.default_threads,
                    .control = process_control()};
    const uint64_t taken = memory ? bytes_taken() : 0;
    if (memory && memory < taken + MEBIBYTE)
        return FAIL(error, KTOUR_BAD_INPUT, "--memory %s is too little: this program needs %s",
                    ktour_bytes_text((double)memory).text,
                    ktour_bytes_text((double)(taken + MEBIBYTE)).text);
    return ktour_memory_for(memory - taken, share.processes, resources->threads, &resources->memory,
                            error);
}

ktour_status read_engine_settings(const EngineArguments *arguments, NodeShare share,
                                  Settings *settings, Error *error)
{
    *settings = DEFAULT_SETTINGS;
    settings->observer = WARNINGS_ALONE;
    TRY(refuse_both(&arguments->other_sweep, &arguments->engine, error));
    TRY(refuse_both(&arguments->other_sweep, &arguments->split_depth, error));
    settings->sweeps_other_way = arguments->other_sweep.given;
    settings->engine = (EngineChoice)number_or(
        &arguments->engine, settings->sweeps_other_way ? ENGINE_SWEEP : ENGINE_AUTO);
    settings->has_depth = arguments->split_depth.given;
    settings->depth = (uint32_t)arguments->split_depth.number;
    settings->stated_memory = arguments->memory.number;
    if (arguments->memory.given && arguments->memory.number == 0)
        return FAIL(error, KTOUR_BAD_INPUT, "--memory 0 is too little");
    return share_of_machine(arguments->threads.number, arguments->memory.number, share,
                            &settings->resources, error);
}
