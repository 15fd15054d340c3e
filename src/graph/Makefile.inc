# What the engines count on.
libcore_la_SOURCES += \
	src/graph/engine.h \
	src/graph/graph.c src/graph/graph.h \
	src/graph/of_board.c src/graph/of_board.h \
	src/graph/order.c src/graph/order.h \
	src/graph/term.h

libcore_la_SOURCES += \
	src/notation/graph_file.c src/notation/graph_file.h \
	src/notation/style.h \
	src/notation/vertex_names.c src/notation/vertex_names.h

unit_tests += tests/unit/graphs
cli_tests += tests/cli/graphs.bats
