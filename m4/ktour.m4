# KTOUR_REQUIRE(HEADER, LIBRARY, FUNCTION, DEBIAN-PACKAGE)
# Adds the library to LIBS, or the package to $missing, so that one run names all that is absent.
AC_DEFUN([KTOUR_REQUIRE],
[AC_CHECK_HEADER([$1], [AC_SEARCH_LIBS([$3], [$2], [], [missing="$missing $4"])],
                 [missing="$missing $4"])])

# KTOUR_REQUIRE_NAME(HEADER, NAME, WHAT-HAS-IT)
# NAME is a function that came with the oldest version that will do. Both the header and the library
# must have it, since a cluster may offer a new one of either beside an old one of the other.
AC_DEFUN([KTOUR_REQUIRE_NAME],
[AC_MSG_CHECKING([for $2 in $1])
AC_LINK_IFELSE([AC_LANG_PROGRAM([[#include <$1>]], [[volatile long used = (long)$2; return !used;]])],
               [AC_MSG_RESULT([yes])],
               [AC_MSG_RESULT([no])
                AC_MSG_ERROR([ktour needs $3; without root, see docs/install.md])])])

# KTOUR_IF_FLAGS(FLAGS, STATEMENTS, ACTION)
# Runs the action, with the flags in $ktour_flags, if the statements build with them.
AC_DEFUN([KTOUR_IF_FLAGS],
[ktour_flags="$1" ktour_saved_CFLAGS=$CFLAGS
CFLAGS="$CFLAGS $ktour_flags"
AC_MSG_CHECKING([whether $CC takes $ktour_flags])
AC_LINK_IFELSE([AC_LANG_PROGRAM([], [[$2]])], [AC_MSG_RESULT([yes]); $3], [AC_MSG_RESULT([no])])
CFLAGS=$ktour_saved_CFLAGS])

# KTOUR_FIND_MPI
# Only ktour-mpi may link MPI, so the flags come out of the wrapper compiler instead of making it
# the compiler. `-show` is understood by Open MPI, MPICH and Intel MPI. Where there is no wrapper,
# as with Cray's `cc`, the compiler is tried with MPI_CPPFLAGS and MPI_LIBS as given.
AC_DEFUN([KTOUR_FIND_MPI],
[AC_ARG_WITH([mpi], [AS_HELP_STRING([--without-mpi], [do not build ktour-mpi])],
             [], [with_mpi=check])
AC_ARG_VAR([MPICC], [MPI wrapper compiler])
AC_ARG_VAR([MPIEXEC], [MPI launcher, for the tests])
AC_ARG_VAR([MPI_CPPFLAGS], [preprocessor flags for MPI, instead of asking MPICC])
AC_ARG_VAR([MPI_LIBS], [linker flags for MPI, instead of asking MPICC])
have_mpi="no (disabled)"
AS_IF([test "$with_mpi" != no], [
  AC_CHECK_PROGS([MPICC], [mpicc])
  AC_CHECK_PROGS([MPIEXEC], [mpirun mpiexec])
  AS_IF([test -n "$MPICC" && test -z "$MPI_CPPFLAGS$MPI_LIBS"], [
    for word in `$MPICC -show 2>/dev/null`; do
      AS_CASE([$word],
              [-I*], [MPI_CPPFLAGS="$MPI_CPPFLAGS -isystem ${word@%:@-I}"],
              [-L*|-l*|-Wl,*|-pthread], [MPI_LIBS="$MPI_LIBS $word"])
    done])
  ktour_saved_CPPFLAGS=$CPPFLAGS ktour_saved_LIBS=$LIBS
  CPPFLAGS="$CPPFLAGS $MPI_CPPFLAGS" LIBS="$MPI_LIBS $LIBS"
  AC_MSG_CHECKING([whether an MPI program links])
  AC_LINK_IFELSE([AC_LANG_PROGRAM([[#include <mpi.h>]], [[return MPI_Finalize();]])],
                 [have_mpi=yes], [have_mpi="no (install libopenmpi-dev, or set MPICC)"])
  AC_MSG_RESULT([$have_mpi])
  CPPFLAGS=$ktour_saved_CPPFLAGS LIBS=$ktour_saved_LIBS
  AS_IF([test "$with_mpi" = yes && test "$have_mpi" != yes],
        [AC_MSG_ERROR([--with-mpi was given, but MPI is missing: install libopenmpi-dev])])])
AS_IF([test "$have_mpi" = yes], [AC_DEFINE([HAVE_MPI], [1], [Define if ktour-mpi is built too.])])
AM_CONDITIONAL([HAVE_MPI], [test "$have_mpi" = yes])])
