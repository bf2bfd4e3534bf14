subdir('fuzz')
subdir('conformance')
subdir('programs')
# A handout leaves these tests out, since they hold answers.
if import('fs').is_dir('acceptance')
  subdir('acceptance')
endif

test('structure', python, args: ['-B', files('structure_test.py')])
