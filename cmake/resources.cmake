# The build folder is laid out like an install (bin, lib, share), so the program
# finds its files from its own place and holds no path into the checkout.

set(WARPWATCH_SHARE "${PROJECT_BINARY_DIR}/share/warpwatch")
file(MAKE_DIRECTORY "${WARPWATCH_SHARE}")
foreach(folder assets kernels shaders)
  file(CREATE_LINK "${PROJECT_SOURCE_DIR}/${folder}" "${WARPWATCH_SHARE}/${folder}" SYMBOLIC)
endforeach()
# Only a checkout installs what is first needed, so `cmake --install` leaves these out.
foreach(script install-library build-page)
  file(CREATE_LINK "${PROJECT_SOURCE_DIR}/scripts/${script}" "${WARPWATCH_SHARE}/${script}" SYMBOLIC)
endforeach()
