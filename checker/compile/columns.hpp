// nvcc counts columns in the preprocessed line, where macros are expanded and runs of blanks are one. These give a
// column only where it also holds for the line that the user wrote.
#pragma once
#include "compile/snapshot.hpp"

namespace memlings {

/// Forgets each column that may be wrong. The findings still have the paths that the compiler recorded.
void drop_shifted_columns(std::vector<Finding>& findings, const Snapshot& sources);

/// The column of `where` at which nvcc points, from the line that it quotes and the line with its `^`; or 0.
int column_of_caret(std::string_view quoted, std::string_view caret_line, const SourceLine& where,
                    const Snapshot& sources);

}  // namespace memlings
