# libktour: the core behind include/ktour.h. Only what that header marks is exported.
include_HEADERS = include/ktour.h
lib_LTLIBRARIES = libktour.la
libktour_la_SOURCES = \
	src/api/all_tours.c \
	src/api/notation.c \
	src/api/one_tour.c \
	src/api/query.c src/api/query.h
libktour_la_LIBADD = libcore.la
# CURRENT:REVISION:AGE. A release that adds to the header raises CURRENT and AGE, which keeps the
# soname; any other raises REVISION. The pattern hides a dependency that is linked statically.
libktour_la_LDFLAGS = -version-info 4:0:3 -no-undefined -export-symbols-regex '^ktour_'

pkgconfigdir = $(libdir)/pkgconfig
pkgconfig_DATA = ktour.pc
exampledir = $(docdir)
example_DATA = docs/example.c

unit_tests += tests/unit/api
tests_unit_api_LDADD = tests/libsupport.a libktour.la libcli.a libcore.la -lcmocka
tests_unit_api_LDFLAGS = -no-install
