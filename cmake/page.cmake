# Builds the reports' style and scripts into the program, so that a report needs no other file.
find_file(WEIR_D3 d3.min.js PATHS /usr/share/nodejs/d3/dist /usr/lib/nodejs/d3/dist /usr/local/lib/node_modules/d3/dist
          DOC "d3.min.js, of version 5 or later" NO_DEFAULT_PATH REQUIRED)
set(page_style ${PROJECT_SOURCE_DIR}/sim/report/page/page.css)
file(GLOB page_scripts CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/sim/report/page/*.js)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${WEIR_D3} ${page_style} ${page_scripts})

file(READ ${page_style} style)
set(script "")
foreach(script_file IN LISTS WEIR_D3 page_scripts)
    file(READ ${script_file} text)
    string(APPEND script "${text}\n")
endforeach()

set(page_source ${PROJECT_BINARY_DIR}/generated/page_files.cpp)
file(CONFIGURE OUTPUT ${page_source} @ONLY CONTENT [[
#include <string_view>
namespace weir {
using namespace std::string_view_literals;
std::string_view page_style() { return R"weir_page(@style@)weir_page"sv; }
std::string_view page_script() { return R"weir_page(@script@)weir_page"sv; }
}
]])
set_source_files_properties(${page_source} PROPERTIES COMPILE_OPTIONS -Wno-overlength-strings)
