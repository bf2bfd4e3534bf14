#pragma once
#include <atomic>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "model/installation.hpp"
#include "real_gpu/real_card.hpp"

namespace memlings {

/// A median, and the quartiles around it.
struct MeasuredPoint {
  std::uint64_t x = 0;
  double median = 0;
  double low = 0;
  double high = 0;
};

struct MeasuredSeries {
  std::string name;
  std::vector<MeasuredPoint> points;
};

struct Experiment {
  std::string name;
  std::string title;
  std::string x_title;  ///< Empty if each series has a single point.
  std::string unit;
  std::vector<MeasuredSeries> series;

  /// "4 KiB" for a size, and otherwise the number.
  std::string x_text(std::uint64_t x) const;
};

struct Measurements {
  std::string card;
  std::string driver_version;
  std::string toolkit;
  std::string command;
  std::vector<Experiment> experiments;
};

/// Runs the experiments, and returns the text of a data file. Throws `ToolError`.
std::string measure_card(const Installation& installation, const RealCard& card, bool with_managed_memory,
                         const std::string& command, const std::atomic<bool>* cancelled);

/// Reads a data file. Throws `UsageError`, which names it as `name`, with the line of a mistake.
Measurements read_measurements(std::string_view text, std::string_view name);

/// Three significant digits.
std::string figure_text(double value);

std::vector<std::string> table_of(const Experiment& experiment);
std::string plot_of(const Experiment& experiment, const std::string& card);  ///< An SVG file.
std::string measurements_json(const Measurements& measurements, bool is_recorded);

}  // namespace memlings
