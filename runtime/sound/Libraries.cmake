# KISS FFT's C++ header is whole in itself, so there is no library to load.
find_path(KISSFFT_INCLUDE kissfft/kissfft.hh REQUIRED)
target_include_directories(mainimage_runtime SYSTEM PRIVATE ${KISSFFT_INCLUDE})
