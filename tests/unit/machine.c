/* The memory that control groups leave, on made-up copies of their files. */
#include <stdio.h>
#include <stdlib.h>

#include "../support/unit.h"
#include "base/machine.h"

static uint64_t room_in(const char *name)
{
    char root[4096];
    snprintf(root, sizeof root, "%s/tests/data/cgroups/%s", getenv("KTOUR_SOURCE"), name);
    return ktour_control_group_room(root);
}

TEST(the_tightest_ancestor_decides_less_what_it_holds_beside_files)
{
    assert_int_equal(room_in("version2"), 800000 - (500000 - 100000 - 50000));
    assert_int_equal(room_in("version1"), 900000 - (300000 - 20000 - 10000));
    assert_int_equal(room_in("nowhere"), UINT64_MAX);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_tightest_ancestor_decides_less_what_it_holds_beside_files),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
