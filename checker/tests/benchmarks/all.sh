#!/usr/bin/env bash
# Measures every figure of docs/benchmarks.md, in the page's order. The exit status is 1 if a target is missed.
set -u
cd "$(dirname "$0")" || exit 2
status=0

measure() {
  printf '\n== %s\n' "$*"
  python3 "$@" || status=1
}

../../../memlings --version || exit 2
measure check_latency.py --rounds 1
measure first_start.py
measure class_scale.py --sharing 2
measure textbook_speed.py
measure simulator_speed.py
measure call_scaling.py
exit "$status"
