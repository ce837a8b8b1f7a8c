# Runs lightgen from CMake 3.21 or later. `lightgen cmake` prints this file.
#
# It finds `lightgen` on the PATH, unless LIGHTGEN_EXECUTABLE is set.
include_guard(GLOBAL)
cmake_policy(VERSION 3.21)
find_program(LIGHTGEN_EXECUTABLE lightgen REQUIRED)

# Makes the interface library `name`. What links it can include the schema's header, which is
# written again when the schema or an import changes.
#
#   lightgen_generate(name SCHEMA file [OUT folder] [TARGETS target...] [DEFINES NAME=VALUE...]
#                     [IMPORT_DIRS folder...])
#
# OUT is the folder `name` in the build folder, unless it is given. TARGETS replaces the schema's.
function(lightgen_generate name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "SCHEMA;OUT" "TARGETS;DEFINES;IMPORT_DIRS")
  if(NOT arg_SCHEMA OR arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "Write lightgen_generate(name SCHEMA file [OUT folder] "
                        "[TARGETS target...] [DEFINES NAME=VALUE...] [IMPORT_DIRS folder...])")
  endif()
  if(NOT arg_OUT)
    set(arg_OUT "${name}")
  endif()
  cmake_path(ABSOLUTE_PATH arg_SCHEMA NORMALIZE)
  cmake_path(ABSOLUTE_PATH arg_OUT BASE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}" NORMALIZE)
  cmake_path(GET arg_SCHEMA STEM LAST_ONLY stem)
  if(arg_TARGETS AND NOT "cpp" IN_LIST arg_TARGETS)
    list(APPEND arg_TARGETS cpp)
  endif()
  list(TRANSFORM arg_TARGETS PREPEND "--target=")
  list(TRANSFORM arg_DEFINES PREPEND "--define=")
  set(import_dirs "")
  foreach(folder IN LISTS arg_IMPORT_DIRS)
    cmake_path(ABSOLUTE_PATH folder NORMALIZE)
    list(APPEND import_dirs "--import-dir=${folder}")
  endforeach()

  set(header "${arg_OUT}/${stem}.hpp")
  set(depfile "${CMAKE_CURRENT_BINARY_DIR}/${name}.lightgen.d")
  set(for_make "")
  # Make would run the command for ever while an unchanged header is older than an input, or while
  # CMake's own list, which it only ever adds to, has an import that is gone.
  if(CMAKE_GENERATOR MATCHES "Makefiles")
    set(known "${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/${name}.dir/compiler_depend.internal")
    set(for_make COMMAND "${CMAKE_COMMAND}" -E touch "${header}"
                 COMMAND "${CMAKE_COMMAND}" -E rm -f "${known}")
  endif()
  add_custom_command(
    OUTPUT "${header}"
    COMMAND "${LIGHTGEN_EXECUTABLE}" generate "${arg_SCHEMA}" --out "${arg_OUT}" ${arg_TARGETS}
            ${arg_DEFINES} ${import_dirs} --depfile "${depfile}" --depfile-for ninja
            --depfile-target "${header}" ${for_make}
    DEPENDS "${arg_SCHEMA}" "${LIGHTGEN_EXECUTABLE}"
    DEPFILE "${depfile}"
    COMMENT "Generating ${stem}.hpp"
    VERBATIM)
  add_library(${name} INTERFACE "${header}")
  target_include_directories(${name} INTERFACE "${arg_OUT}")
  target_compile_features(${name} INTERFACE cxx_std_17)
endfunction()

# Adds the test `name`, which fails when hand-written shaders drift from the schema.
#
#   lightgen_check(name SCHEMA file [SHADERS path...] [OPTIONS option...])
#
# Paths start at the source folder. OPTIONS are those of `lightgen check`, such as `--strict`.
function(lightgen_check name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "SCHEMA" "SHADERS;OPTIONS")
  if(NOT arg_SCHEMA OR arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "Write lightgen_check(name SCHEMA file [SHADERS path...] "
                        "[OPTIONS option...])")
  endif()
  add_test(
    NAME ${name}
    COMMAND "${LIGHTGEN_EXECUTABLE}" check "${arg_SCHEMA}" ${arg_SHADERS} ${arg_OPTIONS}
    WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}")
endfunction()
