#pragma once
#include "output/picture/recorded_run.hpp"

namespace memlings::picture {

/// The whole report as one page that loads nothing.
std::string report_page(const RecordedRun& run, const Verdict& verdict);

/// Every call and operation, unfolded, in the Chrome trace format.
std::string chrome_trace(const RecordedRun& run);

}  // namespace memlings::picture
