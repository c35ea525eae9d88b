geometry = declare_dependency(
  dependencies: level,
  link_with: static_library(
    'geometry',
    files(
      'doorway.cpp',
      'floors.cpp',
      'furniture.cpp',
      'lettering.cpp',
      'patterns.cpp',
      'pieces.cpp',
      'shapes.cpp',
      'sign.cpp',
      'sign_face.cpp',
      'walls.cpp',
    ),
    dependencies: [level, stb],
  ),
)

tests += files('geometry_test.cpp')
