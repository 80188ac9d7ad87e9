# Builds the shipped scenarios into the program, so that `weir example` works anywhere.
file(GLOB example_files CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/scenarios/*.yaml)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${example_files})

set(examples "")
foreach(example_file IN LISTS example_files)
    get_filename_component(name ${example_file} NAME_WE)
    file(READ ${example_file} text)
    string(APPEND examples "{\"${name}\", R\"scenario(${text})scenario\"},\n")
endforeach()
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/generated/examples.inc CONTENT "@examples@" @ONLY)
