test('pages', python, args: [files('pages_test.py'), 'TextTest'])
test(
  'page-programs',
  python,
  args: [files('pages_test.py'), 'ProgramsTest'],
  env: {'MEMLINGS_UNDER_TEST': memlings.full_path(), 'MEMLINGS_CACHE': meson.current_build_dir() / 'cache'},
  depends: memlings,
  timeout: 600,
)
subdir('site')
