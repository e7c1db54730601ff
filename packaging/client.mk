# What the client is made of on platforms other than Linux. Set OUT, the build folder, and PLATFORM,
# then include this from the top of the tree. `scripts/debian-source` fetches the libraries.
include packaging/sources.mk

# A file NAME_$(PLATFORM).c takes the place of NAME_posix.c.
ported = $(foreach file,$(1),$(or $(wildcard $(filter-out $(file),$(file:_posix.c=_$(PLATFORM).c))),$(file)))

# Enough for water and bodies; and then all of the client.
world_sources := $(call ported,$(filter-out src/content/script_file.c, \
  $(call listed,kernel_sources) $(simd_sources) $(call listed,content_sources)))
client_sources := $(world_sources) src/import/absent.c \
  $(call ported,$(call listed,net_sources) $(call listed,client_sources))

# With world_sources and utf8proc, the program that prints tests/cross/golden.txt.
hashes_sources := tests/cross/hashes.c tests/cross/people.c tests/cross/from_items.c

deps := .deps/sources
enet_sources := $(addprefix $(deps)/enet/,callbacks.c host.c list.c packet.c peer.c protocol.c)
nanopb_sources := $(addprefix $(deps)/nanopb/pb_,common.c decode.c encode.c)
utf8proc_sources := $(deps)/utf8proc/utf8proc.c
zstd_sources := $(addprefix $(deps)/libzstd/lib/, \
  common/entropy_common.c common/error_private.c common/fse_decompress.c common/xxhash.c \
  common/zstd_common.c decompress/huf_decompress.c decompress/zstd_ddict.c \
  decompress/zstd_decompress.c decompress/zstd_decompress_block.c)

# libsodium's portable code: what we call, and then what only sodium_init names.
sodium := $(deps)/libsodium/src/libsodium
sodium_used := $(addprefix $(sodium)/, \
  crypto_aead/chacha20poly1305/sodium/aead_chacha20poly1305.c \
  crypto_aead/xchacha20poly1305/sodium/aead_xchacha20poly1305.c \
  crypto_core/hchacha20/core_hchacha20.c \
  crypto_generichash/crypto_generichash.c crypto_generichash/blake2b/ref/generichash_blake2b.c \
  crypto_generichash/blake2b/ref/blake2b-ref.c crypto_generichash/blake2b/ref/blake2b-compress-ref.c \
  crypto_kdf/crypto_kdf.c crypto_kdf/blake2b/kdf_blake2b.c \
  crypto_onetimeauth/poly1305/onetimeauth_poly1305.c crypto_onetimeauth/poly1305/donna/poly1305_donna.c \
  crypto_stream/chacha20/stream_chacha20.c crypto_stream/chacha20/ref/chacha20_ref.c \
  crypto_verify/sodium/verify.c \
  randombytes/randombytes.c randombytes/sysrandom/randombytes_sysrandom.c \
  sodium/codecs.c sodium/core.c sodium/runtime.c sodium/utils.c)
sodium_sources := $(sodium_used) $(addprefix $(sodium)/, \
  crypto_core/ed25519/ref10/ed25519_ref10.c crypto_core/salsa/ref/core_salsa_ref.c \
  crypto_pwhash/argon2/argon2-core.c crypto_pwhash/argon2/argon2-fill-block-ref.c \
  crypto_pwhash/argon2/blake2b-long.c \
  crypto_scalarmult/curve25519/scalarmult_curve25519.c crypto_scalarmult/curve25519/ref10/x25519_ref10.c \
  crypto_stream/salsa20/stream_salsa20.c crypto_stream/salsa20/ref/salsa20_ref.c)

# Make these before any object.
generated := $(OUT)/net/seaway.pb.h $(OUT)/headers/sodium/version.h

library_flags := -DSODIUM_STATIC -DUTF8PROC_STATIC -isystem $(OUT)/headers \
  $(addprefix -isystem ,$(deps)/enet/include $(deps)/nanopb $(deps)/utf8proc $(deps)/libzstd/lib \
  $(sodium)/include $(sodium)/include/sodium)
sodium_flags := -DCONFIGURED=1 -DNATIVE_LITTLE_ENDIAN -fno-strict-aliasing -fno-strict-overflow
zstd_flags := -DZSTD_DISABLE_ASM -DZSTD_LEGACY_SUPPORT=0 -DZSTD_TRACE=0 -DDYNAMIC_BMI2=0 \
  -DHUF_FORCE_DECOMPRESS_X1 -DZSTD_FORCE_DECOMPRESS_SEQUENCES_SHORT
seaway_flags := -std=c11 $(DETERMINISM) -D_GNU_SOURCE -DPACKAGE_VERSION='"$(VERSION)"' \
  -Iinclude -Isrc -I. -I$(OUT) $(library_flags)

$(OUT)/net/seaway.pb.h: proto/seaway.proto src/net/seaway.options
	mkdir -p $(@D)
	protoc -Iproto -o $(@D)/seaway.pb $<
	$$(command -v nanopb_generator.py || echo nanopb_generator) -q -f src/net/seaway.options \
	  -D $(@D) $(@D)/seaway.pb
$(OUT)/net/seaway.pb.c: $(OUT)/net/seaway.pb.h

# The libraries that are only headers come from this machine, without the rest of /usr/include.
# No one reads the version numbers of libsodium that its configure would fill in.
$(OUT)/headers/sodium/version.h:
	mkdir -p $(@D)
	ln -sf $(addprefix /usr/include/,cglm uthash.h utlist.h xxhash.h) $(OUT)/headers
	sed 's/@[A-Z_]*@//' $(sodium)/include/sodium/version.h.in >$@
