#!/bin/sh
# Lints and type-checks the report's scripts and styles. Needs Debian's eslint, node-typescript and node-css-tree.
set -eu
cd "$(dirname "$0")"
export NODE_PATH="${NODE_PATH:-/usr/share/nodejs}"
eslint --ext .js,.cjs .
tsc --project .
node lint_styles.cjs report.css
