stb = dependency('stb', include_type: 'system')

image = declare_dependency(
  dependencies: core,
  link_with: static_library(
    'image',
    files('caption.cpp', 'codec.cpp', 'font.cpp', 'image.cpp'),
    dependencies: [
      core,
      stb,
      dependency('fontconfig', include_type: 'system'),
      dependency('freetype2', include_type: 'system'),
      dependency('harfbuzz', include_type: 'system'),
      dependency('libpng', include_type: 'system'),
      dependency('libwebp'),
    ],
  ),
)
