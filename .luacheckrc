std = "lua54"
max_line_length = 100
exclude_files = { "build", "build-*", ".cache" }

-- A handler is given `self` and `other` whether it uses them or not.
unused_args = false

-- The definitions declare their classes as locals that nothing reads.
files["types"] = { ignore = { "241" } }
