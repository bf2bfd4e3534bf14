# The toolchain that ./memlings installs when the system's is not complete. One package a line.
name: memlings
channels:
  - conda-forge
  - nodefaults
dependencies:
  - cuda-nvcc-impl=13.0  # nvcc and the runtime's headers, without the libraries of the whole toolkit
  - cuda-profiler-api=13.0  # many listings include its header
  - gxx=13.4
  - binutils=2.46
  - sysroot_linux-64=2.28  # the oldest glibc that what is built runs with; 2.17 lacks memfd_create
  - meson=1.12
  - ninja=1.13
  - pkg-config=0.29
  - python=3.13
  - fmt=10.2  # later versions take longer to compile
  - cli11=2.7
  - tomlplusplus=3.3
  - nlohmann_json=3.12
  - doctest=2.5
  - uchardet=0.0.8
  - libseccomp=2.6
  - libutf8proc=2.11
  - cmark-gfm=0.29  # with its extensions
  - cereal=1.3
  - nettle=3.10
  - libarchive=3.8
  - elfutils=0.194
  - zlib=1.3  # libdw's pkg-config file asks for this one and the next
  - liblzma-devel=5.8
