#!/bin/sh
# Lints and type-checks the site's scripts and styles, with the report's tools and settings.
set -eu
cd "$(dirname "$0")"
settings=../../checker/output/picture/page
export NODE_PATH="${NODE_PATH:-/usr/share/nodejs}"
eslint --config "$settings/.eslintrc.yml" .
tsc --project .
# As one text, since the second uses the colours of the first.
cat frame.css text.css | node "$settings/lint_styles.cjs" /dev/stdin
