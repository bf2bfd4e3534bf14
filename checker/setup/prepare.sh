#!/usr/bin/env bash
# Chooses a toolchain, then configures and builds the checker. A step leaves its mark only when it has finished, so
# the next start repeats whatever was interrupted.
set -u

# shellcheck source=checker/setup/steps.sh
source "$MEMLINGS_HOME/checker/setup/steps.sh"
# shellcheck source=checker/setup/compilers.sh
source "$MEMLINGS_HOME/checker/setup/compilers.sh"
# shellcheck source=checker/setup/system_toolchain.sh
source "$MEMLINGS_HOME/checker/setup/system_toolchain.sh"
# shellcheck source=checker/setup/conda_toolchain.sh
source "$MEMLINGS_HOME/checker/setup/conda_toolchain.sh"

# Sets toolchain, nvcc, cxx, cuda and library_versions. An environment that is in use stays in use.
choose_toolchain() {
  local wanted=${MEMLINGS_TOOLCHAIN-} earlier=$toolchain system_advice
  case $wanted in
    '' | system | conda) ;;
    *) fail "MEMLINGS_TOOLCHAIN must be 'system' or 'conda', not '$wanted'" ;;
  esac
  if [[ -n ${MEMLINGS_CUDA-} ]]; then
    is_supported_release "$MEMLINGS_CUDA" ||
      fail "MEMLINGS_CUDA must be a release of $supported_nvcc, such as 12.9, not '$MEMLINGS_CUDA'"
    [[ $wanted != system ]] || fail "MEMLINGS_CUDA chooses from conda-forge, which MEMLINGS_TOOLCHAIN=system rules out"
    wanted=conda cuda=$MEMLINGS_CUDA
  fi
  if [[ ${wanted:-$earlier} == conda ]]; then
    toolchain=conda
    find_conda_toolchain || fail "cannot make the toolchain from conda-forge" "$conda_advice"
    return
  fi
  [[ $earlier == system ]] || nvcc=''
  toolchain=system cuda=''
  find_system_toolchain "$nvcc" && return
  system_advice=$(advise_on_system)
  [[ $wanted != system ]] || fail "cannot build the checker with the system's toolchain" "$system_advice"
  toolchain=conda
  ! find_package_manager >/dev/null || say "turning to conda-forge, since this system lacks ${missing[0]}"
  find_conda_toolchain ||
    fail "cannot build the checker yet; there are two ways on" "" "1. $conda_advice" "" "2. $system_advice"
}

# Prints its arguments as a list in meson's syntax.
meson_list() {
  local -a items=("${@//\\/\\\\}")
  printf '['
  printf "'%s', " "${items[@]//\'/\\\'}"
  printf ']\n'
}

write_native_file() {
  local -a compiler=("$cxx")
  ! has_program ccache || compiler=(ccache "$cxx")
  printf '[binaries]\ncpp = %s\nnvcc = %s\n' "$(meson_list "${compiler[@]}")" "$(meson_list "$nvcc")"
} >"$state_dir/native.ini"

# Starts the build folder anew unless it was configured for exactly these tools.
configure() {
  local configuration
  local -a meson_args
  read -ra meson_args <<<"${MEMLINGS_MESON_ARGS-}"
  configuration=$(describe_compilers && meson --version && printf '%s\n' "$library_versions" "${meson_args[*]}")
  [[ ! -f $build_dir/build.ninja || $(cat "$state_dir/configured" 2>/dev/null) != "$configuration" ]] || return 0

  say "building the checker with $nvcc (once; a few minutes)"
  rm -rf "$state_dir/configured" "$build_dir"
  write_native_file
  with_elapsed_time configuring \
    meson setup --native-file "$state_dir/native.ini" "${meson_args[@]}" "$build_dir" "$MEMLINGS_HOME" ||
    fail "configuring the build failed" "$(log_excerpt)"
  printf '%s\n' "$configuration" >"$state_dir/configured"
}

begin_setup
# Another start may have done the work meanwhile.
! checker_is_current || exit 0

rm -f "$state_dir/built"
: >"$log"
choose_toolchain
printf '%s\n' "$toolchain" "$nvcc" "$cxx" "$cuda" >"$state_dir/toolchain"
# Taken before the build, so that a file saved during it is noticed next time, and with the PATH that every start has.
sources=$(fingerprint)
enter_toolchain
configure
# Meson before 1.7 counts the tests among the default targets.
build_targets building "${checker#"$build_dir"/}"
[[ -x $checker ]] || fail "the build did not make $checker" "$(log_excerpt)"
printf '%s\n' "$sources" >"$state_dir/built"
