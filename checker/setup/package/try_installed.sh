#!/usr/bin/env bash
# Usage: try_installed.sh PREFIX
# Uses an installed package as a student and an instructor would: first as it is, then with its `bin` on PATH. Either
# way other compilers come first on PATH, and must stay unused.
set -euo pipefail

prefix=$(realpath "$1")
course=$prefix/share/memlings
exercise=01-double-pointer/out_parameter.cu
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

fail() { echo "try_installed.sh: $*" >&2 && exit 1; }

# Usage: expect STATUS WORDS ARGUMENT...
expect() {
  local status=0 output
  echo "memlings ${*:3}"
  output=$(env -i HOME="$user" PATH="$search_path" "$prefix/bin/memlings" "${@:3}" 2>&1 </dev/null) || status=$?
  [[ $status == "$1" && $output == *"$2"* ]] || fail "expected status $1 and '$2', but got status $status and: $output"
}

try_commands() {
  user=$(mktemp -d -p "$scratch") search_path=$1
  cd "$user"
  expect 0 'all is ready' doctor
  expect 0 course init course
  cd course
  expect 1 'error[null-pointer]' check out_parameter
  cp "$course/solutions/$exercise" "lessons/$exercise"
  expect 0 passed check out_parameter
  expect 0 '1 passed' submit --lessons out_parameter
  cd "$user"

  echo 'int main() { void* lost; return cudaMalloc(&lost, 64); }' >leak.cu
  expect 0 'warning[leak]' run leak.cu

  # Without a sandbox `grade` refuses to work, and without a hidden solution the second student would pass.
  mkdir -p class/copier
  cp course/submission.zip class/solver.zip
  echo "#include \"$course/solutions/$exercise\"" >class/copier/out_parameter.cu
  expect 0 results grade class --out results --lessons out_parameter
  grep -qE '^solver,([1-9][0-9]*),\1,' results/grades.csv || fail "a solution lacks points: $(cat results/grades.csv)"
  grep -q '^copier,0,' results/grades.csv || fail "submitted code read the solution: $(cat results/grades.csv)"

  expect 0 'holds 1 exercise' handout lab --lessons out_parameter
  expect 0 'holds 1 exercise' gradescope --lessons out_parameter
}

# Fails if a program needs a newer glibc than the sysroot's.
require_old_glibc() {
  local sysroots=("$prefix"/conda-meta/sysroot_*.json) pinned needed
  IFS=- read -r _ _ pinned _ <<<"${sysroots[0]##*/}"
  needed=$("$prefix/bin/objdump" -T "$1" | grep -oP 'GLIBC_\K[0-9.]+' | sort -V | tail -n 1)
  echo "${1##*/} needs glibc $needed"
  printf '%s\n' "$needed" "$pinned" | sort -VC || fail "that is newer than the sysroot's, $pinned"
}

mkdir "$scratch/decoys"
for name in nvcc g++ gcc c++; do
  printf '#!/bin/sh\necho "the %s on PATH was used" >&2\nexit 1\n' "$name" >"$scratch/decoys/$name"
  chmod +x "$scratch/decoys/$name"
done
try_commands "$scratch/decoys:/usr/bin:/bin"
try_commands "$scratch/decoys:$prefix/bin:/usr/bin:/bin"

# A library that the recipe forgets may still be found on this machine.
outside=$(ldd "$prefix/bin/memlings" | grep -F '=>' | grep -vF "=> $prefix/" |
  grep -vE '^\s*lib(c|m|dl|rt|pthread|resolv|util)\.so' || true)
[[ -z $outside ]] || fail "the package does not bring these libraries: $outside"

require_old_glibc "$prefix/bin/memlings"
# With a newer sysroot this call would need glibc 2.38.
printf '#include <cstdlib>\nint main(int, char** words) { return std::strtol(words[0], nullptr, 0); }\n' |
  "$prefix/bin/g++" -x c++ - -o "$scratch/a_students_program"
require_old_glibc "$scratch/a_students_program"
