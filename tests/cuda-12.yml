# The oldest toolkit that Warpwatch serves, with a host compiler that it takes.
name: warpwatch-cuda-12
channels:
  - conda-forge
  - nodefaults
dependencies:
  - cuda-version=12.0
  - cuda-nvcc
  - cuda-cudart-dev
  - gxx_linux-64=12
