libcore_la_SOURCES += \
	src/notation/batch.c src/notation/batch.h \
	src/notation/sink.c src/notation/sink.h \
	src/notation/spell.h \
	src/notation/svg.c src/notation/svg.h \
	src/notation/words.c src/notation/words.h \
	src/notation/write.c src/notation/write.h

libcli_a_SOURCES += \
	src/cli/tour_options.c src/cli/tour_options.h

unit_tests += tests/unit/write
