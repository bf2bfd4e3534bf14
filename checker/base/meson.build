base_dep = declare_dependency(
  link_with: static_library(
    'base',
    'base64.cpp',
    'capture.cpp',
    'child_process.cpp',
    'environment.cpp',
    'files.cpp',
    'janitor.cpp',
    'source_map.cpp',
    'temporary_paths.cpp',
    'text.cpp',
    'verdict.cpp',
    'wording.cpp',
    include_directories: checker_includes,
    dependencies: fmt_dep,
  ),
  include_directories: checker_includes,
  dependencies: fmt_dep,
)

base_tests = ['base_test.cpp', 'child_process_test.cpp', 'janitor_test.cpp', 'text_test.cpp']
test('base', executable('base_test', base_tests, dependencies: [base_dep, test_main_dep], kwargs: unit_test))
