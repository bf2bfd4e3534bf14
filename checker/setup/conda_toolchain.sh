# shellcheck shell=bash
# shellcheck disable=SC2034,SC2154 # A part of prepare.sh, whose variables it shares.
# Makes the project's own toolchain from conda-forge, with a package manager that the user has installed.

environment_file=$MEMLINGS_HOME/checker/setup/environment.yml

# Prints the path of micromamba, mamba or conda. In a user's shell they are often functions that a script cannot see.
find_package_manager() {
  local name
  for name in micromamba "${MAMBA_EXE-}" mamba conda "${CONDA_EXE-}" "${HOME-}/.local/bin/micromamba" \
    "${HOME-}/miniforge3/bin/mamba" "${HOME-}/miniconda3/bin/conda"; do
    command -v "$name" && return
  done
}

# Prints the pinned packages, with the release of CUDA that the user chose.
list_packages() {
  local -a changes=(-e '')
  [[ $HOSTTYPE != aarch64 ]] || changes+=(-e 's/_linux-64=/_linux-aarch64=/')
  [[ -z $cuda ]] || changes+=(-e "s/^\(cuda-.*\)=.*/\1=$cuda/")
  # These refuse a newer g++, and this one finds the environment's headers and libraries only with the specs.
  [[ $cuda != 12.[0-3] ]] || changes+=(-e 's/^gxx=.*/gxx=12\nconda-gcc-specs=12/')
  [[ $cuda != 12.0 ]] || changes+=(-e '/^cuda-profiler-api=/d') # Some mirrors lack it, and the course does without.
  sed -n '/^dependencies:/,$s/^  - \([^ #]*\).*/\1/p' "$environment_file" | sed "${changes[@]}"
}

# The packages record their folder unquoted in scripts and compiler settings, and hold names that differ only in case,
# which a Windows drive under WSL takes for one.
can_hold_environment() {
  local LC_ALL=C
  [[ $1 =~ ^[A-Za-z0-9_./+-]+$ ]] && mkdir -p "$1" 2>/dev/null && [[ -O $1 && ! -L $1 ]] &&
    touch "$1/lock" 2>/dev/null && [[ ! -e $1/LOCK ]]
}

# Usage: choose_environment_dir NAME CONTENTS
# Prints an environment's folder: .memlings/NAME, or else one that checkouts which want the same contents share.
choose_environment_dir() {
  local parent checksum
  if can_hold_environment "$state_dir"; then
    printf '%s\n' "$state_dir/$1"
    return
  fi
  read -r checksum _ < <(cksum <<<"$2")
  for parent in "${XDG_CACHE_HOME:-${HOME-}/.cache}/memlings-toolchains" "/var/tmp/memlings-toolchains-$UID"; do
    can_hold_environment "$parent" && printf '%s\n' "$parent/$checksum" && return
  done
}

# Usage: provide_environment NAME CONTENTS PROGRAM FILL
# Makes sure that .memlings/NAME leads to an environment with bin/PROGRAM, and sets env_dir. The function FILL makes it
# with $manager, unless it was made for the same CONTENTS. A failure sets conda_advice.
provide_environment() {
  local link=$state_dir/$1 manager description
  env_dir=$(choose_environment_dir "$1" "$2") || {
    conda_advice='An environment from conda-forge needs a folder with a plain name. Set XDG_CACHE_HOME to one.'
    return 1
  }
  # An environment is whole once this is written into it, and works only in the folder that it was made for.
  description=$env_dir$'\n'$2
  exec 8>"$env_dir.lock"
  take_lock 8
  if [[ ! -x $env_dir/bin/$3 || $(cat "$env_dir/made-from" 2>/dev/null) != "$description" ]]; then
    manager=$(find_package_manager) || {
      conda_advice='With micromamba, mamba or conda installed, memlings fetches all that it needs by itself,
without root. README.md has the steps.'
      return 1
    }
    rm -rf "$env_dir/made-from" "$env_dir"
    "$4" || return
    printf '%s\n' "$description" >"$env_dir/made-from"
  fi
  exec 8>&-
  if [[ ! $env_dir -ef $link ]]; then
    rm -rf "$link"
    ln -s "$env_dir" "$link" 2>/dev/null || true
  fi
}

# Usage: run_manager create|install ARGUMENT...
# Not with --quiet, under which micromamba also keeps quiet about why it failed.
run_manager() {
  with_elapsed_time installing "$manager" "$1" --yes --prefix "$env_dir" --override-channels "${@:2}"
}

install_toolchain() {
  local -a packages
  mapfile -t packages < <(list_packages)
  say "installing compilers and libraries from conda-forge into $env_dir (once; a download of about 330 MB)"
  rm -f "$state_dir/configured"
  run_manager create --channel conda-forge "${packages[@]}" && return
  conda_advice="${manager##*/} could not install the toolchain. Check the network and the free disk space (2 GB),
${cuda:+and that conda-forge has CUDA $cuda (MEMLINGS_CUDA), }then start again.
$(log_excerpt)"
  return 1
}

# Makes sure of the toolchain, and sets nvcc and cxx. If it cannot, it sets conda_advice and fails.
find_conda_toolchain() {
  local env_dir
  provide_environment env "$(list_packages)" nvcc install_toolchain || return
  nvcc=$env_dir/bin/nvcc cxx=$env_dir/bin/g++ library_versions=$(list_packages)
}
