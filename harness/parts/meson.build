parts = declare_dependency(
  dependencies: space,
  link_with: static_library('parts', files('parts.cpp', 'shapes.cpp'), dependencies: space),
)

tests += files('parts_test.cpp')
