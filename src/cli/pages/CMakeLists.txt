clfilter_library(pages USES cli WITHOUT main.cpp)

add_executable(make_page main.cpp)
target_link_libraries(make_page PRIVATE clfilter_pages)

set(pages "")
foreach(name clfilter.1 clfilter.bash clfilter.zsh clfilter.fish _filters.py)
    set(template "${CMAKE_CURRENT_SOURCE_DIR}/templates/${name}")
    add_custom_command(OUTPUT ${name} DEPENDS make_page "${template}" VERBATIM
                       COMMAND make_page "${template}" ${name} ${PROJECT_VERSION})
    list(APPEND pages ${name})
endforeach()
add_custom_target(pages ALL DEPENDS ${pages})
