if HAVE_MPI
bin_PROGRAMS += ktour-mpi
endif
ktour_mpi_SOURCES = \
	src/mpi/launch.c src/mpi/launch.h \
	src/mpi/leader.c \
	src/mpi/main.c \
	src/mpi/shared_memory.c \
	src/mpi/wire.c src/mpi/wire.h \
	src/mpi/worker.c
ktour_mpi_CPPFLAGS = $(AM_CPPFLAGS) $(MPI_CPPFLAGS)
ktour_mpi_LDADD = libcli.a libcore.la $(MPI_LIBS)

cli_tests += tests/cli/mpi.bats
