libcore_la_SOURCES += \
	src/states/block_sums.c src/states/block_sums.h \
	src/states/budget.c src/states/budget.h \
	src/states/counts.c src/states/counts.h \
	src/states/gather.c src/states/gather.h \
	src/states/key_blocks.c \
	src/states/pairing.c src/states/pairing.h \
	src/states/scatter.c src/states/scatter.h \
	src/states/squeeze.h \
	src/states/store.c src/states/store.h
