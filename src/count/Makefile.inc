libcore_la_SOURCES += \
	src/count/answer.c src/count/answer.h \
	src/count/convention.h \
	src/count/count.c src/count/count.h \
	src/count/draw.c src/count/draw.h \
	src/count/estimate.c src/count/estimate.h \
	src/count/expand.c src/count/expand.h \
	src/count/ledger.c src/count/ledger.h \
	src/count/ledger_reader.c src/count/ledger_reader.h \
	src/count/lengths.c src/count/lengths.h \
	src/count/list.c src/count/list.h \
	src/count/merge.c \
	src/count/observer.h \
	src/count/pace.c src/count/pace.h \
	src/count/plan.c src/count/plan.h \
	src/count/planner.c src/count/planner.h \
	src/count/pool.c src/count/pool.h \
	src/count/range.c src/count/range.h \
	src/count/record.c src/count/record.h \
	src/count/run.c src/count/run.h \
	src/count/sample.c src/count/sample.h \
	src/count/saved_plan.c src/count/saved_plan.h \
	src/count/saved_range.c src/count/saved_range.h \
	src/count/schedule.c src/count/schedule.h \
	src/count/settings.c src/count/settings.h \
	src/count/shared_memo.c src/count/shared_memo.h \
	src/count/sibling.c src/count/sibling.h \
	src/count/sift.c src/count/sift.h \
	src/count/statistics.c src/count/statistics.h \
	src/count/strategy.c \
	src/count/tally.c src/count/tally.h \
	src/count/terms.c \
	src/count/totals.c src/count/totals.h \
	src/count/verify.c src/count/verify.h

libcli_a_SOURCES += \
	src/cli/count.c src/cli/count.h \
	src/cli/count_options.c src/cli/count_options.h \
	src/cli/estimate.c \
	src/cli/guard.c src/cli/guard.h \
	src/cli/list.c \
	src/cli/merge.c \
	src/cli/progress.c src/cli/progress.h \
	src/cli/report.c src/cli/report.h \
	src/cli/report_json.c src/cli/report_json.h \
	src/cli/report_statistics.c src/cli/report_statistics.h \
	src/cli/report_text.c src/cli/report_text.h \
	src/cli/stop.c src/cli/stop.h \
	src/cli/submit_line.c src/cli/submit_line.h

unit_tests += tests/unit/choose tests/unit/count tests/unit/list tests/unit/published \
	tests/unit/pace tests/unit/quantity tests/unit/saved_plan
cli_tests += tests/cli/choose.bats tests/cli/checkpoint.bats tests/cli/limits.bats tests/cli/verify.bats \
	tests/cli/count.bats tests/cli/estimate.bats tests/cli/ledger.bats \
	tests/cli/list.bats tests/cli/range.bats tests/cli/shards.bats
EXTRA_DIST += tests/cli/processes.bash
