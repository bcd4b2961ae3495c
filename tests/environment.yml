# What the tests and linters need. It stays apart from ../environment.yml because
# its Mesa would replace the graphics driver of anyone who opens the window.
name: warpwatch-tests
channels:
  - conda-forge
  - nodefaults
dependencies:
  - gtest=1
  - rapidcheck
  - clang-tools=21
  - clang-21
  - shellcheck=0.11
  - mesa-llvmpipe
  - xdotool
