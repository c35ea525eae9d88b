level = declare_dependency(
  dependencies: image,
  link_with: static_library(
    'level',
    files('ground.cpp', 'level.cpp', 'mesh.cpp', 'read_kinds.cpp'),
    dependencies: image,
  ),
)
