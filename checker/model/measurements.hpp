/// @file
/// What `memlings measure` found on a real card.
#pragma once
#include <cstdint>
#include <string>
#include <vector>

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
};

struct Measurements {
  std::string card;
  std::string driver_version;
  std::string toolkit;
  std::string command;
  std::vector<Experiment> experiments;
};

}  // namespace memlings
