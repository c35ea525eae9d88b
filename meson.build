project(
  'snag',
  'cpp',
  version: '0.1.0',
  license: 'MIT',
  meson_version: '>=1.0',
  default_options: ['cpp_std=c++20', 'warning_level=2', 'werror=true', 'optimization=2', 'debug=false'],
)

cpp = meson.get_compiler('cpp')
add_project_arguments(
  '-Wpedantic',
  # Designated initializers leave the other members at their defaults on purpose.
  '-Wno-missing-field-initializers',
  '-fno-math-errno',
  '-DSNAG_VERSION="@0@"'.format(meson.project_version()),
  language: 'cpp',
)

# Headers are named from the top of the tree.
base = declare_dependency(
  include_directories: '.',
  dependencies: [dependency('fmt'), dependency('glm'), dependency('threads')],
)
json = dependency('nlohmann_json')

# Each folder adds to these; all the tests make one program, and all the benchmarks another.
tests = []
benchmarks = []

subdir('harness')
subdir('checks')
subdir('reports')
subdir('harness/cli')
if get_option('tests')
  subdir('harness/testing')
endif
