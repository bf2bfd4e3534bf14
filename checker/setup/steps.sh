# shellcheck shell=bash
# Running the set-up's steps: one at a time, with progress for the user and the details in a log.

# shellcheck source=checker/setup/state.sh
source "$MEMLINGS_HOME/checker/setup/state.sh"
log=$state_dir/setup.log

# Ninja answers Ctrl-C with an ordinary failure, which would be reported as one.
trap 'echo >&2; say "interrupted; the next start goes on from here"; exit 130' INT

say() { printf 'memlings: %s\n' "$*" >&2; }

# Ends the set-up. The first argument is the message; the others are lines below it.
fail() {
  say "$1"
  (($# == 1)) || printf '%s\n' "${@:2}" >&2
  exit 3
}

log_excerpt() {
  if grep -q '^FAILED: ' "$log"; then
    sed -n '/^FAILED: /,$p' "$log" | head -n 40
  else
    tail -n 15 "$log"
  fi | cut -c 1-300 | sed 's/^/    /'
  printf 'The whole log is %s\n' "$log"
}

# Waits for the lock on an open file descriptor. The system frees it when its last holder ends, however that happens.
take_lock() {
  local status=0
  flock --nonblock "$1" 2>/dev/null || status=$?
  # Any other failure means a file system without locks, as on some clusters.
  ((status == 1)) || return 0
  say "waiting for another memlings to finish setting up"
  flock "$1"
}

# The first step of a build, and of a package's install.
begin_setup() {
  [[ $OSTYPE == linux* ]] || fail "the CUDA Toolkit and the checker need Linux; on Windows use WSL, as README.md describes"
  { mkdir -p "$state_dir" && exec 9>"$state_dir/lock"; } 2>/dev/null ||
    fail "cannot write to $state_dir; put the checkout in a folder of your own"
  take_lock 9
  # Without git, nothing else could tell a skeleton from an edit made during the set-up.
  if [[ ! -e $MEMLINGS_HOME/.git && ! -d $state_dir/skeletons ]]; then
    mkdir "$state_dir/skeletons" && cp "$MEMLINGS_HOME"/lessons/*/*.cu "$state_dir/skeletons" 2>/dev/null
  fi
}

# Logs a command's output, and shows every second on a terminal, or every 15 elsewhere, that it is still running.
with_elapsed_time() {
  local title=$1 started=$SECONDS shown=$SECONDS line status
  shift
  "$@" 2>&1 | while true; do
    status=0
    IFS= read -r -t 1 line || status=$?
    if ((status == 0)); then printf '%s\n' "$line"; else printf '%s' "$line"; fi >>"$log"
    ((status != 1)) || break
    if [[ -t 2 ]]; then
      printf '\rmemlings: %s: %d s' "$title" $((SECONDS - started)) >&2
    elif ((SECONDS - shown >= 15)); then
      shown=$SECONDS
      say "$title: $((SECONDS - started)) s"
    fi
  done
  status=${PIPESTATUS[0]}
  [[ ! -t 2 ]] || printf '\r\033[K' >&2
  return "$status"
}

# Builds ninja targets, counting the steps on a terminal and the tenths elsewhere. Silent if there is nothing to do.
build_targets() {
  local title=$1 shown_tenth=-1 line tenth status
  shift
  NINJA_STATUS='[%f/%t] ' ninja -C "$build_dir" -j "$(nproc)" "$@" 2>&1 | while IFS= read -r line; do
    printf '%s\n' "$line" >>"$log"
    [[ $line =~ ^\[([0-9]+)/([0-9]+)\]\  && $line != *Regenerating* ]] || continue
    tenth=$((10 * BASH_REMATCH[1] / BASH_REMATCH[2]))
    if [[ -t 2 ]]; then
      printf '\rmemlings: %s: step %d of %d' "$title" "${BASH_REMATCH[@]:1}" >&2
    elif ((tenth > shown_tenth)); then
      shown_tenth=$tenth
      say "$title: step ${BASH_REMATCH[1]} of ${BASH_REMATCH[2]}"
    fi
  done
  status=${PIPESTATUS[0]}
  [[ ! -t 2 ]] || printf '\r\033[K' >&2
  ((status == 0)) || fail "$title failed" "$(log_excerpt)"
}

# Puts the chosen toolchain within reach of meson, ninja and the tests. The checker itself needs no such help.
enter_toolchain() {
  local bin_dir=${nvcc%/*}
  unset NVCC_PREPEND_FLAGS NVCC_APPEND_FLAGS
  if [[ $toolchain == system ]]; then
    PATH=$PATH:$bin_dir
    # An activated conda environment sets these for a compiler of its own.
    [[ -z ${CXX-} || $(command -v "$CXX") -ef $cxx ]] || unset CPPFLAGS CXXFLAGS LDFLAGS AR
    return
  fi
  PATH=$bin_dir:$PATH
  export PKG_CONFIG_LIBDIR=${bin_dir%/*}/lib/pkgconfig:${bin_dir%/*}/share/pkgconfig
  # These would mix another environment's headers and libraries into this one.
  unset PKG_CONFIG_PATH CMAKE_PREFIX_PATH CPATH CPLUS_INCLUDE_PATH LIBRARY_PATH CPPFLAGS CXXFLAGS LDFLAGS AR \
    PYTHONHOME PYTHONPATH
}
