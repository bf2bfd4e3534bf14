#!/bin/sh
# Prints the folder of the CUDA headers that nvcc $1 uses with host compiler $2. Packagers put it in different places.
set -eu
header=$("$1" -ccbin "$2" -M -x cu /dev/null | tr ' ' '\n' | grep -m 1 '/cuda_runtime\.h$')
cd "$(dirname "$header")" && pwd -P
