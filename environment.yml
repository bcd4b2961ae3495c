# What building and running Warpwatch needs. ./warpwatch installs it.
name: warpwatch
channels:
  - conda-forge
  - nodefaults
dependencies:
  - gxx_linux-64=14
  # What is sent to another machine must run on the C library that clusters still have.
  - sysroot_linux-64=2.28
  - cmake=4
  - ninja=1
  - pkg-config
  - cuda-version=13.1
  - cuda-nvcc
  - cuda-nvdisasm
  - cuda-cudart-dev
  - cuda-cupti-dev
  - cuda-profiler-api
  - imgui=1.92.8
  - libvulkan-headers
  - glfw=3.5
  - glad=0.1.36
  - libgl-devel
  - libegl-devel
  - libopengl-devel
  - libpng=1.6
  - zlib=1
  - giflib=5
  - freetype=2
  - nlohmann_json=3.12
  - tomlplusplus=3
  - zstd=1.5
  - xxhash=0.8
  - cli11=2
  - cpp-httplib=0.43
  - elfutils=0.194
  - icu
  - font-ttf-ibm-plex-sans
  - font-ttf-source-code-pro
  - font-ttf-noto-cjk
