# What `meson install` adds to the executable and its two libraries. docs/install.md describes the result.
fs = import('fs')
source_root = meson.project_source_root()

# The checker writes these from its own table of commands, so they cannot fall behind it.
self_descriptions = {
  'memlings.1': [['manual'], get_option('mandir') / 'man1'],
  'memlings': [['completion', 'bash'], get_option('datadir') / 'bash-completion/completions'],
  '_memlings': [['completion', 'zsh'], get_option('datadir') / 'zsh/site-functions'],
  'memlings.fish': [['completion', 'fish'], get_option('datadir') / 'fish/vendor_completions.d'],
}
installed_targets = [memlings]
if meson.can_run_host_binaries()
  foreach name, how : self_descriptions
    installed_targets += custom_target(
      'write-' + name,
      output: name,
      command: [memlings, how[0]],
      capture: true,
      install: true,
      install_dir: how[1],
    )
  endforeach
endif

# Meson deletes a file before it installs the new one, which here would be the same file.
if fs.is_samepath(source_root, get_option('prefix') / installed_home)
  warning('the checkout lies where the course would be installed, so an installed memlings will use the checkout')
  subdir_done()
endif

# The sources go along with the course: `handout` and `gradescope` pass them on, and `docs` and `measure` run some.
# A handout, which can be installed too, lacks some of these names.
foreach folder : ['.devcontainer', 'checker', 'common', 'docs', 'lessons', 'solutions']
  if fs.is_dir(source_root / folder)
    install_subdir(source_root / folder, install_dir: installed_home, exclude_directories: 'tests/acceptance')
  endif
endforeach
foreach name : [
  '.gitattributes',
  '.gitignore',
  'CHANGELOG.md',
  'CONTRIBUTING.md',
  'LICENSE',
  'README.md',
  'handout.toml',
  'memlings',
  'meson.build',
  'meson_options.txt',
]
  if fs.is_file(source_root / name)
    # Not executable, since the launcher would build where it lies.
    install_data(source_root / name, install_dir: installed_home, install_mode: 'rw-r--r--')
  endif
endforeach
install_data('INSTALLED', install_dir: installed_home)

meson.add_install_script(
  python,
  '-Xutf8',
  files('review_install.py'),
  source_root,
  get_option('prefix') / installed_home,
  nvcc.full_path(),
)
