# Whole programs through `memlings run`.
foreach name : ['hardware', 'mistakes', 'scenarios']
  test(
    name,
    python,
    args: ['-B', files(name + '_test.py')],
    env: {'MEMLINGS_UNDER_TEST': memlings.full_path()},
    depends: memlings,
    timeout: 900,
  )
endforeach
