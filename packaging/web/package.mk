# The client as WebAssembly, in an npm package. packaging/web/build runs this.
OUT := build-web
PLATFORM := web
.PHONY: archive print-archive
archive:
include packaging/client.mk
.DELETE_ON_ERROR:

# Starting emcc takes as long as compiling most files, so it only links, and says how to call Clang.
clang := $(shell em-config LLVM_ROOT)/clang$(addprefix -,$(filter-out None,$(shell em-config CLANG_ADD_VERSION)))
compiler := $(shell command -v ccache) $(clang) $(shell emcc --cflags)
# No -mbulk-memory: with it every small copy is a call into the engine.
flags := -DNDEBUG -msimd128 -mnontrapping-fptoint -msign-ext
own_flags := $(seaway_flags) $(WARNINGS) -fvisibility=hidden -DXXH_INLINE_ALL
# The module needs none of Emscripten's JavaScript: engines/web/lib/core.js has its few imports.
# With the stack first, an overflow traps.
link := emcc -Os $(flags) -sALLOW_MEMORY_GROWTH -sINITIAL_MEMORY=4MB -sTOTAL_STACK=1MB

# engines/web/glue/platform.c takes the place of these.
absent := src/content/normalise.c src/net/sockets_posix.c src/net/transports/both.c src/net/transports/enet% \
  $(sodium)/randombytes/% $(sodium)/sodium/core.c

objects_of = $(patsubst %.c,$(OUT)/objects/%.o,$(patsubst $(deps)/%,%,$(filter-out $(absent),$(1))))
world_objects := $(call objects_of,$(world_sources))
objects := $(sort $(world_objects) $(OUT)/objects/seaway.pb.o $(call objects_of,$(client_sources) \
  $(wildcard engines/common/*.c engines/web/glue/*.c) $(nanopb_sources) $(sodium_used) $(zstd_sources)))
hashes_objects := $(call objects_of,$(hashes_sources) $(utf8proc_sources)) \
  $(OUT)/objects/src/content/normalise.o

$(objects) $(hashes_objects): packaging/web/package.mk packaging/client.mk configure.ac | $(generated)
$(call objects_of,$(sodium_used)): flags += $(sodium_flags)
$(call objects_of,$(zstd_sources)): flags += $(zstd_flags) -DZSTD_NO_INLINE

# What a frame spends its time in is built for speed, and the rest for size.
level := -Oz
$(OUT)/objects/src/kernel/%.o $(OUT)/objects/src/client/replica/%.o $(OUT)/objects/libsodium/%.o \
  $(OUT)/objects/engines/web/glue/bodies.o: level := -Os
$(call objects_of,$(filter-out src/kernel/solver/%,$(simd_sources))): level := -O2
# These run only as content arrives, or for a request.
seldom := $(addprefix src/kernel/,tables/% body/gear/check.c \
  $(patsubst %,body/%.c,facets floats lines model panels proportions sections traits) \
  $(patsubst %,water/%.c,basin river_build spectrum store versions))
$(call objects_of,$(filter $(seldom),$(world_sources))): level := -Oz
# Otherwise it holds four copies of the forces on facets, which are 15 KB of the download.
$(call objects_of,src/kernel/body/hull.c): flags += -Dalways_inline=

compile = mkdir -p $(@D) && $(compiler) $(level) $(flags) -MMD -MP -c -o $@
$(OUT)/objects/%.o: %.c
	$(compile) $(own_flags) $<
$(OUT)/objects/%.o: $(deps)/%.c
	$(compile) $(library_flags) -w $<
$(OUT)/objects/seaway.pb.o: $(OUT)/net/seaway.pb.c
	$(compile) $(own_flags) $<

# Emscripten takes our imports for undefined symbols. A true one fails as soon as the module loads.
$(OUT)/seaway.wasm: $(objects)
	$(link) -sSTANDALONE_WASM --no-entry -sERROR_ON_UNDEFINED_SYMBOLS=0 -sWARN_ON_UNDEFINED_SYMBOLS=0 \
	  -o $@ $^

$(OUT)/hashes.js: $(hashes_objects) $(world_objects)
	$(link) -O1 -sNODERAWFS -sEXIT_RUNTIME -o $@ $^

notices := libsodium=$(deps)/libsodium/LICENSE nanopb=$(deps)/nanopb/LICENSE.txt \
  zstd=$(deps)/libzstd/LICENSE \
  cglm=/usr/share/doc/libcglm-dev/copyright uthash=/usr/share/doc/uthash-dev/copyright \
  xxhash=/usr/share/doc/libxxhash-dev/copyright emscripten=/usr/share/doc/emscripten/copyright

package := $(OUT)/package
archive := dist/seaway-client-$(VERSION).tgz
scripts := engines/web/index.js engines/web/index.d.ts $(wildcard engines/web/lib/*.js) \
  packaging/web/three.mjs $(wildcard engines/web/three/* web/*.js web/*/*.js web/glsl/*)

archive: $(archive)
$(archive): $(OUT)/seaway.wasm $(scripts) engines/web/package.json packaging/web/assemble.mjs \
  shaders/seaway.glsl docs/browsers.md LICENSE
	rm -rf $(package)
	mkdir -p $(@D) $(package)/lib $(package)/licenses
	cp $(OUT)/seaway.wasm engines/web/index.js engines/web/index.d.ts LICENSE $(package)
	cp engines/web/lib/*.js $(package)/lib
	sed -E 's/\[([^]]*)\]\([^)]*\)/\1/g' docs/browsers.md >$(package)/README.md
	for notice in $(notices); do cp $${notice#*=} $(package)/licenses/$${notice%=*}.txt || exit; done
	node packaging/web/assemble.mjs $(package) $(VERSION)
	node packaging/web/three.mjs $(package)/three
	cd $(package) && npm pack --silent --pack-destination $(abspath $(@D)) >/dev/null

print-archive:
	@echo $(archive)

-include $(objects:.o=.d) $(hashes_objects:.o=.d)
