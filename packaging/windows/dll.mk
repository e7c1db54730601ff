# The client as one DLL for 64-bit Windows. packaging/windows/build runs this.
OUT := build-windows
PLATFORM := windows
archive := dist/seaway-client-windows-x64.zip
$(archive):
include packaging/client.mk

tools := x86_64-w64-mingw32-
# GCC does not align the stack for 32-byte vectors on Windows (its bug 54412), so the assembler
# must turn its aligned moves into unaligned ones.
flags := -O2 -D_WIN32_WINNT=0x0601 -DWIN32_LEAN_AND_MEAN -Wa,-muse-unaligned-vector-move
# mingw-w64's own printf is C99's. The one that Windows ships is not.
own_flags := $(seaway_flags) $(WARNINGS) -D__USE_MINGW_ANSI_STDIO=1 -DSW_PRINTF_DIALECT=gnu_printf \
  -isystem packaging/windows/include
link := $(tools)gcc -static -s -Wl,--dynamicbase,--high-entropy-va,--nxcompat,--no-insert-timestamp

cc := $(tools)gcc
ar := $(tools)ar
enet_platform := win32
recipe := packaging/windows/dll.mk packaging/windows/include/math.h
notices := mingw-w64=/usr/share/doc/mingw-w64-common/copyright \
  libgcc=/usr/share/doc/gcc-mingw-w64-base/copyright
include packaging/native.mk

comma := ,
$(OUT)/objects/version.o: packaging/windows/version.rc configure.ac
	mkdir -p $(@D)
	$(tools)windres -DVERSION=$(VERSION) -DNUMBERS=$(subst .,$(comma),$(VERSION)),0 -o $@ $<

$(OUT)/seaway-client.def: packaging/symbols
	mkdir -p $(@D)
	{ printf 'LIBRARY seaway-client.dll\nEXPORTS\n'; sed -n 's/^libseaway-client //p' $<; } >$@

$(OUT)/seaway-client.dll: $(objects) $(OUT)/objects/version.o $(OUT)/seaway-client.def
	$(link) -shared -Wl,-Map,$(@:.dll=.map) -o $@ $^ -lws2_32 -lwinmm

# In Microsoft's own format, which every linker reads. GNU's is not safe with /OPT:REF.
$(OUT)/seaway-client.lib: $(OUT)/seaway-client.def
	lld-link /machine:x64 /def:$< /out:$@

$(OUT)/hashes.exe: $(hashes_objects) $(world_objects)
	$(link) -o $@ $^

package := $(OUT)/package
$(archive): $(addprefix $(OUT)/,seaway-client.dll seaway-client.lib seaway-client.def licenses shaders) \
  $(client_headers) examples/client.c docs/windows.md LICENSE
	rm -rf $(package) $@
	mkdir -p $(@D) $(package)/include/seaway
	cp -R $(filter $(OUT)/%,$^) examples/client.c $(package)
	cp $(client_headers) $(package)/include/seaway
	sed -E 's/\[([^]]*)\]\([^)]*\)/\1/g' docs/windows.md >$(package)/README.md
	cp LICENSE $(package)/LICENSE.txt
	cd $(package) && find * -type f | LC_ALL=C sort | zip -qX9 $(abspath $@) -@
