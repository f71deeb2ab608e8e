# CONTRIBUTING.md describes the targets. Everything is built under .build/.

BUILD := $(CURDIR)/.build
export R_LIBS := $(BUILD)/library$(if $(R_LIBS),:$(R_LIBS))
JOBS := -j2
PYTHON := /usr/bin/python3
INSTALLED := $(BUILD)/library/isoroc/DESCRIPTION

CORE := $(wildcard inst/include/isoroc/*.h)
GLUE := $(filter-out src/RcppExports.cpp,$(wildcard src/*.cpp))
CPP_TESTS := $(wildcard tests/cpp/*.cpp)
CPP_CASES := $(filter-out tests/cpp/main.cpp,$(CPP_TESTS))
CPP_SOURCES := $(CORE) $(GLUE) $(wildcard src/*.h tests/cpp/*.h) $(CPP_TESTS) \
  tools/linking/src/area.cpp
WARNINGS := -Wall -Wextra -Wpedantic -Wshadow -Werror
# The analyser's deep mode takes minutes for each file: `make tidy DEPTH=deep`.
DEPTH := shallow
ANALYSIS := -Xclang -analyzer-config -Xclang mode=$(DEPTH)
R_HEADERS = $(shell Rscript tools/include-flags.R)

.PHONY: demo paper test test-r test-cpp test-engines test-linking test-files \
  install bench coverage lint tidy check check-bare check-current docs site format clean

demo: install
	@tools/setup.sh demo
	Rscript tools/demo.R demo-output

paper: install
	$(if $(and $(DATA),$(OUT)),,$(error Usage: make paper DATA=folder OUT=file.csv))
	OPENBLAS_NUM_THREADS=1 Rscript tools/paper.R "$(DATA)" "$(OUT)"

test: test-cpp test-r

# With a larger heap, R collects garbage less often. Tests run once, so compiling
# them does not pay.
test-r: install
	@tools/setup.sh test
	R_NSIZE=3M R_VSIZE=128M R_GC_MEM_GROW=3 R_ENABLE_JIT=0 Rscript tools/test.R

test-engines:
	tools/test-engines.sh $(ENGINES)

install: $(INSTALLED)

# The folders count too, so that a deleted file is noticed.
$(INSTALLED): DESCRIPTION NAMESPACE $(shell find R man inst) src/Makevars \
  $(wildcard src/*.cpp src/*.h) tools/install.sh
	@tools/setup.sh run
	tools/install.sh $(BUILD)
	@touch $@

# Each flavour of the Catch2 suite has its own flags and folder.
FLAVOUR := plain
# At -O1, gcc takes an empty std::optional for an uninitialised value.
FLAGS_plain := -O1 -Wno-maybe-uninitialized
FLAGS_thread := $(FLAGS_plain) -fsanitize=thread
FUSED := -ffp-contract=fast $(if $(filter x86_64,$(shell uname -m)),-mfma)
FLAGS_fma := -O2 $(FUSED)
# gcc fuses multiply and add only with these optimisations.
FLAGS_address := $(FLAGS_plain) -fexpensive-optimizations $(FUSED) \
  -fsanitize=address,undefined -fno-sanitize-recover=all
CPP_BUILD := $(BUILD)/cpp-$(FLAVOUR)
CPP_FLAGS := -std=c++17 -pthread $(FLAGS_$(FLAVOUR))

test-cpp:
	@tools/setup.sh catch
	@$(MAKE) $(JOBS) --no-print-directory $(CPP_BUILD)/tests
	$(CPP_BUILD)/tests

$(CPP_BUILD)/tests: $(CPP_BUILD)/main.o $(CPP_BUILD)/all.o
	$(CXX) $(CPP_FLAGS) $^ -o $@

$(CPP_BUILD)/main.o: tests/cpp/main.cpp
	@mkdir -p $(@D)
	$(CXX) $(CPP_FLAGS) -O0 -isystem $(BUILD)/include -c $< -o $@

# All tests are compiled as one file, so that Catch2 and the core are compiled
# once. Their headers come first, and then each has a namespace of its own.
$(CPP_BUILD)/all.cpp: tests/cpp $(CPP_CASES)
	@mkdir -p $(@D)
	@grep -h '^#include' $(CPP_CASES) | sort -u >$@
	@$(foreach file,$(CPP_CASES),printf 'namespace %s {\n#include "%s"\n}\n' \
	  $(basename $(notdir $(file))) $(notdir $(file)) >>$@;)

$(CPP_BUILD)/all.o: $(CPP_BUILD)/all.cpp $(CORE) $(wildcard tests/cpp/*.h)
	$(CXX) $(CPP_FLAGS) $(WARNINGS) -Iinst/include -Itests/cpp \
	  -isystem $(BUILD)/include -c $< -o $@

test-linking: install
	R CMD INSTALL --preclean --clean --library=$(BUILD)/library tools/linking
	Rscript tools/linking/check.R

test-files: install
	@tools/setup.sh bit64 dplyr jsonlite
	@$(PYTHON) -c 'import jsonschema' 2>/dev/null || tools/setup.sh apt python3-jsonschema
	Rscript tools/reader/check.R $(BUILD)/rule-files
	$(PYTHON) -B tools/reader/check.py $(BUILD)/rule-files

bench:
	tools/bench/run.sh $(PARTS)

coverage:
	@tools/setup.sh Imports LinkingTo Suggests covr
	Rscript -e 'covr::package_coverage()'

lint: install
	@tools/setup.sh lint
	clang-format --dry-run --Werror $(CPP_SOURCES)
	Rscript tools/lint.R
	Rscript tools/layers.R
	Rscript tools/generate.R --check

tidy:
	@tools/setup.sh lint
	printf '%s\n' $(CORE) | xargs -P2 -n1 $(CXX) -std=c++17 -fsyntax-only -xc++ \
	  $(WARNINGS) -Wconversion -Iinst/include
	@# As one file, since most of the time goes to Rcpp's headers.
	@mkdir -p $(BUILD)
	cat $(filter src/scorers.cpp,$(GLUE)) $(filter-out src/scorers.cpp,$(GLUE)) >$(BUILD)/glue.cpp
	clang-tidy --quiet $(BUILD)/glue.cpp -- -std=c++17 \
	  $(WARNINGS) $(ANALYSIS) -Isrc -Iinst/include $(R_HEADERS)

check:
	@tools/setup.sh check
	tools/check.sh $(BUILD)/check

check-bare:
	@tools/setup.sh check
	_R_CHECK_DEPENDS_ONLY_=true tools/check.sh $(BUILD)/check-bare

check-current:
	bash -c 'source tools/current-r.sh && install_current_r && \
	  in_current_r tools/check.sh $(BUILD)/check-current'

docs:
	@tools/setup.sh lint
	Rscript -e 'Rcpp::compileAttributes()'
	@$(MAKE) --no-print-directory install
	Rscript tools/generate.R

site: install
	@tools/setup.sh Suggests pkgdown
	Rscript -e 'options(pkgdown.internet = FALSE)' \
	  -e 'pkgdown::build_site(override = list(destination = "$(BUILD)/site"), install = FALSE, new_process = FALSE)'

format:
	clang-format -i $(CPP_SOURCES)
	air format .

clean:
	rm -rf $(BUILD) demo-output src/*.o src/*.so
