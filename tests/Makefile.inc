# A unit test tests/unit/NAME is built from tests/unit/NAME.c alone.
LDADD = tests/libsupport.a libcli.a libcore.la -lcmocka
tests_libsupport_a_SOURCES = \
	tests/support/counting.c tests/support/counting.h \
	tests/support/problems.c tests/support/problems.h \
	tests/support/reference.c tests/support/reference.h \
	tests/support/unit.h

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

EXTRA_DIST += $(cli_tests) tests/cli/helpers.bash tests/data \
	tests/missing-bats.skip tests/missing-cmocka.skip

# Every published count that is estimated at no more than so many core-seconds.
KTOUR_SECONDS = 300
check-long: tests/libsupport.a tests/unit/published$(EXEEXT)
	$(AM_TESTS_ENVIRONMENT) KTOUR_SECONDS='$(KTOUR_SECONDS)' tests/unit/published$(EXEEXT)
.PHONY: check-long
