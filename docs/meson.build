test('pages', python, args: [files('pages_test.py'), 'TextTest'], kwargs: checker_test)
test('page-programs', python, args: [files('pages_test.py'), 'ProgramsTest'], kwargs: checker_test)
test('measured_figures', python, args: ['-B', files('measurements/figures_test.py')])
subdir('site')
