# The conda package, for rattler-build. docs/install.md tells how to build it.
# recipe_test.py holds the version to meson.build, and the pins to environment.yml.
package:
  name: memlings
  version: "0.1.0"

source:
  path: ../../..

build:
  number: 0
  script: build.sh
  # It finds all else from its own place, which a link into conda's cache would hide.
  always_copy_files:
    - bin/memlings
  # No file needs the prefix written into it.
  prefix_detection:
    ignore: true

requirements:
  build:
    - meson 1.12.*
    - ninja 1.13.*
    - pkg-config 0.29.*
    - python 3.13.*
  # The compilers are here and not under `build`, since the checker goes on using those that built it.
  host:
    - cuda-nvcc-impl 13.0.*
    - cuda-profiler-api 13.0.*
    - gxx 13.4.*
    - binutils 2.46.*
    - sysroot_${{ target_platform }} 2.28.*
    - fmt 10.2.*
    - cli11 2.7.*
    - tomlplusplus 3.3.*
    - nlohmann_json 3.12.*
    - doctest 2.5.*
    - uchardet 0.0.8.*
    - libseccomp 2.6.*
    - libutf8proc 2.11.*
    - cmark-gfm 0.29.*
    - cereal 1.3.*
    - nettle 3.10.*
    - libarchive 3.8.*
    - elfutils 0.194.*
    - zlib 1.3.*
    - liblzma-devel 5.8.*
  # The other shared libraries add themselves to this list.
  run:
    - cuda-nvcc-impl 13.0.*
    - cuda-profiler-api 13.0.*
    - gxx 13.4.*
    - binutils 2.46.*
    - sysroot_${{ target_platform }} 2.28.*
    - uchardet 0.0.8.*
    - libgcc >=13.4
    - libstdcxx >=13.4
    - diffutils
    # Its header must be the one that the drivers' library was compiled from.
    - ${{ pin_compatible("doctest", lower_bound="x.x.x", upper_bound="x.x.x") }}

tests:
  - script: bash try_installed.sh "$PREFIX"
    files:
      recipe:
        - try_installed.sh

about:
  summary: A course on CUDA memory, with a checker that needs no GPU
  license: MIT
  license_file: LICENSE
