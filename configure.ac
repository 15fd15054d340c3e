AC_PREREQ([2.69])
AC_INIT([ktour], [1.4.0])
AC_CONFIG_SRCDIR([include/ktour.h])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_MACRO_DIR([m4])
AC_CONFIG_HEADERS([config.h])
AM_INIT_AUTOMAKE([1.14 foreign subdir-objects tar-ustar -Wall])
AM_SILENT_RULES([yes])

: "${CFLAGS=-O3 -g}"
AC_PROG_CC
AC_USE_SYSTEM_EXTENSIONS
AC_SYS_LARGEFILE
: "${AR_FLAGS=cr}"
AC_SUBST([ARFLAGS], [cr])
AM_PROG_AR
LT_INIT
AC_SEARCH_LIBS([sqrt], [m])
AC_SEARCH_LIBS([pthread_create], [pthread])
AC_SEARCH_LIBS([shm_open], [rt])
AC_COMPILE_IFELSE([AC_LANG_PROGRAM([[_Static_assert(sizeof(long) == 8, "");
                                     __extension__ unsigned __int128 wide;]])],
                  [], [AC_MSG_ERROR([ktour needs a 64-bit system, and gcc, clang or their like])])

# Bitboards pass by value only between inline functions, so their calling convention is no concern.
KTOUR_IF_FLAGS([-Wno-psabi -Wno-unknown-pragmas], [], [QUIET_CFLAGS=$ktour_flags])
AC_SUBST([QUIET_CFLAGS])

AC_ARG_ENABLE([avx2], [AS_HELP_STRING([--disable-avx2], [build only the portable kernels])])
AS_IF([test "$enable_avx2" != no], [
  KTOUR_IF_FLAGS([-mavx2 -mbmi -mbmi2 -mpopcnt], [return __builtin_cpu_supports("avx2");],
                 [AVX2_CFLAGS=$ktour_flags
                  AC_DEFINE([HAVE_AVX2_VARIANT], [1], [Define if kernels for AVX2 are built too.])])])
AS_IF([test -n "$AVX2_CFLAGS"], [
  KTOUR_IF_FLAGS([-mavx512vbmi2], [return __builtin_cpu_supports("avx512vbmi2");],
                 [and_avx512=", avx512"
                  AC_DEFINE([HAVE_AVX512_VARIANT], [1], [Define if kernels for AVX-512 are built too.])])])
AC_SUBST([AVX2_CFLAGS])
AM_CONDITIONAL([HAVE_AVX2_VARIANT], [test -n "$AVX2_CFLAGS"])

AC_ARG_ENABLE([checking], [AS_HELP_STRING([--enable-checking], [assert the invariants, at some cost in time])])
AS_IF([test "$enable_checking" = yes], [AC_DEFINE([CHECKING], [1], [Define to assert the invariants.])])

AC_OPENMP
AS_IF([test -n "$OPENMP_CFLAGS"], [have_openmp=yes],
      [test "$enable_openmp" = no], [have_openmp="no (disabled): one thread"],
      [have_openmp="no (with clang, install libomp-dev): one thread"])

missing=
KTOUR_REQUIRE([gmp.h], [gmp], [__gmpz_init], [libgmp-dev])
KTOUR_REQUIRE([jansson.h], [jansson], [json_loadb], [libjansson-dev])
KTOUR_REQUIRE([zlib.h], [z], [crc32], [zlib1g-dev])
KTOUR_REQUIRE([iconv.h], [iconv], [iconv_open], [libc6-dev])
AS_IF([test -n "$missing"],
      [AC_MSG_ERROR([missing libraries; on Debian, install:$missing
Without root, see docs/install.md.])])
KTOUR_REQUIRE_NAME([gmp.h], [mpz_roinit_n], [GMP 6.0 or later])
KTOUR_REQUIRE_NAME([jansson.h], [json_sprintf], [Jansson 2.11 or later])
KTOUR_REQUIRE_NAME([zlib.h], [crc32_z], [zlib 1.2.9 or later])
KTOUR_REQUIRE_NAME([pthread.h], [pthread_condattr_setclock], [POSIX threads with a monotonic clock])
AC_CHECK_FUNCS([getcpu mallopt pthread_setattr_default_np])

KTOUR_FIND_MPI

have_cmocka="no (install libcmocka-dev)"
AC_CHECK_LIB([cmocka], [_cmocka_run_group_tests],
             [AC_CHECK_HEADER([cmocka.h], [have_cmocka=yes], [],
                              [#include <setjmp.h>
                               #include <stdarg.h>
                               #include <stddef.h>
                               #include <stdint.h>])])
AM_CONDITIONAL([HAVE_CMOCKA], [test "$have_cmocka" = yes])
AC_PATH_PROG([BATS], [bats])
AM_CONDITIONAL([HAVE_BATS], [test -n "$BATS"])

# Whoever links libktour statically must find the same libraries.
for word in $LDFLAGS; do
  AS_CASE([$word], [-L*], [LIBRARY_DIRS="$LIBRARY_DIRS $word"])
done
AC_SUBST([LIBRARY_DIRS])
AM_CONDITIONAL([CROSS_COMPILING], [test "$cross_compiling" = yes])

AC_CONFIG_FILES([Makefile ktour.pc])
AC_OUTPUT

AC_MSG_NOTICE([

  ktour $VERSION
    prefix        $prefix
    compiler      $CC $CFLAGS
    CPU variants  portable${AVX2_CFLAGS:+, avx2}$and_avx512
    OpenMP        $have_openmp
    ktour-mpi     $have_mpi
    cmocka tests  $have_cmocka
    bats tests    ${BATS:-no (install bats)}
])
