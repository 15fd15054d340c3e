# Counting by frontier states.
libcore_la_SOURCES += \
	src/sweep/sweep.h
