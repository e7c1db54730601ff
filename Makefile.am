# One non-recursive build. Each folder's files.am appends to the lists declared here.
ACLOCAL_AMFLAGS = -I build-aux/m4

# CI sets WERROR=-Werror in the environment.
WARNINGS = -Wall -Wextra -Wshadow -Wconversion -Wstrict-prototypes -Wmissing-prototypes -Wformat=2 \
  -Werror=switch -Wvla -Wundef -Wwrite-strings -Wno-psabi $(WERROR)
# Results have the same bits everywhere only while no multiply and add are fused.
DETERMINISM = -ffp-contract=off -fno-math-errno
FOR_AVX2 = -mavx2 -DSW_BUILDING_AVX2
FOR_AVX512 = -mavx512vl -mavx512dq -mavx512bw -DSW_BUILDING_AVX512
AM_CPPFLAGS = -include config.h -I$(srcdir)/include -I$(srcdir)/src -Isrc -I$(srcdir) \
  $(CONTENT_CFLAGS) $(IMPORT_CFLAGS) $(NET_CFLAGS) $(BULLET_CFLAGS) $(PROGRAM_CFLAGS) \
  $(WEBSOCKET_CFLAGS) $(DAEMON_CFLAGS) $(LUA_CFLAGS) $(MESH_READER_CFLAGS) $(CHECK_CFLAGS)
AM_CFLAGS = -std=c11 -pthread -fvisibility=hidden $(DETERMINISM) $(WARNINGS)

kernel_sources =
kernel_simd_sources =
content_sources =
import_sources =
net_sources =
net_generated =
client_sources =
sim_sources =
sim_simd_sources =
rules_sources =
program_sources =
console_sources =
server_sources =
daemon_sources =
cli_sources =
bench_sources =
noinst_LTLIBRARIES =
check_PROGRAMS =
EXTRA_PROGRAMS =
BUILT_SOURCES =
CLEANFILES =
EXTRA_DIST = LICENSE README.md docs examples scripts

# Each layer is a convenience library; a layer's stack names it and all that it stands on.
noinst_LTLIBRARIES += libkernel.la libcontent.la libimport.la libnet.la libclient.la
libkernel_la_SOURCES = $(kernel_sources) $(kernel_simd_sources)
libcontent_la_SOURCES = $(content_sources)
libimport_la_SOURCES = $(import_sources)
libnet_la_SOURCES = $(net_sources)
nodist_libnet_la_SOURCES = $(net_generated)
libclient_la_SOURCES = $(client_sources)
if X86_64
noinst_LTLIBRARIES += libkernel_avx2.la libkernel_avx512.la
libkernel_avx2_la_SOURCES = $(kernel_simd_sources)
libkernel_avx2_la_CFLAGS = $(AM_CFLAGS) $(FOR_AVX2)
libkernel_avx512_la_SOURCES = $(kernel_simd_sources)
libkernel_avx512_la_CFLAGS = $(AM_CFLAGS) $(FOR_AVX512)
libkernel_la_LIBADD = libkernel_avx2.la libkernel_avx512.la
endif
content_stack = libcontent.la libkernel.la $(CONTENT_LIBS) -lm
import_stack = libimport.la $(content_stack) $(IMPORT_LIBS)
net_stack = libnet.la $(content_stack) $(NET_LIBS)
client_stack = libclient.la $(net_stack)
# libBulletRobotics exports an older ENet of its own, so the real one must come before it.
sim_stack = libsim.la libimport.la $(net_stack) $(IMPORT_LIBS) $(BULLET_LIBS)
program_stack = libconsole.la libprogram.la librules.la libclient.la $(sim_stack) $(PROGRAM_LIBS) \
  $(LUA_LIBS)
server_stack = libserver.la $(program_stack) $(WEBSOCKET_LIBS)

# The client, simulation and server libraries each hold their own copy of the kernel, which has no global
# state, so that no library exports anything but the public functions.
LIBRARY_FLAGS = -version-info 0:0:0 -Wl,--exclude-libs,libprotobuf-nanopb.a
lib_LTLIBRARIES = libseaway.la libseaway-client.la
libseaway_la_SOURCES =
libseaway_la_LIBADD = $(import_stack)
libseaway_la_LDFLAGS = $(LIBRARY_FLAGS)
libseaway_client_la_SOURCES =
libseaway_client_la_LIBADD = $(client_stack)
libseaway_client_la_LDFLAGS = $(LIBRARY_FLAGS)
pkginclude_HEADERS = include/seaway/base.h include/seaway/body.h include/seaway/command.h \
  include/seaway/value.h include/seaway/transport.h include/seaway/water.h include/seaway/world.h
