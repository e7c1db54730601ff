AC_PREREQ([2.69])
AC_INIT([seaway], [1.0.0])
AC_CONFIG_SRCDIR([include/seaway/base.h])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_MACRO_DIRS([build-aux/m4])
AC_CONFIG_HEADERS([config.h])
AM_INIT_AUTOMAKE([1.16 foreign subdir-objects tar-ustar -Wall -Wno-portability])
AM_SILENT_RULES([yes])

AC_PROG_CC
AC_PROG_CXX
AM_PROG_AR
LT_INIT([disable-static])
AC_CANONICAL_HOST
AM_CONDITIONAL([CROSS_COMPILING], [test "x$cross_compiling" = xyes])
AM_CONDITIONAL([X86_64], [test "x$host_cpu" = xx86_64])
AC_DEFINE([_GNU_SOURCE], [1], [Declare the POSIX and GNU functions under -std=c11.])

dnl libseaway
AC_CHECK_HEADERS([cglm/vec3.h uthash.h], [], [AC_MSG_ERROR([cglm and uthash are needed])])
PKG_CHECK_MODULES([CONTENT], [libxxhash libutf8proc])
PKG_CHECK_MODULES([IMPORT], [yaml-0.1 libpng libtiff-4 >= 4.5 stb])
PKG_CHECK_MODULES([EXR], [OpenEXR >= 3.1.5])
IMPORT_CFLAGS=`echo " $IMPORT_CFLAGS $EXR_CFLAGS" | sed 's/ -I/ -isystem /g'`
dnl Only its C library; the others are C++.
EXR_LIBS="`$PKG_CONFIG --libs-only-L OpenEXR` -lOpenEXRCore`$PKG_CONFIG --variable=libsuffix OpenEXR`"
IMPORT_LIBS="$IMPORT_LIBS $EXR_LIBS"
AC_CHECK_LIB([csv], [csv_parse], [IMPORT_LIBS="$IMPORT_LIBS -lcsv"], [AC_MSG_ERROR([libcsv is needed])])

dnl seaway-read-mesh, the only program that links assimp
PKG_CHECK_MODULES([MESH_READER], [assimp >= 5.2 expat jansson])

dnl libseaway-client
AC_SEARCH_LIBS([dladdr], [dl])
PKG_CHECK_MODULES([NET], [libenet libsodium libzstd])
AC_CHECK_LIB([protobuf-nanopb], [pb_encode], [NET_LIBS="$NET_LIBS -lprotobuf-nanopb"],
  [AC_MSG_ERROR([nanopb is needed])])
AC_PATH_PROGS([NANOPB], [nanopb_generator.py nanopb_generator])
AC_PATH_PROG([PROTOC], [protoc])
AS_IF([test -z "$NANOPB" || test -z "$PROTOC"],
  [AC_MSG_ERROR([protoc and nanopb's generator are needed])])

dnl libseaway-sim and the programs
AC_ARG_WITH([bullet], [AS_HELP_STRING([--with-bullet=PREFIX],
  [where Bullet's C API is; --without-bullet builds only libseaway and libseaway-client])])
AS_IF([test "x$with_bullet" != xno], [
  AS_CASE([$with_bullet], [""|yes], [],
    [export PKG_CONFIG_PATH="$with_bullet/lib/pkgconfig${PKG_CONFIG_PATH:+:$PKG_CONFIG_PATH}"])
  PKG_CHECK_MODULES([BULLET], [bullet_robotics >= 3.25], [], [AC_MSG_ERROR(
    [Bullet's C API (bullet_robotics.pc) was not found. scripts/build installs it; or pass
--with-bullet=PREFIX, or --without-bullet for just the libraries that do not need it.])])
  BULLET_VERSION=`$PKG_CONFIG --modversion bullet_robotics`
  BULLET_CFLAGS=`echo " $BULLET_CFLAGS" | sed 's/ -I/ -isystem /g'`
  BULLET_LIBDIR=`$PKG_CONFIG --libs-only-L bullet_robotics | sed 's/^ *-L//; s/ .*//'`
  BULLET_LIBS="${BULLET_LIBDIR:+-L$BULLET_LIBDIR -Wl,-rpath,$BULLET_LIBDIR} -lBulletRobotics"
  AC_SUBST([BULLET_LIBDIR])
  AC_SUBST([BULLET_OPTION], [${with_bullet:+--with-bullet=$with_bullet}])
  AC_DEFINE_UNQUOTED([SW_BULLET_VERSION], ["$BULLET_VERSION"], [The version of Bullet.])
  PKG_CHECK_MODULES([PROGRAM], [libmicrohttpd jansson])
  PKG_CHECK_MODULES([WEBSOCKET], [nettle])
  AC_CHECK_LIB([wslay], [wslay_frame_recv], [WEBSOCKET_LIBS="$WEBSOCKET_LIBS -lwslay"],
    [AC_MSG_ERROR([wslay is needed])])
  PKG_CHECK_MODULES([DAEMON], [libuv libsystemd libnats >= 3.4])
  AC_CHECK_LIB([curl], [curl_multi_poll], [DAEMON_LIBS="$DAEMON_LIBS -lcurl"],
    [AC_MSG_ERROR([libcurl 7.68 or later is needed])])
  PKG_CHECK_MODULES([LUA], [lua5.4], [], [PKG_CHECK_MODULES([LUA], [lua >= 5.4 lua < 5.5])])
  LUA_CFLAGS=`echo " $LUA_CFLAGS" | sed 's/ -I/ -isystem /g'`
])
AM_CONDITIONAL([WITH_BULLET], [test "x$with_bullet" != xno])

dnl Tests and benchmarks
PKG_CHECK_MODULES([CHECK], [check], [have_check=yes], [have_check=no])
AM_CONDITIONAL([WITH_TESTS], [test "x$have_check" = xyes && test "x$with_bullet" != xno])
PKG_CHECK_MODULES([GLES], [egl glesv2], [have_gles=yes], [have_gles=no])
AM_CONDITIONAL([WITH_GLES], [test "x$have_gles" = xyes])

AC_CONFIG_FILES([Makefile
  packaging/seaway.pc packaging/seaway-client.pc packaging/seaway-sim.pc
  packaging/seaway-server.pc])
AC_OUTPUT
