driver_build = {
  'include_directories': [checker_includes, include_directories('../../../common')],
  'dependencies': [doctest_dep, cuda_headers_dep],
}
driver_options = ['debug=false', 'b_sanitize=none', 'b_coverage=false', 'b_lto=false']

# Linked into the students' programs. Without optimisation doctest compiles in a third of the time, but the helpers
# draw a large case's million values.
driver_lib = static_library(
  'driver',
  'main.cpp',
  link_whole: static_library(
    'driver_helpers',
    'helpers.cpp',
    override_options: driver_options + ['optimization=2'],
    kwargs: driver_build,
  ),
  override_options: driver_options + ['optimization=0'],
  install: true,
  install_dir: get_option('libdir') / 'memlings',
  kwargs: driver_build,
)
