exporter = declare_dependency(
  dependencies: geometry,
  link_with: static_library('exporter', files('glb.cpp'), dependencies: [geometry, json]),
)
