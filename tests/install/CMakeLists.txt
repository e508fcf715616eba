cmake_minimum_required(VERSION 3.13)
project(consumer C)

find_package(PkgConfig REQUIRED)
pkg_check_modules(BUNDLELIFE REQUIRED IMPORTED_TARGET libbundlelife>=1.0)

add_executable(deploy ../../examples/deploy.c)
target_link_libraries(deploy PRIVATE PkgConfig::BUNDLELIFE)
