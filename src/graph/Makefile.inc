# What the engines count on.
libcore_la_SOURCES += \
	src/graph/engine.h \
	src/graph/graph.c src/graph/graph.h \
	src/graph/of_board.c src/graph/of_board.h \
	src/graph/order.c src/graph/order.h \
	src/graph/term.h

unit_tests += tests/unit/graphs
cli_tests += tests/cli/graphs.bats
