card_test_environment = {
  'MEMLINGS_UNDER_TEST': memlings.full_path(),
  'MEMLINGS_HOME': meson.project_source_root(),
  'MEMLINGS_CACHE': meson.project_build_root() / 'cache',
  'NVCC': nvcc.full_path(),
  'FAKE_LIBCUDA_DIR': import('fs').parent(fake_libcuda.full_path()),
}
card_tests = {
  'conformance': files('conformance_test.py'),
  'measured_figures': files('../../../docs/measurements/figures_test.py'),
}
foreach name, script : card_tests
  test(name, python, args: ['-B', script], env: card_test_environment, depends: [memlings, fake_libcuda], timeout: 600)
endforeach
