function(add_pytest name folder marks)
  add_test(NAME ${name} COMMAND ${Python_EXECUTABLE} -B -m pytest -q --tb=short -p no:cacheprovider -m ${marks} ${folder})
  set_tests_properties(${name} PROPERTIES TIMEOUT 900 SKIP_REGULAR_EXPRESSION "\n[0-9]+ skipped, [0-9]+ deselected"
    ENVIRONMENT "PYTHONPATH=${PROJECT_BINARY_DIR}/python;SPIKEMINE=$<TARGET_FILE:spikemine>;SPIKEMINE_SHARED=${SPIKEMINE_SHARED}"
    ENVIRONMENT_MODIFICATION PATH=path_list_prepend:${PROJECT_BINARY_DIR})
endfunction()

add_pytest(python ${CMAKE_CURRENT_SOURCE_DIR} "not shared")
add_pytest(python-shared ${CMAKE_CURRENT_SOURCE_DIR} shared)
add_pytest(promises ${PROJECT_SOURCE_DIR}/test/released "not shared")
