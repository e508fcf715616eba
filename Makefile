# A wrapper: it configures into $(BUILD) on first use, then runs the real make there.
# GNUmakefile.am is the build itself. CONFIGURE_FLAGS holds options for configure. Variables on the
# command line are passed on, as in `make install prefix=DIR DESTDIR=STAGE`. After ./configure in
# this folder, GNU make reads the GNUmakefile that it wrote, and not this file.
BUILD ?= build
CONFIGURE_FLAGS ?=
MAKEFLAGS += --no-builtin-rules --no-print-directory

# Several goals run one after the other; the real make is parallel within each.
.NOTPARALLEL:
.DELETE_ON_ERROR:
.PHONY: all abi-baseline distclean source-lists static
all: $(BUILD)/GNUmakefile
	@$(MAKE) -C $(BUILD) $@

.DEFAULT:
	@$(MAKE) -s $(BUILD)/GNUmakefile
	@$(MAKE) -C $(BUILD) $@

# BSD make runs this before any goal, and GNU make never does.
.BEGIN:
	@echo "This project needs GNU make. Run gmake instead." >&2; exit 1

# A build of its own, as Nettle's licence puts conditions on a program that holds it.
static:
	@$(MAKE) BUILD=$(BUILD)-static bundlectl-static \
		CONFIGURE_FLAGS="--disable-shared --without-nettle $(CONFIGURE_FLAGS)"
	@echo "Made $(BUILD)-static/bundlectl-static"

distclean:
	@for build in $(BUILD) $(BUILD)-static; do \
		[ -f $$build/GNUmakefile ] || continue; \
		$(MAKE) -C $$build $@ && find $$build -type d -empty -delete || exit; \
	done

# Records the present ABI as the one that later builds must keep.
abi-baseline:
	tools/abi renew

# Run this after `git add` or `git rm` of a file.
source-lists:
	tools/list-sources renew

configure:
	autoreconf --install

$(BUILD)/GNUmakefile: | configure
	mkdir -p $(BUILD) && cd $(BUILD) && "$(CURDIR)/configure" --quiet $(CONFIGURE_FLAGS)
