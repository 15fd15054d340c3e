libcore_la_SOURCES += \
	src/list/draw.c \
	src/list/expand.c \
	src/list/list.c src/list/list.h
