# The build folder is laid out like an install (bin, lib, share), so the program
# finds its files from its own place and holds no path into the checkout.

set(WARPWATCH_SHARE "${PROJECT_BINARY_DIR}/share/warpwatch")
file(MAKE_DIRECTORY "${WARPWATCH_SHARE}")
foreach(folder assets kernels shaders)
  file(CREATE_LINK "${PROJECT_SOURCE_DIR}/${folder}" "${WARPWATCH_SHARE}/${folder}" SYMBOLIC)
endforeach()
# Only a checkout installs libraries when they are first needed, so `cmake --install` leaves it out.
file(CREATE_LINK "${PROJECT_SOURCE_DIR}/scripts/install-library" "${WARPWATCH_SHARE}/install-library"
     SYMBOLIC)
