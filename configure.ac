AC_INIT([libbundlelife], [1.1.0])
AC_CONFIG_SRCDIR([include/bundlelife.h])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_MACRO_DIR([build-aux/m4])
AC_CONFIG_HEADERS([config.h])
AM_INIT_AUTOMAKE([foreign no-define subdir-objects tar-ustar -Wall -Wno-portability])
AM_SILENT_RULES([yes])

AC_PROG_CC
AM_PROG_AR
AC_PROG_LN_S
AC_SYS_LARGEFILE
LT_INIT([pic-only])
AM_CONDITIONAL([VERSION_SCRIPT], [test "$with_gnu_ld" = yes])

dnl On x86, this pass of GCC 12.2 can drop a load that the test in `a & b ? b : 0` still needs, and
dnl the test then reads a stale register. Register allocation decides where, so no source is safe.
AC_MSG_CHECKING([whether $CC accepts -fno-peephole2])
given_cflags=$CFLAGS
CFLAGS="$CFLAGS -fno-peephole2"
AC_COMPILE_IFELSE([AC_LANG_SOURCE([[extern int any;]])], [SAFE_CFLAGS=-fno-peephole2], [SAFE_CFLAGS=])
CFLAGS=$given_cflags
AC_MSG_RESULT([${SAFE_CFLAGS:-no}])
AC_SUBST([SAFE_CFLAGS])

PKG_PROG_PKG_CONFIG
AC_ARG_WITH([nettle],
	[AS_HELP_STRING([--without-nettle],
		[have libsodium compute SHA-256, which is slower, but keeps LGPL code out
		 @<:@default: use Nettle if it is installed@:>@])],
	[], [PKG_CHECK_EXISTS([nettle], [with_nettle=yes], [with_nettle=no])])
AC_SUBST([DEPS_MODULES], ['jansson >= 2.14 libsodium libutf8proc yaml-0.1'])
AS_IF([test "$with_nettle" != no], [
	DEPS_MODULES="$DEPS_MODULES nettle"
	AC_DEFINE([HAVE_NETTLE], [1], [Define to 1 to have Nettle compute SHA-256.])])
PKG_CHECK_MODULES([DEPS], [$DEPS_MODULES])
# Asked for when the tests are built, so that Check may be installed after configure has run.
AC_SUBST([CHECK_CFLAGS], ['$(shell $(PKG_CONFIG) --cflags check)'])
AC_SUBST([CHECK_LIBS], ['$(shell $(PKG_CONFIG) --libs check)'])
PKG_INSTALLDIR

AC_CHECK_FUNCS([pthread_attr_setaffinity_np statx sync_file_range])

AC_ARG_ENABLE([shared-bundlectl],
	[AS_HELP_STRING([--enable-shared-bundlectl],
		[link the installed bundlectl to the shared library, as distributions want
		 @<:@default: it holds the library, and starts sooner@:>@])])
AS_IF([test "$enable_shared_bundlectl$enable_shared" = yesno],
	[AC_MSG_ERROR([--enable-shared-bundlectl needs the shared library])])
AM_CONDITIONAL([SHARED_BUNDLECTL], [test "$enable_shared_bundlectl" = yes])

AC_CONFIG_FILES([GNUmakefile])
AC_OUTPUT
