libcore_la_SOURCES += \
	src/read_graph/draft.c src/read_graph/draft.h \
	src/read_graph/graph_file.c src/read_graph/graph_file.h \
	src/read_graph/lists.c \
	src/read_graph/matrix.c \
	src/read_graph/standard.c
