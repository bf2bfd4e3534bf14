#!/bin/sh
# Prints FORWARD(name) for every function of the given cuda_runtime_api.h, and for the names that macros give them.
set -eu
{
  grep -oE 'CUDARTAPI +cuda[A-Za-z0-9_]+' "$1" | sed 's/.* //'
  grep -oE '\bcuda[A-Za-z0-9_]+_v[0-9]\b' "$1" || true
  sed -nE 's/.*__CUDART_API_PTDS\((cuda[A-Za-z0-9_]+)\).*/\1_ptds/p' "$1"
  sed -nE 's/.*__CUDART_API_PTSZ\((cuda[A-Za-z0-9_]+)\).*/\1_ptsz/p' "$1"
} | sort -u | sed 's/.*/FORWARD(&)/'
