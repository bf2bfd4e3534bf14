#!/usr/bin/env bash
# rattler-build runs this in a copy of the checkout, with the recipe's `host` packages in $PREFIX.
set -euo pipefail

export PKG_CONFIG_LIBDIR=$PREFIX/lib/pkgconfig:$PREFIX/share/pkgconfig
CXX="$(command -v ccache || true) $PREFIX/bin/g++" \
  meson setup build --prefix "$PREFIX" --libdir lib --strip -Dtests=false -Dtoolchain_in_prefix=true
meson compile -C build -j "$CPU_COUNT"
meson install -C build --no-rebuild --quiet
