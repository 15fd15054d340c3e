/* Times and sizes as users type them. */
#include "cli/options.h"

#include <math.h>

#include "../support/unit.h"
#include "base/error.h"

TEST(times_are_read_as_slurm_prints_them)
{
    static const struct {
        const char *text;
        double seconds;
    } cases[] = {{"90", 90},       {"0.5", 0.5},           {"10m", 600},           {"2H", 7200},
                 {"2:03", 123},    {"1:02:03", 3723},      {"2-01:02:03", 176523}, {"0:00", 0},
                 {"100:00", 6000}, {"UNLIMITED", INFINITY}};
    static const char *const bad[] = {"",   "-1",   "1e3",    "nan",     "5x",       ".",    ":30",
                                      "1:", "1:60", "1-2:03", "1:2:3:4", "-1:00:00", "1:00s"};
    double seconds;
    for (size_t i = 0; i < LENGTH_OF(cases); i++)
        if (!parse_seconds(cases[i].text, &seconds) || seconds != cases[i].seconds)
            fail_msg("'%s' is misread", cases[i].text);
    for (size_t i = 0; i < LENGTH_OF(bad); i++)
        if (parse_seconds(bad[i], &seconds))
            fail_msg("'%s' is accepted", bad[i]);
}

TEST(sizes_are_in_powers_of_1024)
{
    static const struct {
        const char *text;
        uint64_t bytes;
    } cases[] = {
        {"4096", 4096}, {"2k", 2048}, {"1.5M", 3 << 19}, {"1GiB", 1 << 30}, {"1GB", 1 << 30}};
    static const char *const bad[] = {"", "G", "-1G", "4X", "4iB", "4GG", "9999999999T"};
    uint64_t bytes;
    for (size_t i = 0; i < LENGTH_OF(cases); i++)
        if (!parse_bytes(cases[i].text, &bytes) || bytes != cases[i].bytes)
            fail_msg("'%s' is misread", cases[i].text);
    for (size_t i = 0; i < LENGTH_OF(bad); i++)
        if (parse_bytes(bad[i], &bytes))
            fail_msg("'%s' is accepted", bad[i]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(times_are_read_as_slurm_prints_them),
        cmocka_unit_test(sizes_are_in_powers_of_1024),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
