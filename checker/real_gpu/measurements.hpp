#pragma once
#include <atomic>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "model/installation.hpp"
#include "model/measurements.hpp"
#include "real_gpu/real_card.hpp"

namespace memlings {

/// Runs the experiments, and returns the text of a data file. Throws `ToolError`.
std::string measure_card(const Installation& installation, const RealCard& card, bool with_managed_memory,
                         const std::string& command, const std::atomic<bool>* cancelled);

/// Reads a data file. Throws `UsageError`, which names it as `name`, with the line of a mistake.
Measurements read_measurements(std::string_view text, std::string_view name);

/// "4 KiB" for a size, and otherwise the number.
std::string x_text(const Experiment& experiment, std::uint64_t x);
/// Three significant digits.
std::string figure_text(double value);

std::vector<std::string> table_of(const Experiment& experiment);
std::string plot_of(const Experiment& experiment, const std::string& card);  ///< An SVG file.

}  // namespace memlings
