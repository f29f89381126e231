carom_layer(sandbox carom_script)
if(CAROM_SANITIZE)
  target_compile_definitions(carom_sandbox PRIVATE CAROM_SANITIZED)
endif()
