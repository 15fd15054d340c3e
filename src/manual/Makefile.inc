# Manual pages and completion, from templates and the option tables. The generator must run here,
# so a cross build goes without them.
src_manual_generate_SOURCES = src/cli/main.c src/manual/generate.c
src_manual_generate_LDADD = libcli.a libcore.la

completiondir = $(datadir)/bash-completion/completions
if !CROSS_COMPILING
noinst_PROGRAMS = src/manual/generate
man_MANS = man/ktour.1 man/ktour.3 man/ktour-referee.1
completion_DATA = completion/ktour completion/ktour-referee
if HAVE_MPI
man_MANS += man/ktour-mpi.1
completion_DATA += completion/ktour-mpi
endif
cli_tests += tests/cli/manual.bats
endif

completions = completion/ktour completion/ktour-mpi completion/ktour-referee
generated = man/ktour.1 man/ktour.3 man/ktour-mpi.1 man/ktour-referee.1 $(completions)
generate = $(AM_V_GEN)$(MKDIR_P) $(@D) && src/manual/generate$(EXEEXT) $@
$(generated): src/manual/generate$(EXEEXT)
man/ktour.1: src/manual/ktour.1.in
	$(generate) <$(srcdir)/src/manual/ktour.1.in
man/ktour.3: src/manual/ktour.3.in
	$(generate) <$(srcdir)/src/manual/ktour.3.in
man/ktour-mpi.1: src/manual/ktour-mpi.1.in
	$(generate) <$(srcdir)/src/manual/ktour-mpi.1.in
man/ktour-referee.1: src/manual/ktour-referee.1.in
	$(generate) <$(srcdir)/src/manual/ktour-referee.1.in
$(completions): src/manual/completion.bash
	$(generate) <$(srcdir)/src/manual/completion.bash

CLEANFILES += $(generated)
EXTRA_DIST += src/manual/completion.bash \
	src/manual/ktour.1.in src/manual/ktour.3.in src/manual/ktour-mpi.1.in src/manual/ktour-referee.1.in
