# One makefile. Each part of the product adds its sources in a fragment, below those it uses.

ACLOCAL_AMFLAGS = -I m4
AM_CPPFLAGS = -include config.h -I$(srcdir)/include -I$(srcdir)/src
# Plans must be the same on machines that can fuse a product and a sum.
AM_CFLAGS = -std=c11 -ffp-contract=off -Wall -Wextra $(QUIET_CFLAGS) -fvisibility=hidden $(OPENMP_CFLAGS)

# The programs and the tests link the core directly: they start without looking for libktour, and
# may use what it does not export.
noinst_LTLIBRARIES = libcore.la
noinst_LIBRARIES = libcli.a
libcore_la_SOURCES =
libcli_a_SOURCES =

bin_PROGRAMS = ktour
ktour_SOURCES = src/cli/main.c
ktour_LDADD = libcli.a libcore.la

EXTRA_DIST = NEWS README.md scripts MANIFEST.in pyproject.toml setup.py python
CLEANFILES =
unit_tests =
cli_tests =

include src/base/Makefile.inc
include src/board/Makefile.inc
include src/text/Makefile.inc
include src/write/Makefile.inc
include src/read/Makefile.inc
include src/read_graph/Makefile.inc
include src/graph/Makefile.inc
include src/backtrack/Makefile.inc
include src/states/Makefile.inc
include src/sweep/Makefile.inc
include src/halves/Makefile.inc
include src/solver/Makefile.inc
include src/find/Makefile.inc
include src/plan/Makefile.inc
include src/ledger/Makefile.inc
include src/run/Makefile.inc
include src/count/Makefile.inc
include src/list/Makefile.inc
include src/api/Makefile.inc
include src/cli/Makefile.inc
include src/cli/count/Makefile.inc
include src/cli/find/Makefile.inc
include src/cli/check/Makefile.inc
include src/mpi/Makefile.inc
include referee/Makefile.inc
include jobs/Makefile.inc
include docs/Makefile.inc
include src/manual/Makefile.inc
include tests/Makefile.inc
include bench/Makefile.inc

installcheck-local:
	cd / && test "$$('$(DESTDIR)$(bindir)/ktour' count 6x6 -q)" = 6637920

# Automake leaves directories, which is right only for those that other packages share.
uninstall-hook:
	for own in '$(DESTDIR)$(pkgdatadir)' '$(DESTDIR)$(docdir)'; do \
		test ! -d "$$own" || find "$$own" -depth -type d -empty -exec rmdir {} \; ; \
	done
