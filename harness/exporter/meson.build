exporter = declare_dependency(
  dependencies: importers,
  link_with: static_library('exporter', files('glb.cpp'), dependencies: [geometry, json]),
)
