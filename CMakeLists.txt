cmake_minimum_required(VERSION 4.4)
project(Weir VERSION 0.1.0 DESCRIPTION "A discrete-event simulator of interconnects" LANGUAGES CXX)

if((CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 16)
   OR (CMAKE_CXX_COMPILER_ID STREQUAL Clang AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 22))
    message(FATAL_ERROR "Weir needs GCC 16 or Clang 22, and ${CMAKE_CXX_COMPILER} is ${CMAKE_CXX_COMPILER_VERSION}. "
                        "Name another in CXX, and configure with --fresh.")
endif()

option(WEIR_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(WEIR_FUZZ "Build the fuzzer, which needs Clang" OFF)
option(WEIR_WARNINGS_AS_ERRORS "Fail on any compiler warning" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

find_package(Boost 1.74 REQUIRED CONFIG)
find_package(CLI11 2 REQUIRED)
find_package(Eigen3 REQUIRED NO_MODULE)
find_package(fmt 8 REQUIRED)
find_package(nlohmann_json 3.10 REQUIRED)
find_package(pugixml REQUIRED)
find_package(Threads REQUIRED)
find_package(tsl-robin-map REQUIRED)
find_package(yaml-cpp 0.7 REQUIRED)
find_path(WEIR_XXHASH xxhash.h REQUIRED)

# Fused multiply-adds would make results differ between processors. The engine's loops are short and scattered,
# and vectorising only slows them. GCC's guess at a virtual call is an interface's empty default, which is never it.
add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wsign-conversion -ffp-contract=off
                    -fno-tree-vectorize $<$<CXX_COMPILER_ID:GNU>:-fno-devirtualize-speculatively>
                    $<$<BOOL:${WEIR_WARNINGS_AS_ERRORS}>:-Werror>)

include(cmake/examples.cmake)
include(cmake/page.cmake)
include(cmake/unity.cmake)
file(GLOB_RECURSE weir_sources CONFIGURE_DEPENDS sim/*.cpp models/*.cpp topologies/*.cpp)

# An object library, because a linker would drop self-registering models from a static one.
add_library(weir_library OBJECT ${weir_sources} ${page_source})
target_compile_features(weir_library PUBLIC cxx_std_23)
target_compile_definitions(weir_library PRIVATE BOOST_ALLOW_DEPRECATED_HEADERS WEIR_VERSION="${PROJECT_VERSION}")
target_include_directories(weir_library SYSTEM PRIVATE ${WEIR_XXHASH})
weir_unite(weir_library sim/analysis sim/check sim/fabric sim/kernel sim/messaging sim/ranks sim/report sim/run
           sim/scenario sim/study sim/tasks sim/transport)
# Nearly every file includes these, and parsing them is much of its compile time.
target_precompile_headers(weir_library PRIVATE <algorithm> <chrono> <cmath> <filesystem> <functional> <map> <memory>
                          <memory_resource> <numeric> <optional> <set> <span> <string> <vector> <fmt/format.h>)
target_include_directories(weir_library PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> PRIVATE . ${PROJECT_BINARY_DIR}/generated)
set(linked_libraries fmt::fmt pugixml::pugixml Threads::Threads ${CMAKE_DL_LIBS}
                     $<IF:$<TARGET_EXISTS:yaml-cpp::yaml-cpp>,yaml-cpp::yaml-cpp,yaml-cpp>)
target_link_libraries(weir_library
    PUBLIC Boost::headers
    PRIVATE Eigen3::Eigen nlohmann_json::nlohmann_json tsl::robin_map ${linked_libraries})

file(GLOB command_sources CONFIGURE_DEPENDS tools/weir/*.cpp)
add_executable(weir ${command_sources})
target_link_libraries(weir PRIVATE weir_library CLI11::CLI11 fmt::fmt)
# Plug-ins call back into it.
set_target_properties(weir PROPERTIES ENABLE_EXPORTS ON)

include(cmake/package.cmake)

if(WEIR_FUZZ)
    add_executable(weir_fuzz tools/fuzz/readers.cpp)
    target_link_libraries(weir_fuzz PRIVATE weir_library fmt::fmt)
    target_link_options(weir_fuzz PRIVATE -fsanitize=fuzzer)
    target_compile_definitions(weir_fuzz PRIVATE WEIR_SOURCE="${PROJECT_SOURCE_DIR}")
endif()

if(WEIR_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
