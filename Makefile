# A wrapper: it configures into $(BUILD) on first use, then runs the real make there.
# GNUmakefile.am is the build itself. CONFIGURE_FLAGS holds options for configure. Variables on the
# command line are passed on, as in `make install prefix=DIR DESTDIR=STAGE`.
BUILD ?= build
CONFIGURE_FLAGS ?=
MAKEFLAGS += --no-builtin-rules --no-print-directory

# Several goals run one after the other; the real make is parallel within each.
.NOTPARALLEL:
.DELETE_ON_ERROR:
.PHONY: all abi-baseline FORCE
all: $(BUILD)/GNUmakefile
	@$(MAKE) -C $(BUILD) $@

.DEFAULT:
	@$(MAKE) -s $(BUILD)/GNUmakefile
	@$(MAKE) -C $(BUILD) $@

# Records the present ABI as the one that later builds must keep.
abi-baseline:
	tools/abi renew

sources.am: FORCE
	@tools/list-sources | cmp -s - $@ || tools/list-sources >$@

configure: | sources.am
	mkdir -p build-aux/m4 && autoreconf --install

$(BUILD)/GNUmakefile: | configure
	mkdir -p $(BUILD) && cd $(BUILD) && "$(CURDIR)/configure" --quiet $(CONFIGURE_FLAGS)
