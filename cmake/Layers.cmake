# prospect_layer(NAME [USES LAYER...] [LIBRARIES TARGET...] [WITHOUT FILE])
#
# Makes the object library prospect_NAME from the folder NAME. Its include path is a folder that
# holds only a link to its own, and it inherits those of the layers that it uses. So to include a
# header of any other layer is a compile error.
function(prospect_layer name)
  cmake_parse_arguments(PARSE_ARGV 1 layer "" WITHOUT "USES;LIBRARIES")
  file(GLOB sources CONFIGURE_DEPENDS ${name}/*.cpp)
  list(REMOVE_ITEM sources ${CMAKE_CURRENT_SOURCE_DIR}/${name}/${layer_WITHOUT})
  add_library(prospect_${name} OBJECT ${sources})
  prospect_settings(prospect_${name})

  set(root ${CMAKE_CURRENT_BINARY_DIR}/layers/${name})
  file(MAKE_DIRECTORY ${root})
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/${name} ${root}/${name} SYMBOLIC)
  target_include_directories(prospect_${name} PUBLIC ${root} ${PROJECT_SOURCE_DIR}/include)
  list(TRANSFORM layer_USES PREPEND prospect_)
  target_link_libraries(prospect_${name} PUBLIC ${layer_USES} PRIVATE ${layer_LIBRARIES})
  set_target_properties(prospect_${name} PROPERTIES PROSPECT_LIBRARIES "${layer_LIBRARIES}")
endfunction()

# prospect_library(TARGET ALIAS LAYERS LAYER... [SOURCES FILE...])
#
# Makes the static library that users link as prospect::ALIAS.
function(prospect_library target alias)
  cmake_parse_arguments(PARSE_ARGV 2 library "" "" "LAYERS;SOURCES")
  add_library(${target} STATIC ${library_SOURCES})
  add_library(prospect::${alias} ALIAS ${target})
  prospect_settings(${target})
  foreach(layer ${library_LAYERS})
    get_target_property(libraries prospect_${layer} PROSPECT_LIBRARIES)
    target_sources(${target} PRIVATE $<TARGET_OBJECTS:prospect_${layer}>)
    target_link_libraries(${target} PRIVATE ${libraries})
  endforeach()
  set_target_properties(${target} PROPERTIES EXPORT_NAME ${alias})
  target_compile_features(${target} PUBLIC cxx_std_20)
  target_include_directories(${target} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                             PRIVATE ${PROJECT_SOURCE_DIR}/src)
endfunction()
