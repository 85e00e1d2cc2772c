cmake_minimum_required(VERSION 3.21)
project(gpujit VERSION 0.1.0 LANGUAGES C)

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/bin)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE RelWithDebInfo CACHE STRING "Build type" FORCE)
endif()

# Assertions stay on in every build: a worker that aborts is better than a wrong answer.
# Constant folding must round as Java does, so the C compiler may not contract.
add_compile_options(-Wall -Wextra -Werror -UNDEBUG -ffp-contract=off)
add_compile_definitions(_GNU_SOURCE GPUJIT_VERSION="${PROJECT_VERSION}")
include_directories(${PROJECT_SOURCE_DIR})

find_package(PkgConfig REQUIRED)
include(CTest)

add_subdirectory(compiler)
add_subdirectory(protocol)
add_subdirectory(config)
add_subdirectory(hsa)
add_subdirectory(daemon)
add_subdirectory(clients/gpuctl)
add_subdirectory(packaging)
if(BUILD_TESTING)
  add_subdirectory(tests/model)
  add_subdirectory(tests/unit)
  add_subdirectory(tests/packaging)
  add_subdirectory(tests/bench/amd)
endif()