pkgconfigdir = $(libdir)/pkgconfig
pkgconfig_DATA = packaging/seaway.pc packaging/seaway-client.pc

if WITH_BULLET
noinst_LTLIBRARIES += libsim.la librules.la libprogram.la libconsole.la libserver.la
libsim_la_SOURCES = $(sim_sources) $(sim_simd_sources)
if X86_64
noinst_LTLIBRARIES += libsim_avx2.la libsim_avx512.la
libsim_avx2_la_SOURCES = $(sim_simd_sources)
libsim_avx2_la_CFLAGS = $(AM_CFLAGS) $(FOR_AVX2)
libsim_avx512_la_SOURCES = $(sim_simd_sources)
libsim_avx512_la_CFLAGS = $(AM_CFLAGS) $(FOR_AVX512)
libsim_la_LIBADD = libsim_avx2.la libsim_avx512.la
endif
librules_la_SOURCES = $(rules_sources)
libprogram_la_SOURCES = $(program_sources)
libconsole_la_SOURCES = $(console_sources)
libserver_la_SOURCES = $(server_sources)
lib_LTLIBRARIES += libseaway-sim.la
libseaway_sim_la_SOURCES =
libseaway_sim_la_LIBADD = $(sim_stack)
libseaway_sim_la_LDFLAGS = $(LIBRARY_FLAGS)
pkginclude_HEADERS += include/seaway/sim.h
pkgconfig_DATA += packaging/seaway-sim.pc
lib_LTLIBRARIES += libseaway-server.la
libseaway_server_la_SOURCES =
libseaway_server_la_LIBADD = libserver.la libprogram.la librules.la $(sim_stack) $(PROGRAM_LIBS) \
  $(LUA_LIBS) $(WEBSOCKET_LIBS)
libseaway_server_la_LDFLAGS = $(LIBRARY_FLAGS) -Wl,--no-undefined
pkginclude_HEADERS += include/seaway/server.h
pkgconfig_DATA += packaging/seaway-server.pc

bin_PROGRAMS = seawayd seaway
seawayd_SOURCES = $(daemon_sources)
seawayd_LDADD = $(server_stack) $(DAEMON_LIBS)
seaway_SOURCES = $(cli_sources)
seaway_LDADD = $(program_stack)
endif

test_support = tests/support/check_main.c tests/support/spare_connections.c \
  tests/support/test.h tests/support/vectors.h
counting_support = tests/support/allocations.c tests/support/allocations.h
counting_flags = -Wl,--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=strdup
TESTS = $(check_PROGRAMS)
AM_TESTS_ENVIRONMENT = export SEAWAY_SOURCE='$(abs_srcdir)' SEAWAY_BUILD='$(abs_builddir)';

include src/kernel/files.am
include src/kernel/water/files.am
include src/kernel/body/files.am
include src/kernel/geometry/files.am
include src/kernel/person/files.am
include src/kernel/solver/files.am
include src/kernel/island/files.am
include src/kernel/visual/files.am
include src/content/files.am
include src/import/files.am
include src/import/mesh/reader/files.am
include src/net/files.am
include src/net/snapshot/files.am
include src/client/files.am
include src/sim/files.am
include src/replay/files.am
include src/rules/files.am
include src/program/files.am
include src/server/files.am
include src/server/cluster/files.am
include src/server/routing/files.am
include src/inspector/files.am
include src/cli/files.am
include src/cli/trials/files.am
include bench/files.am
include packaging/files.am
include tests/files.am
include tests/cluster/files.am
include tests/cross/files.am
include tests/fuzz/files.am
include tests/sessions/files.am
include tests/sim/files.am

.PHONY: bench generated print-compile-flags

# Automake makes these first only for `all`, `check` and `install`.
generated: config.h $(BUILT_SOURCES)

print-compile-flags:
	@echo $(DEFS) $(DEFAULT_INCLUDES) $(AM_CPPFLAGS) $(AM_CFLAGS)
