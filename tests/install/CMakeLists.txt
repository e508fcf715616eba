cmake_minimum_required(VERSION 3.13)
project(consumer C)

find_package(bundlelife 2.0 QUIET)
if(bundlelife_FOUND)
  message(FATAL_ERROR "version ${bundlelife_VERSION} passes for 2.0")
endif()
find_package(bundlelife 1.0 REQUIRED)

add_executable(deploy ../../examples/deploy.c)
target_link_libraries(deploy PRIVATE bundlelife::bundlelife)

add_executable(deploy-static ../../examples/deploy.c)
target_link_libraries(deploy-static PRIVATE bundlelife::static)

find_package(PkgConfig REQUIRED)
pkg_check_modules(BUNDLELIFE REQUIRED IMPORTED_TARGET libbundlelife>=1.0)

add_executable(deploy-pkg-config ../../examples/deploy.c)
target_link_libraries(deploy-pkg-config PRIVATE PkgConfig::BUNDLELIFE)
