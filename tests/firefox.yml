# The browser of the web page's tests, which also use Chromium where it is on PATH.
name: warpwatch-firefox
channels:
  - conda-forge
  - nodefaults
dependencies:
  - firefox
