space = declare_dependency(
  dependencies: rays,
  link_with: static_library('space', files('space.cpp', 'units.cpp'), dependencies: rays),
)

tests += files('space_test.cpp')
