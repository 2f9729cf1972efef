# FetchContent, in an application that has Kokkos and nothing else, and no build type.
include("${CMAKE_CURRENT_LIST_DIR}/Steps.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/Application.cmake")

# A repository of the files as they are now, which need not be committed or even under git.
set(repository "${work}/repository")
foreach(part CMakeLists.txt cmake core comm physics)
  file(COPY "${SUNDOG_SOURCE}/${part}" DESTINATION "${repository}")
endforeach()
foreach(variable GIT_DIR GIT_INDEX_FILE GIT_WORK_TREE) # set inside a git hook
  unset(ENV{${variable}})
endforeach()
set(git "${GIT}" -C "${repository}" -c user.name=Test -c user.email=test@example.invalid)
run(${git} init --quiet --initial-branch=main)
run(${git} add --all)
run(${git} commit --quiet --no-verify --no-gpg-sign --message=Snapshot)

add_sundog("file://${repository}" -DSUNDOG_ENABLE_MPI=OFF -DCOMPONENT=core
  ${only_kokkos})
expect_last_flag(Sundog_BondedPlan.cpp "^-O" -O3)
build(--target pack)
run_tests()
