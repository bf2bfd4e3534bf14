# shellcheck shell=sh
# What the launcher keeps in .memlings/, and whether it is up to date. Every start runs this, so it must stay cheap.

state_dir=$MEMLINGS_HOME/.memlings
build_dir=$state_dir/build
# The instructors' commands are built when one is first used: the student's checker then starts the launcher again.
checker=$build_dir/checker/cli/memlings
[ -n "${MEMLINGS_WHOLE_CHECKER-}" ] || [ -e "$checker" ] || checker=$checker-student

# Sets toolchain (`system` or `conda`), nvcc, cxx and cuda (a release that the user chose) as the last set-up did.
recall_toolchain() {
  toolchain='' nvcc='' cxx='' cuda=''
  [ -f "$state_dir/toolchain" ] || return 0
  { read -r toolchain && read -r nvcc && read -r cxx && read -r cuda; } <"$state_dir/toolchain" || true
}

# Prints the system's nvcc programs, one a line, the preferred one first.
list_system_nvccs() {
  for candidate in "$(command -v nvcc)" "${CUDA_HOME:+$CUDA_HOME/bin/nvcc}" "${CUDA_PATH:+$CUDA_PATH/bin/nvcc}" \
    /usr/local/cuda/bin/nvcc /opt/cuda/bin/nvcc; do
    if [ -x "$candidate" ]; then printf '%s\n' "$candidate"; fi
  done
}

# Prints what a build cannot outlive. It asks the compilers, because a wrapper stays the same when they are upgraded.
describe_compilers() {
  printf '%s\n' "$toolchain" "$nvcc" "$cxx" "$MEMLINGS_HOME"
  "$nvcc" --version 2>&1
  "$cxx" -dumpfullversion 2>&1
}

# Prints a checksum of all that the checker is built from, tests aside.
# Times are compared for equality, so a wrong clock is harmless.
fingerprint() {
  {
    describe_compilers
    printf '%s\n' "${MEMLINGS_TOOLCHAIN:-$toolchain}" "${MEMLINGS_CUDA:-$cuda}" "${MEMLINGS_MESON_ARGS-}" "$checker"
    set -- meson.build meson_options.txt docs/meson.build checker common
    if [ "$toolchain" = system ]; then
      list_system_nvccs
      set -- "$@" /etc/ld.so.cache # It changes when a library is upgraded.
    fi
    cd "$MEMLINGS_HOME" &&
      find "$@" \( -name test_data -o -name scenarios -o -name __pycache__ -o -name '*_test.*' \) -prune -o \
        -type f -printf '%p %s %T@\n'
  } 2>/dev/null | cksum
}

checker_is_current() {
  recall_toolchain
  [ -x "$checker" ] && [ -f "$state_dir/built" ] && read -r built <"$state_dir/built" && [ "$built" = "$(fingerprint)" ]
}
