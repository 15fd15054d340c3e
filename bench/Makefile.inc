# Built by `make check` so that they do not rot; the scripts in bench/ run them.
check_PROGRAMS += bench/empty bench/reference bench/sample bench/simulate
bench_empty_LINK = $(CC) $(CFLAGS) -o $@
bench_empty_LDADD =
bench_reference_SOURCES = bench/reference.c tests/support/reference.c
bench_reference_LDADD = libcore.la
bench_sample_LDADD = libcore.la
bench_simulate_LDADD = libcore.la
if HAVE_MPI
check_PROGRAMS += bench/serve
endif
bench_serve_SOURCES = bench/serve.c src/mpi/leader.c src/mpi/shared_memory.c src/mpi/wire.c
bench_serve_CPPFLAGS = $(ktour_mpi_CPPFLAGS)
bench_serve_LDADD = $(ktour_mpi_LDADD)
EXTRA_DIST += bench/against.bash bench/cases.txt bench/cluster bench/common.bash bench/fit \
	bench/price bench/ranks \
	bench/run bench/scaling bench/timing.bash
