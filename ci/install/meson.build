# What is installed beside the program: the headers that a plug-in needs, its pkg-config file, the
# manual page and the completion script.
public_headers = {
  'check': ['check', 'plugin'],
  'core': ['error', 'groups', 'math', 'parallel', 'text', 'toml', 'triangle'],
  'image': ['image'],
  'level': ['ground', 'kinds', 'level', 'material', 'mesh'],
  'rays': ['ray_scene'],
  'results': ['results'],
  'space': ['space'],
  'walk': ['flight', 'floors', 'moves', 'survey', 'territory', 'treads', 'verges', 'viewpoints', 'voxels', 'walkable'],
}
foreach folder, names : public_headers
  foreach name : names
    install_headers('../../harness' / folder / name + '.hpp', subdir: 'snag/harness' / folder)
  endforeach
endforeach

# Relative to the file itself, so that it holds wherever the tree is unpacked.
configure_file(
  input: 'snag.pc.in',
  output: 'snag.pc',
  configuration: {'VERSION': meson.project_version(), 'INCLUDE': get_option('includedir')},
  install_dir: 'share/pkgconfig',
)

foreach command, target : {'man': [get_option('mandir') / 'man1', 'snag.1'], 'completion': [get_option('datadir') / 'bash-completion/completions', 'snag']}
  custom_target(
    command,
    command: [snag, command],
    capture: true,
    output: target[1],
    install: true,
    install_dir: target[0],
  )
endforeach
