teaching_dep = declare_dependency(
  link_with: static_library(
    'teaching',
    'autograder.cpp',
    'bundle.cpp',
    'gradescope_json.cpp',
    'gradescope_results.cpp',
    'handout.cpp',
    'scaffold.cpp',
    'skeleton_choice.cpp',
    'submission.cpp',
    dependencies: grade_dep,
    override_options: cold_code,
  ),
  dependencies: grade_dep,
)
