# shellcheck shell=bash
# shellcheck disable=SC2154 # A part of prepare.sh, whose variables it shares.
# Finds out whether the system's own tools and libraries can build the checker.

# A row is a Debian package, what it supplies, and how to tell that it is there.
system_needs=(
  'meson|meson 1.0 or newer|has_meson'
  'ninja-build|ninja|has_program ninja'
  'pkg-config|pkg-config|has_program pkg-config'
  'python3|python3|has_program python3'
  'libfmt-dev|fmt 9 or newer|has_library fmt 9'
  'libcli11-dev|CLI11 2.1 or newer|has_library CLI11 2.1'
  'libtomlplusplus-dev|toml++ 3.3 or newer|has_library tomlplusplus 3.3'
  'nlohmann-json3-dev|nlohmann-json|has_library nlohmann_json 3'
  'doctest-dev|doctest|has_doctest'
  'libdw-dev|libdw|has_library libdw 0'
  'libuchardet-dev|uchardet|has_library uchardet 0'
  'libarchive-dev|libarchive|has_library libarchive 3'
  'libseccomp-dev|libseccomp 2.5 or newer|has_library libseccomp 2.5'
  'libutf8proc-dev|utf8proc|has_library libutf8proc 2'
  'libcmark-gfm-dev|cmark-gfm|has_library libcmark-gfm 0.29'
  "libcmark-gfm-extensions-dev|cmark-gfm's extensions|has_header cmark-gfm-core-extensions.h"
  'nettle-dev|Nettle 3.4 or newer|has_library nettle 3.4'
  'libcereal-dev|cereal|has_header cereal/version.hpp'
)

has_program() { command -v "$1" >/dev/null; }

has_meson() { [[ $(meson --version 2>/dev/null) == [1-9]* ]]; }

has_library() {
  pkg-config --atleast-version="$2" "$1" 2>/dev/null && library_versions+=" $1-$(pkg-config --modversion "$1")"
}

# For what has no pkg-config file of its own.
has_header() { finds_header "${cxx:-g++}" "$1"; }

# Debian's doctest has no pkg-config file.
has_doctest() { has_library doctest 2 || has_header doctest/doctest.h; }

# Usage: finds_header CXX HEADER [FLAG...]
finds_header() { "$1" "${@:3}" -E -x c++ - <<<"#include <$2>" &>/dev/null; }

# The compiler of a conda environment does not look among the system's headers.
is_blind_to_libraries() {
  local -a flags
  pkg-config --exists fmt 2>/dev/null || return 1
  read -ra flags < <(pkg-config --cflags fmt)
  ! finds_header "$1" fmt/core.h "${flags[@]}"
}

# Sets host_compilers to the usable ones, the preferred one first, or adds to `missing` why there is none.
find_host_compilers() {
  local name path problem first_problem=''
  host_compilers=()
  for name in "${CXX-}" g++ g++-{16..11} /usr/bin/g++; do
    path=$(command -v "$name") || continue
    path=$(realpath -s "$path")
    [[ " ${host_compilers[*]} " != *" $path "* ]] || continue
    if ! problem=$(examine_host_compiler "$path"); then
      first_problem=${first_problem:-$problem}
    elif is_blind_to_libraries "$path"; then
      first_problem=${first_problem:-"$path does not see the system's libraries"}
    else
      host_compilers+=("$path")
    fi
  done
  # Every supported nvcc takes g++ 12.
  ((${#host_compilers[@]} > 0)) || missing+=("$supported_host${first_problem:+ ($first_problem)}") apt_packages+=(g++-12)
}

# Sets nvcc and cxx to a pair that works, or adds to `missing` why there is none. $1 is an nvcc to try last.
find_compilers() {
  local -a nvccs host_compilers
  local candidate host problem lack=''
  find_host_compilers
  mapfile -t nvccs < <(list_system_nvccs && [[ -x $1 ]] && printf '%s\n' "$1")
  nvcc='' cxx=${host_compilers[0]-}
  for candidate in "${nvccs[@]}"; do
    if ! problem=$(examine_nvcc "$candidate"); then
      lack=${lack:-"$supported_nvcc ($problem)"}
      continue
    fi
    nvcc=$(realpath -s "$candidate")
    [[ -n $cxx ]] || return 0
    for host in "${host_compilers[@]}"; do
      problem=$(examine_pair "$nvcc" "$host") && cxx=$host && return 0
    done
    lack="a g++ that nvcc $(nvcc_release "$nvcc") accepts (with $host it says: $problem)"
  done
  missing+=("${lack:-$supported_nvcc}")
  [[ -z $nvcc ]] || apt_packages+=(g++-12)
}

# Succeeds if nothing is missing. Sets nvcc, cxx, library_versions, missing and apt_packages.
find_system_toolchain() {
  local row package description
  local -a check
  missing=() apt_packages=() library_versions=''
  find_compilers "$1"
  for row in "${system_needs[@]}"; do
    IFS='|' read -r package description _ <<<"$row"
    read -ra check <<<"${row##*|}"
    "${check[@]}" || missing+=("$description") apt_packages+=("$package")
  done
  ((${#missing[@]} == 0))
}

# Prints how to complete the system's toolchain.
advise_on_system() {
  printf 'This system lacks:\n'
  printf '    %s\n' "${missing[@]}"
  if ((${#apt_packages[@]} > 0)); then
    printf 'On Debian 12, Ubuntu 24.04 or newer, run:\n    sudo apt-get install %s\n' "${apt_packages[*]}"
  fi
  if [[ -z $nvcc ]]; then
    printf "nvcc is part of NVIDIA's CUDA Toolkit, which needs no GPU. Put it on PATH, or set CUDA_HOME.\n"
  fi
}
