geometry = declare_dependency(
  dependencies: level,
  link_with: static_library(
    'geometry',
    files('doorway.cpp', 'floors.cpp', 'furniture.cpp', 'patterns.cpp', 'shapes.cpp', 'walls.cpp'),
    dependencies: [level, stb],
  ),
)
