libcore_la_SOURCES += \
	src/read/block_end.c \
	src/read/blocks.c src/read/blocks.h \
	src/read/cells.c src/read/cells.h \
	src/read/clues.c \
	src/read/cuts.c \
	src/read/drawing.c \
	src/read/hint.c \
	src/read/hole_lines.c \
	src/read/json.c \
	src/read/judge.c \
	src/read/read.c src/read/read.h \
	src/read/read_grid.c \
	src/read/read_list.c \
	src/read/reading.h \
	src/read/rectangle.c \
	src/read/rows.c \
	src/read/tokens.c src/read/tokens.h \
	src/read/vertex_tokens.c
