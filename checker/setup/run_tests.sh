#!/usr/bin/env bash
# Builds and runs the tests in the launcher's build folder. The arguments go to `meson test`.
set -u

# shellcheck source=checker/setup/steps.sh
source "$MEMLINGS_HOME/checker/setup/steps.sh"

recall_toolchain
enter_toolchain
exec 9>"$state_dir/lock"
take_lock 9
: >"$log"
build_targets "building the tests" all meson-test-prereq
exec 9>&-
# The launcher's own settings must not reach the tests.
unset MEMLINGS_PACKAGE MEMLINGS_TOOLCHAIN MEMLINGS_CUDA MEMLINGS_MESON_ARGS
meson test -C "$build_dir" --no-rebuild --print-errorlogs "$@" || exit 1
