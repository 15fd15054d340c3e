# A unit test tests/unit/NAME is built from tests/unit/NAME.c alone.
unit_tests += \
	tests/unit/backtrack tests/unit/board tests/unit/checkpoint tests/unit/choose \
	tests/unit/count tests/unit/find tests/unit/find_checker tests/unit/find_rules \
	tests/unit/graphs tests/unit/halves tests/unit/halves_join tests/unit/ledger_damage \
	tests/unit/list tests/unit/machine tests/unit/pace tests/unit/parts tests/unit/published \
	tests/unit/quantity tests/unit/read tests/unit/saved_plan tests/unit/sweep \
	tests/unit/sweep_blocks tests/unit/sweep_counts tests/unit/sweep_pairing \
	tests/unit/sweep_plan tests/unit/sweep_units tests/unit/threads tests/unit/write
cli_tests += \
	tests/cli/board.bats tests/cli/check.bats tests/cli/checkpoint.bats tests/cli/choose.bats \
	tests/cli/count.bats tests/cli/estimate.bats tests/cli/find.bats tests/cli/find_rules.bats \
	tests/cli/graph_files.bats tests/cli/graphs.bats tests/cli/ledger.bats \
	tests/cli/limits.bats tests/cli/list.bats tests/cli/options.bats tests/cli/parts.bats \
	tests/cli/range.bats tests/cli/referee.bats \
	tests/cli/shards.bats tests/cli/show.bats tests/cli/stored.bats \
	tests/cli/study.bats tests/cli/verify.bats

LDADD = tests/libsupport.a libcli.a libcore.la -lcmocka
tests_libsupport_a_SOURCES = \
	tests/support/counting.c tests/support/counting.h \
	tests/support/problems.c tests/support/problems.h \
	tests/support/reference.c tests/support/reference.h \
	tests/support/unit.h tests/support/units.h

TESTS =
check_PROGRAMS =
if HAVE_CMOCKA
check_LIBRARIES = tests/libsupport.a
check_PROGRAMS += $(unit_tests)
TESTS += $(unit_tests)
else
TESTS += tests/missing-cmocka.skip
endif
if HAVE_BATS
TESTS += $(cli_tests)
else
TESTS += tests/missing-bats.skip
endif

TEST_EXTENSIONS = .bats .skip
BATS_LOG_COMPILER = $(BATS) --tap --print-output-on-failure
SKIP_LOG_COMPILER = $(SHELL)
AM_TESTS_ENVIRONMENT = export KTOUR_BUILD='$(abs_builddir)' KTOUR_SOURCE='$(abs_srcdir)' \
	MPIEXEC='$(MPIEXEC)';

EXTRA_DIST += $(cli_tests) tests/cli/helpers.bash tests/cli/processes.bash tests/data tests/fuzz tests/python \
	tests/unit/halves_helpers.h tests/unit/pairing_helpers.h tests/unit/sweep_helpers.h \
	tests/missing-bats.skip tests/missing-cmocka.skip

# Every published count that is estimated at no more than so many core-seconds.
KTOUR_SECONDS = 300
check-long: tests/libsupport.a tests/unit/published$(EXEEXT)
	$(AM_TESTS_ENVIRONMENT) KTOUR_SECONDS='$(KTOUR_SECONDS)' tests/unit/published$(EXEEXT)
.PHONY: check-long
