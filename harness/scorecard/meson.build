# It judges the checks, so it is linked with nothing that they see a level through.
scorecard = declare_dependency(
  dependencies: [importers, results],
  link_with: static_library(
    'scorecard',
    files(
      'card.cpp',
      'dresser.cpp',
      'fault.cpp',
      'floor.cpp',
      'oracle.cpp',
      'patch.cpp',
      'patch_glb.cpp',
      'plant_once.cpp',
      'planter.cpp',
      'roster.cpp',
      'score.cpp',
      'sites.cpp',
      'smears.cpp',
      'tracer.cpp',
      'trapper.cpp',
    ),
    dependencies: [importers, results, embree, json],
  ),
)

scorecard_main = files('main.cpp')
tests += files('scorecard_test.cpp')
