#!/usr/bin/env bash
# Installs the package that MEMLINGS_PACKAGE names, in place of a build, and prints the path of its checker.
set -u

# shellcheck source=checker/setup/steps.sh
source "$MEMLINGS_HOME/checker/setup/steps.sh"
# shellcheck source=checker/setup/conda_toolchain.sh
source "$MEMLINGS_HOME/checker/setup/conda_toolchain.sh"

version=$(sed -n "s/^  version: '\(.*\)',$/\1/p" "$MEMLINGS_HOME/meson.build")
place=$MEMLINGS_PACKAGE
[[ $place == *://* ]] || place=$(realpath -m -- "$place")

install_from_channel() { run_manager create --channel "$place" --channel conda-forge "memlings==$version"; }

# A file is installed without what it depends on. The package manager's record of it lists that.
install_from_file() {
  local -a records dependencies
  printf '%s\n' @EXPLICIT "$place" >"$state_dir/package.txt"
  run_manager create --channel conda-forge --file "$state_dir/package.txt" || return
  records=("$env_dir"/conda-meta/memlings-*.json)
  [[ -f ${records[0]} ]] || fail "$place is no package of memlings"
  [[ ${records[0]##*/} == "memlings-$version-"* ]] ||
    fail "$place is $(basename "${records[0]}" .json), and this course needs memlings $version" \
      "Name the package of that release in MEMLINGS_PACKAGE, or unset that to build the checker."
  mapfile -t dependencies < <(sed -n '/^ *"depends": \[$/,/^ *\]/s/^ *"\([^"]*\)",\?$/\1/p' "${records[0]}")
  run_manager install --channel conda-forge "${dependencies[@]}"
}

install_package() {
  local install=install_from_channel
  [[ $place != *.conda ]] || install=install_from_file
  say "installing memlings $version and its compilers into $env_dir (once; a download of about 290 MB)"
  : >"$log"
  if "$install"; then
    # This folder has its own course. A handout must not gain the solutions and hints that it was made without.
    rm -rf "$env_dir"/share/memlings/{solutions,lessons,docs/sample-class}
    return
  fi
  conda_advice="This course needs memlings $version and no other version. Check that MEMLINGS_PACKAGE offers it, and check
the network and the free disk space (2 GB); or unset MEMLINGS_PACKAGE to build the checker. ${manager##*/} says:
$(log_excerpt)"
  return 1
}

[[ $place == *://* || -d $place || (-f $place && $place == *.conda) ]] ||
  fail "MEMLINGS_PACKAGE must be a .conda file or a channel, as a path or a URL; $place is neither"
begin_setup
provide_environment package "memlings $version $place" memlings install_package ||
  fail "cannot install the package" "$conda_advice"
printf '%s\n' "$env_dir/bin/memlings"
