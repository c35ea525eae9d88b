parts = declare_dependency(
  dependencies: space,
  link_with: static_library('parts', files('guess.cpp', 'parts.cpp', 'pieces.cpp', 'shapes.cpp', 'things.cpp'), dependencies: space),
)

tests += files('parts_test.cpp', 'things_test.cpp')
