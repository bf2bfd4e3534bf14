#pragma once
#include <functional>
#include <optional>
#include <string>

#include "model/verdict.hpp"
#include "output/terminal/page.hpp"

namespace memlings {

/// The text of a source line in UTF-8, if it can be had.
using QuoteLine = std::function<std::optional<std::string>(const SourceLine&)>;

void write_finding(Page& page, const Finding& finding, const QuoteLine& quote);

/// The findings of a whole program, whose output the user has already seen, and how it ended.
void write_run(Page& page, const Verdict& verdict, const QuoteLine& quote);

/// All of a check: the program's output, the findings, the cases and requirements, and the result.
void write_check(Page& page, const Verdict& verdict, const QuoteLine& quote);

/// What a student should look at first, for one screen.
void write_check_briefly(Page& page, const Verdict& verdict, const QuoteLine& quote);

/// One line with the name, the status and the first cause, for a check of many exercises.
void write_check_line(Page& page, const std::string& name, int name_columns, const Verdict& verdict);

/// The first error, else the first warning, else null.
const Finding* leading_finding(const Verdict& verdict);

/// "failed: 1 of 3 cases and 2 of 2 requirements pass".
Spans result_of(const Verdict& verdict);

}  // namespace memlings
