#pragma once

#include "output/terminal/verdict_text.hpp"

namespace memlings {

/// Reads each file once, so that a later edit does not change what is quoted.
QuoteLine quote_from_files();

}  // namespace memlings
