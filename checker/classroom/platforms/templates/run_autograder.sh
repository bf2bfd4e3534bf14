#!/usr/bin/env bash
# Gradescope runs this for each submission.
set -euo pipefail

root=${AUTOGRADER_ROOT:-/autograder}
export MEMLINGS_HOME=$root/source/memlings MEMLINGS_CACHE=$root/source/cache MEMLINGS_FROZEN_FILES=1
read -ra options <<<'@OPTIONS@'

mkdir -p "$root/results"
echo '{"score": 0, "output": "NOT GRADED: the autograder did not start. Please tell your instructor."}' \
  >"$root/results/results.json"

# Stopping before Gradescope's own limit keeps the points earned so far. The launcher is left out: it might rebuild.
cd "$MEMLINGS_HOME"
timeout --kill-after=10 '@SECONDS@' '@CHECKER@' gradescope --grade "$root" \
  --assignment "$root/source/assignment.toml" "${options[@]}" ||
  echo "memlings ended with status $?; results.json says what was not graded"
