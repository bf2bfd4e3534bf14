# Tests that use the built checker as its users do. Each file NAME_test.py is one.
found = run_command('find', meson.current_source_dir(), '-maxdepth', '1', '-name', '*_test.py', check: true)
foreach script : found.stdout().strip().split('\n')
  name = import('fs').stem(script).replace('_test', '')
  uses_every_core = name == 'selfcheck'
  test(
    name,
    python,
    args: ['-B', script],
    env: name in ['gpu_commands', 'selfcheck'] ? card_test_environment : {'MEMLINGS_UNDER_TEST': memlings.full_path()},
    depends: [installed_targets, fake_libcuda],
    workdir: meson.project_source_root(),
    suite: uses_every_core ? ['course'] : [],
    is_parallel: not uses_every_core,
    timeout: uses_every_core ? 3600 : 900,
  )
endforeach
