# A wrapper: it configures into $(BUILD) on first use, then runs the real make there.
# GNUmakefile.am is the build itself. CONFIGURE_FLAGS holds options for configure.
BUILD ?= build
CONFIGURE_FLAGS ?=

# Several goals run one after the other; the real make is parallel within each.
.NOTPARALLEL:
.PHONY: all FORCE
all: $(BUILD)/GNUmakefile
	@$(MAKE) --no-print-directory -C $(BUILD) $@

.DEFAULT:
	@$(MAKE) --no-print-directory $(BUILD)/GNUmakefile
	@$(MAKE) --no-print-directory -C $(BUILD) $@

sources.am: FORCE
	@tools/list-sources | cmp -s - $@ || tools/list-sources >$@

configure: | sources.am
	mkdir -p build-aux/m4 && autoreconf --install

$(BUILD)/GNUmakefile: | configure
	mkdir -p $(BUILD) && cd $(BUILD) && "$(CURDIR)/configure" --quiet $(CONFIGURE_FLAGS)
