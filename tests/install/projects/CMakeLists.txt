# Under the policies of this version, find_library ignores CUDAToolkit_ROOT.
cmake_minimum_required(VERSION 3.10)
project(app C)
find_package(CUDAToolkit 12 REQUIRED)
message(STATUS "Toolkit major version: ${CUDAToolkit_VERSION_MAJOR}")

add_executable(app runtime.c)
target_link_libraries(app CUDA::cudart)
add_executable(static_app runtime.c)
target_link_libraries(static_app CUDA::cudart_static)
add_executable(driver_app driver.c)
target_link_libraries(driver_app CUDA::cuda_driver)
