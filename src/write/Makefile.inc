libcore_la_SOURCES += \
	src/write/batch.c \
	src/write/grid.h \
	src/write/heat_map.c \
	src/write/page.c src/write/page.h \
	src/write/sheet.c \
	src/write/sink.c src/write/sink.h \
	src/write/svg.c \
	src/write/write.c src/write/write.h
