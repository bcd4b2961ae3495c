# What builds the web player. ./warpwatch installs it when a page is first asked for.
name: warpwatch-web
channels:
  - conda-forge
  - nodefaults
dependencies:
  - emscripten=4.0.9
  - nodejs
  - nlohmann_json=3.12
  - tomlplusplus=3
  - xxhash=0.8
