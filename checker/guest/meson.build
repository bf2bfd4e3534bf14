guest_uses = [model_dep]

# The checker shares the headers of protocol/ and driver/ with the student's program, and links none of its code.
# Of the model, the program gets only the header of limits.
guest_dep = declare_dependency(include_directories: checker_includes)

subdir('runtime')
subdir('driver')
