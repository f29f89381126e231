carom_layer(platform carom_core ${CMAKE_DL_LIBS})
target_compile_definitions(carom_platform PRIVATE _GNU_SOURCE)
