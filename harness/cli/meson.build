cli_sources = files(
  'check_command.cpp',
  'compare_command.cpp',
  'explain_commands.cpp',
  'init_command.cpp',
  'level_commands.cpp',
  'main.cpp',
  'printing.cpp',
  'review_commands.cpp',
  'sweep_command.cpp',
)
cli_libraries = [addon, checks, pipeline, reports, sight]

tests += files(
  'check_test.cpp',
  'godot_test.cpp',
  'limits_test.cpp',
  'plugin_test.cpp',
  'released_test.cpp',
  'review_test.cpp', 'shared_verdicts_test.cpp',
  'standing_test.cpp',
  'users_files_test.cpp',
)
benchmarks += files('commands_benchmark.cpp', 'levels_benchmark.cpp', 'peers_benchmark.cpp')
