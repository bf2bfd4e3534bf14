#!/usr/bin/env bash
# Gradescope runs this once, when it builds the image. All that is slow happens here.
set -euo pipefail

source_dir=${AUTOGRADER_ROOT:-/autograder}/source
export MEMLINGS_CACHE=$source_dir/cache MEMLINGS_FROZEN_FILES=1
cd "$source_dir/memlings"
# Submitted code is compiled by another user, who needs the toolchain and these headers.
umask 022
chmod -R a+rX,go-w common/

if [[ -f $source_dir/bin/micromamba ]]; then
  chmod +x "$source_dir/bin/micromamba"
  export PATH=$source_dir/bin:$PATH MAMBA_ROOT_PREFIX=$source_dir/downloads MEMLINGS_TOOLCHAIN=conda
fi
# A zip that was packed again may have lost its permissions.
find . -name '*.sh' -type f -exec chmod +x {} +
# This installs the package, or without one builds the checker with that command.
MEMLINGS_PACKAGE='@PACKAGE@' sh ./memlings gradescope --help >/dev/null
rm -rf "$source_dir/downloads"

# The cache knows frozen files by their times, and an image keeps only whole seconds of those.
find . -type f -exec touch --date="@$(date +%s)" {} +

export MEMLINGS_HOME=$PWD
checker='@CHECKER@'
seed=$(<"$source_dir/seed")
echo "The reference solutions, which must pass:"
"$checker" check --all --seed "$seed" --solution

# Rehearsing fills the cache, so that a submission costs only its own compilation. The cache keeps each sandbox's work
# apart, and grading may get another kernel than this one: so rehearse the last resort too, and only warn of a failure.
read -ra options <<<'@OPTIONS@'
rehearse() {
  "$checker" gradescope --grade "$source_dir" --assignment "$source_dir/rehearsal.toml" --seed "$seed" \
    "${options[@]}" >/dev/null || { echo "WARNING: $1:" && cat "$source_dir/results/results.json"; }
}
cp -r solutions "$source_dir/submission"
# The solutions answer no student's own task.
grep -v '^secret = ' "$source_dir/assignment.toml" >"$source_dir/rehearsal.toml"
rehearse "the solutions could not all be graded here"
if ((EUID == 0)); then
  MEMLINGS_SANDBOX=permissions rehearse "a kernel without Landlock could not grade the solutions"
fi
rm -rf "$source_dir/submission" "$source_dir/results" "$source_dir/rehearsal.toml"
