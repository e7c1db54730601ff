# The client as one library for players' x64 Linux, which needs only the C library.
# packaging/linux/build runs this.
OUT := build-linux
PLATFORM := linux
archive := dist/seaway-client-linux-x64.zip
$(archive):
include packaging/client.mk

# A game may hold its own ENet or zstd, so ours are hidden.
flags := -O2 -fPIC -fvisibility=hidden -fstack-protector-strong -isystem packaging/linux/include
own_flags := $(seaway_flags) $(WARNINGS)
zstd_flags += -DZSTDLIB_VISIBLE= -DZSTDERRORLIB_VISIBLE=
# What their configure scripts would find.
sodium_flags += -D_GNU_SOURCE $(addprefix -DHAVE_,ATOMIC_OPS EXPLICIT_BZERO GETRANDOM NANOSLEEP \
  SYS_RANDOM_H TI_MODE)
enet_flags := $(addprefix -DHAS_,FCNTL GETADDRINFO GETNAMEINFO INET_NTOP INET_PTON MSGHDR_FLAGS POLL \
  SOCKLEN_T)

cc := x86_64-linux-gnu-gcc
ar := x86_64-linux-gnu-ar
enet_platform := unix
recipe := packaging/linux/library.mk $(addprefix packaging/linux/include/,math.h sys/stat.h)
notices := libgcc=/usr/share/doc/libgcc-s1/copyright
include packaging/native.mk

$(OUT)/exports.map: packaging/symbols
	mkdir -p $(@D)
	{ echo '{ global:'; sed -n 's/^libseaway-client \(.*\)/\1;/p' $<; echo 'local: *; };'; } >$@

$(OUT)/libseaway-client.so: $(objects) $(OUT)/exports.map
	$(cc) -shared -s -static-libgcc -Wl,-soname,$(@F),--version-script,$(OUT)/exports.map \
	  -Wl,--no-undefined,--no-undefined-version,-z,relro,-z,now,-Map,$(@:.so=.map) -o $@ $(objects) -lm

package := $(OUT)/package
$(archive): $(addprefix $(OUT)/,libseaway-client.so libseaway-client.a licenses shaders) $(client_headers) \
  examples/client.c LICENSE
	rm -rf $(package) $@
	mkdir -p $(@D) $(package)/include/seaway
	cp -R $(filter $(OUT)/%,$^) examples/client.c $(package)
	cp $(client_headers) $(package)/include/seaway
	cp LICENSE $(package)/LICENSE.txt
	cd $(package) && find * -type f | LC_ALL=C sort | zip -qX9 $(abspath $@) -@
