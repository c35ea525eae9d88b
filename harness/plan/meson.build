plan = declare_dependency(
  dependencies: geometry,
  link_with: static_library(
    'plan',
    files(
      'build.cpp',
      'build_ledges.cpp',
      'build_surfaces.cpp',
      'build_walls.cpp',
      'damage.cpp',
      'furnish.cpp',
      'hang_signs.cpp',
      'lamps.cpp',
      'landmarks.cpp',
      'lay_ground.cpp',
      'layout.cpp',
      'outline.cpp',
      'place_parts.cpp',
      'random_plan.cpp',
      'read_plan.cpp',
      'read_showcase.cpp',
      'shrink.cpp',
      'theme.cpp',
    ),
    dependencies: [geometry, shader],
  ),
)

tests += files('plan_test.cpp')
