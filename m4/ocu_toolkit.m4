# OCU_TOOLKIT(VARIABLE, OPTION, OLDEST, NEWEST, DIRECTORIES, DESCRIPTION)
#
# Finds a CUDA Toolkit whose CUDA_VERSION is from OLDEST to NEWEST, in the directory that --with-OPTION
# names or else in DIRECTORIES. NVIDIA's layout and conda's both work. Sets VARIABLE_INCLUDE,
# VARIABLE_LIB and VARIABLE_NVCC, each empty if absent, and the conditional HAVE_VARIABLE. Adds the
# option that finds it again to TOOLKIT_OPTIONS.
AC_DEFUN([OCU_TOOLKIT], [
  AC_ARG_WITH([$2], [AS_HELP_STRING([--with-$2=DIR], [$6])],
    [ocu_roots=$withval], [ocu_roots="$5"])
  AC_MSG_CHECKING([for $6])
  $1_INCLUDE= $1_LIB= $1_NVCC=
  for ocu_root in $ocu_roots; do
    ocu_root=$(cd "$ocu_root" 2>/dev/null && pwd) || continue
    # What "opencudart root" prints has a cuda.h, but is not NVIDIA's Toolkit.
    test -e "$ocu_root/include/parts/base.h" && continue
    for ocu_dir in "$ocu_root" "$ocu_root"/targets/*; do
      ocu_version=$(sed -n 's/^#define CUDA_VERSION  *//p' "$ocu_dir/include/cuda.h" 2>/dev/null)
      test "${ocu_version:-0}" -ge $3 && test "$ocu_version" -le $4 || continue
      $1_INCLUDE=$ocu_dir/include
      for ocu_lib in lib lib64; do
        test -f "$ocu_dir/$ocu_lib/libcudart.so.${ocu_version%???}" && $1_LIB=$ocu_dir/$ocu_lib
      done
      test -x "$ocu_root/bin/nvcc" && $1_NVCC=$ocu_root/bin/nvcc
      TOOLKIT_OPTIONS="$TOOLKIT_OPTIONS --with-$2='$ocu_root'"
      break 2
    done
  done
  AC_MSG_RESULT([${$1_INCLUDE:-no}])
  AC_SUBST([$1_INCLUDE])
  AC_SUBST([$1_LIB])
  AC_SUBST([$1_NVCC])
  AC_SUBST([TOOLKIT_OPTIONS])
  AM_CONDITIONAL([HAVE_$1], [test -n "$$1_INCLUDE"])
])
