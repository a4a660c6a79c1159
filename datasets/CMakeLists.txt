# Archives are preferred even outside the portable build: Debian's shared HDF5 pulls in curl, Kerberos and 30 more
# libraries, which take longer to load than a half-hour recording takes to read.
option(SPIKEMINE_STATIC_READERS "Link the file format libraries statically where they have archives" ON)
if(SPIKEMINE_STATIC_READERS)
  set(CMAKE_FIND_LIBRARY_SUFFIXES .a .so)
  set(HDF5_USE_STATIC_LIBRARIES ON)
endif()
find_package(HDF5 REQUIRED COMPONENTS C)
find_package(nlohmann_json 3.11 REQUIRED)
find_package(ZLIB REQUIRED)
find_package(BZip2 REQUIRED)
foreach(library matio minizip pugixml)
  find_library(${library}_LIBRARY ${library} REQUIRED)
endforeach()

# An archive of HDF5 needs the archives under its compression filters, but the system's own libraries must stay shared.
set(hdf5_libraries ${HDF5_C_LIBRARIES})
list(TRANSFORM hdf5_libraries REPLACE ".*/lib(m|dl|pthread|curl|crypto)\\.a$" "\\1")
if(hdf5_libraries MATCHES "libhdf5[^;]*\\.a" AND hdf5_libraries MATCHES "libsz")
  find_library(SZ_LIBRARY sz REQUIRED)
  find_library(AEC_LIBRARY aec REQUIRED)
  list(FILTER hdf5_libraries EXCLUDE REGEX "/lib(sz|z)\\.")
  list(APPEND hdf5_libraries ${SZ_LIBRARY} ${AEC_LIBRARY})
endif()
find_path(ZMQ_INCLUDE_DIR zmq.h REQUIRED)  # the library is loaded on first use

spikemine_layer(datasets)
target_include_directories(spikemine_datasets SYSTEM PUBLIC ${HDF5_C_INCLUDE_DIRS} ${ZMQ_INCLUDE_DIR})
target_link_libraries(spikemine_datasets PUBLIC spikemine_core
  PRIVATE ${matio_LIBRARY} ${minizip_LIBRARY} ${pugixml_LIBRARY} ${hdf5_libraries} ZLIB::ZLIB BZip2::BZip2
    nlohmann_json::nlohmann_json ${CMAKE_DL_LIBS})
target_link_options(spikemine_datasets INTERFACE LINKER:--as-needed)
