libcore_la_SOURCES += \
	src/notation/words.c src/notation/words.h \
	src/notation/write.h
