AC_INIT([app], [1])
AC_PROG_CC
AC_ARG_WITH([cuda], [], [CPPFLAGS="-I$withval/include" LDFLAGS="-L$withval/lib64"])
AC_CHECK_HEADER([cuda.h], [], [AC_MSG_ERROR([no cuda.h])], [/* nothing else */])
AC_SEARCH_LIBS([cudaMalloc], [cudart], [], [AC_MSG_ERROR([no libcudart])])
AC_CONFIG_FILES([Makefile:Makefile.template])
AC_OUTPUT
