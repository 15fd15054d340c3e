# The referee checks ktour's counts, so it is given none of ktour's headers or libraries.
bin_PROGRAMS += ktour-referee
ktour_referee_SOURCES = referee/referee.c
ktour_referee_CPPFLAGS = -include config.h
ktour_referee_CFLAGS = -std=c11 -Wall -Wextra
ktour_referee_LDADD =
