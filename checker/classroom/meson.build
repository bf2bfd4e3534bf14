classroom_uses = [support_dep, model_dep, compile_dep, course_dep, judge_dep, output_dep]

classroom_libraries = classroom_uses + [dependency('libarchive', include_type: 'system')]

# What `submit` needs, and so a student's build.
assignment_dep = declare_dependency(
  link_with: static_library(
    'assignment',
    'archives/zip_writer.cpp',
    'assignment.cpp',
    'handouts/student_zip.cpp',
    dependencies: classroom_libraries,
    override_options: cold_code,
  ),
  dependencies: classroom_libraries,
)

classroom_dep = declare_dependency(
  link_with: static_library(
    'classroom',
    'archives/archive_reader.cpp',
    'exports/gradebook.cpp',
    'exports/graded_class.cpp',
    'exports/pages.cpp',
    'exports/roster.cpp',
    'exports/sheet.cpp',
    'exports/tables.cpp',
    'platforms/gradescope_json.cpp', # In one batch with tables.cpp, as both include the JSON library.
    'handouts/bundle.cpp',
    'handouts/handout.cpp',
    'handouts/package.cpp',
    'intake/file_list.cpp',
    'intake/file_names.cpp',
    'intake/intake.cpp',
    'intake/submission.cpp',
    'intake/walk.cpp',
    'platforms/autograder.cpp',
    'platforms/gradescope_results.cpp',
    'results/first_release.cpp',
    'results/remembered_courses.cpp',
    'results/results_folder.cpp',
    'results/upload_history.cpp',
    'results/written_files.cpp',
    'scoring/checks.cpp',
    'scoring/conditions.cpp',
    'scoring/grades.cpp',
    'scoring/override_ties.cpp',
    'scoring/overrides.cpp',
    'scoring/repeat_commands.cpp',
    'scoring/score.cpp',
    'scoring/slurm.cpp',
    'text_forms.cpp',
    dependencies: assignment_dep,
    override_options: ['optimization=0', 'unity=on', 'unity_size=15'],
  ),
  dependencies: assignment_dep,
)

test(
  'classroom',
  executable(
    'classroom_test',
    'assignment_test.cpp',
    'exports/gradebook_test.cpp',
    'exports/roster_test.cpp',
    'exports/sheet_test.cpp',
    'intake/file_names_test.cpp',
    'intake/intake_test.cpp',
    'intake/walk_test.cpp',
    'results/written_files_test.cpp',
    'scoring/override_ties_test.cpp',
    'scoring/overrides_test.cpp',
    'scoring/score_test.cpp',
    'text_forms_test.cpp',
    dependencies: [classroom_dep, test_main_dep],
    build_by_default: false,
    override_options: cold_code,
  ),
)
