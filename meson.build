project(
  'snag',
  'cpp',
  version: '0.2.0',
  license: 'MIT',
  meson_version: '>=1.0',
  default_options: ['cpp_std=c++20', 'warning_level=2', 'werror=true', 'optimization=2', 'debug=false'],
)

cpp = meson.get_compiler('cpp')
add_project_arguments(
  '-Wpedantic',
  # Designated initializers leave the other members at their defaults on purpose.
  '-Wno-missing-field-initializers',
  # GCC 12 reports overlaps that cannot happen in std::string's own code.
  cpp.get_supported_arguments('-Wno-restrict'),
  '-fno-math-errno',
  '-DSNAG_VERSION="@0@"'.format(meson.project_version()),
  language: 'cpp',
)

if get_option('fuzzer')
  add_project_arguments('-fsanitize=fuzzer-no-link', language: 'cpp')
endif

# Headers are named from the top of the tree.
base = declare_dependency(
  include_directories: '.',
  dependencies: [dependency('fmt'), dependency('glm'), dependency('threads')],
)
json = dependency('nlohmann_json')
fs = import('fs')
# Compiles a text file into the program, so that there is nothing to find at run time.
embedded_template = files('harness/core/embedded.hpp.in')

# Each folder adds to these; all the tests make one program, and all the benchmarks another.
tests = []
benchmarks = []

subdir('harness')
subdir('checks')
subdir('reports')
subdir('harness/cli')
module_dir = get_option('libdir') / 'snag'
gl_module = shared_module(
  'snag-gl',
  gl_sources,
  dependencies: gl_dependencies,
  install: true,
  install_dir: module_dir,
)

# The renderer's module and users' plug-ins call back into the program.
snag = executable(
  'snag',
  cli_sources,
  dependencies: [cli_libraries, dependency('CLI11')],
  export_dynamic: true,
  build_rpath: '$ORIGIN',
  install_rpath: '$ORIGIN/..' / module_dir,
  install: true,
)

subdir('ci/install')

if get_option('tests')
  subdir('harness/scorecard')
  executable('snag-scorecard', scorecard_main, dependencies: [scorecard, dependency('CLI11')])
  subdir('harness/testing')
  foreach name, program : test_programs
    built = executable(
      name,
      program[0],
      dependencies: [testing, program[1]],
      export_dynamic: true,
      build_rpath: '$ORIGIN',
      # Tests spend their time in the libraries, and compile far faster together and unoptimized.
      override_options: name == 'snag-tests' ? ['optimization=0', 'unity=on', 'unity_size=9'] : [],
    )
    if name == 'snag-tests'
      test(name, built, depends: [snag, gl_module], timeout: 900)
    endif
  endforeach
endif

if get_option('fuzzer')
  executable(
    'snag-fuzzer',
    'harness/testing/fuzzer.cpp',
    dependencies: cli_libraries,
    link_args: '-fsanitize=fuzzer',
  )
endif
