// The first release kept no record of its files, uploads, overrides or courses. They are found in what it wrote.
#pragma once
#include <string>
#include <vector>

#include "classroom/results/results_folder.hpp"

namespace memlings::classroom {

std::vector<std::string> courses_of_first_release(const ResultsFolder& results);

/// Writes the other records, if the folder lacks them. Call it after `open`, and before any answer is kept.
void add_missing_records(const ResultsFolder& results);

}  // namespace memlings::classroom
