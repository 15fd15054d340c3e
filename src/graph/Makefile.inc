libcore_la_SOURCES += \
	src/graph/engine.h \
	src/graph/graph.c src/graph/graph.h \
	src/graph/multigraph.c src/graph/multigraph.h \
	src/graph/of_board.c \
	src/graph/order.c \
	src/graph/reduce.c \
	src/graph/subunit.h \
	src/graph/term.h
