carom_c_tests(carom_model)
# The longest start first, so that no core waits for them at the end.
set_tests_properties(world/soak_test world/chaos_test world/contact/internal_edges_test
                     PROPERTIES COST 100)
if(CAROM_SANITIZE)
  # The release build plays every round; here each takes ten times as long.
  set_tests_properties(world/soak_test PROPERTIES ENVIRONMENT CAROM_SOAK_ROUNDS=2)
  set_tests_properties(world/levels_soak_test PROPERTIES ENVIRONMENT CAROM_SOAK_SECONDS=2)
endif()
