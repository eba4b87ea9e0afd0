AC_PREREQ([2.69])
AC_INIT([opencudart], [0.2.0])
AC_CONFIG_SRCDIR([lib/local.am])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_MACRO_DIRS([m4])
AM_INIT_AUTOMAKE([1.16 foreign subdir-objects tar-ustar -Wall -Wno-portability])
AM_SILENT_RULES([yes])

AC_PROG_CC
AC_PROG_CXX
AM_PROG_AR
AC_CHECK_TOOL([OBJCOPY], [objcopy])
AM_PATH_PYTHON([3.8], [], [:])
LT_INIT([disable-static])
AM_CONDITIONAL([X86_64], [test "$host_cpu" = x86_64])

AC_ARG_ENABLE([werror],
  [AS_HELP_STRING([--enable-werror], [make the compiler's warnings errors])])
AS_IF([test "$enable_werror" = yes], [AC_SUBST([WERROR], [-Werror])])

PKG_CHECK_MODULES([LIBELF], [libelf])
PKG_CHECK_MODULES([COMPRESSION], [libzstd liblz4])
PKG_CHECK_MODULES([CHECK], [check], [], [AC_MSG_WARN([make check needs Check])])

OCU_TOOLKIT([CUDA], [cuda], [13000], [99999],
  [$CUDA_HOME $CUDA_PATH /usr/local/cuda /usr/local/cuda-13.* /opt/cuda /usr $srcdir/.deps/cuda-13.0],
  [a CUDA Toolkit, 13.0 or later])
AS_IF([test -z "$CUDA_INCLUDE"],
  [AC_MSG_ERROR([no cuda.h of CUDA 13.0 or later: run ./bootstrap, or give --with-cuda=DIR])])
OCU_TOOLKIT([CUDA12], [cuda-12], [12090], [12090], [/usr/local/cuda-12.9 $srcdir/.deps/cuda-12.9],
  [CUDA 12.9, which the tests compare with])
OCU_TOOLKIT([CUDA132], [cuda-13-2], [13020], [13020], [/usr/local/cuda-13.2 $srcdir/.deps/cuda-13.2],
  [CUDA 13.2, which the tests compare with])

AC_CONFIG_FILES([Makefile])
AC_OUTPUT
