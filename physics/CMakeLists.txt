add_subdirectory(bonded)
add_subdirectory(grid)

add_library(sundog_physics INTERFACE)
add_library(Sundog::physics ALIAS sundog_physics)
set_target_properties(sundog_physics PROPERTIES EXPORT_NAME physics)
target_link_libraries(sundog_physics INTERFACE Sundog::bonded Sundog::grid)
install(TARGETS sundog_physics EXPORT SundogTargets)
