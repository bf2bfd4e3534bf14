#!/usr/bin/env bash
# Usage: checker/tests/fuzz/run.sh [CPU_SECONDS [TARGET...]]
# Builds the fuzzers with clang and runs each for that much processor time, or until it finds a fault.
# FUZZ_DIR keeps the build, the corpora, the logs and the faulty inputs. CXX names the clang.
set -euo pipefail

checker=$(realpath "$(dirname "$0")/../..")
dir=${FUZZ_DIR:-$checker/../.memlings/fuzz}
seconds=${1:-600}
targets=("${@:2}")
((${#targets[@]} > 0)) || targets=(ptx fat_binary protocol names sheets)
# ASan's own defaults cost much time for each allocation.
export ASAN_OPTIONS=${ASAN_OPTIONS-quarantine_size_mb=32:malloc_context_size=4}
export UBSAN_OPTIONS=${UBSAN_OPTIONS-print_stacktrace=1}

# The words that a parser knows are the short string literals of its sources.
dictionary_of() {
  case $1 in
    ptx | fat_binary) cat "$checker"/sim/ptx/{*_ops,*parser,elementwise,special_registers,builtins}.cpp "$checker"/sim/ptx/types.hpp ;;
    protocol) cat "$checker"/sim/device/calls/*.cpp "$checker"/sim/execution/conversation.cpp ;;
    names) cat "$checker"/classroom/intake/{file_names,intake,submission,walk}.cpp ;;
    sheets) cat "$checker"/classroom/{exports/gradebook,scoring/overrides,exports/sheet}.cpp ;;
    *) echo "there is no target called '$1'" >&2 && return 2 ;;
  esac | LC_ALL=C grep -oE '"[][[:alnum:]_.%:|(-]{1,60}"' | sort -u
}

if [[ ! -f $dir/build/build.ninja ]]; then
  CXX=${CXX:-clang++} meson setup "$dir/build" "$checker/.." -Dfuzzers=true -Db_sanitize=address,undefined \
    -Db_lundef=false -Dcpp_args='-fsanitize=fuzzer-no-link -gline-tables-only'
fi

for target in "${targets[@]}"; do
  mkdir -p "$dir/$target/corpus"
  dictionary_of "$target" >"$dir/$target/dictionary"
  ninja -C "$dir/build" "checker/tests/fuzz/${target}_fuzzer"
  # libFuzzer limits only the time on the clock. So it runs in rounds, until they add up on a busy machine too.
  TIMEFORMAT='%U %S'
  for ((used = 0; used < seconds; )); do
    status=0
    { time "$dir/build/checker/tests/fuzz/${target}_fuzzer" -max_total_time=$((seconds - used + 10)) -max_len=4096 \
      -len_control=0 -timeout=60 -malloc_limit_mb=512 -print_final_stats=1 -dict="$dir/$target/dictionary" \
      -artifact_prefix="$dir/$target/" "$dir/$target/corpus" "$checker/tests/fuzz/test_data/$target" \
      >"$dir/$target/log" 2>&1; } 2>"$dir/$target/time" || status=$?
    if ((status != 0)); then
      tail -n 100 "$dir/$target/log"
      exit 1
    fi
    used=$(awk -v used="$used" '{ print int(used + $1 + $2) }' "$dir/$target/time")
    echo "$target after $used s: $(grep DONE "$dir/$target/log")"
  done
done
