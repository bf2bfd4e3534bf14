#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "output/markup.hpp"
#include "real_gpu/measurements.hpp"

namespace memlings {
namespace {

// These can be told apart with any kind of colour vision, and the dashes without any.
constexpr const char* colors[] = {"#0072b2", "#d55e00", "#009e73", "#cc79a7", "#8a6d00", "#555555"};
constexpr const char* dashes[] = {"none", "none", "7 4", "2 3", "9 3 2 3", "4 2"};

constexpr int width = 720;
constexpr int top = 64;

std::string text_at(double x, double y, std::string_view anchor, std::string_view text) {
  return fmt::format("<text x=\"{:.1f}\" y=\"{:.1f}\" text-anchor=\"{}\">{}</text>\n", x, y, anchor, markup_text(text));
}

std::string path(std::string_view steps, std::string_view color, int thickness = 1, std::string_view dash = "none") {
  return fmt::format("<path d=\"{}\" fill=\"none\" stroke=\"{}\" stroke-width=\"{}\" stroke-dasharray=\"{}\"/>\n",
                     steps, color, thickness, dash);
}

double highest_of(const Experiment& experiment) {
  double highest = 0;
  for (const MeasuredSeries& series : experiment.series) {
    for (const MeasuredPoint& point : series.points) highest = std::max(highest, point.high);
  }
  return highest;
}

/// 1, 2 or 5 times a power of ten, so that at most six steps reach `highest`.
double tick_step(double highest) {
  const double power = std::pow(10, std::floor(std::log10(highest / 6)));
  for (const double factor : {1, 2, 5}) {
    if (6 * factor * power >= highest) return factor * power;
  }
  return 10 * power;
}

struct Drawing {
  std::string shapes;
  int height = 0;
};

Drawing bars(const Experiment& experiment) {
  constexpr int left = 230, longest = 390, row_height = 30;
  const double scale = longest / highest_of(experiment);
  Drawing drawing{.height = top};
  for (const MeasuredSeries& series : experiment.series) {
    const MeasuredPoint& point = series.points.front();
    const int middle = drawing.height + row_height / 2;
    drawing.shapes += text_at(left - 8, middle + 4, "end", series.name);
    drawing.shapes +=
        path(fmt::format("M{} {}h{:.1f}", left, middle, std::max(1.0, point.median * scale)), colors[0], 18);
    drawing.shapes +=
        path(fmt::format("M{:.1f} {}H{:.1f}", left + point.low * scale, middle, left + point.high * scale), "#000", 2);
    drawing.shapes +=
        text_at(left + point.high * scale + 8, middle + 4, "start", figure_text(point.median) + " " + experiment.unit);
    drawing.height += row_height;
  }
  drawing.height += 14;
  return drawing;
}

/// The values of x lie at even distances, which makes their axis logarithmic wherever they double.
Drawing curves(const Experiment& experiment) {
  constexpr int left = 70, right = 500, bottom = 300;
  const double step = tick_step(highest_of(experiment));
  const int steps = static_cast<int>(std::ceil(highest_of(experiment) / step));
  const auto y_of = [&](double value) { return bottom - value / (steps * step) * (bottom - top - 16); };
  const std::vector<MeasuredPoint>& columns = experiment.series.front().points;
  const auto x_of = [&](std::size_t column) {
    return left + (static_cast<double>(column) + 0.5) * (right - left) / static_cast<double>(columns.size());
  };

  std::string shapes = text_at(left - 8, top, "end", experiment.unit);
  for (int tick = 0; tick <= steps; ++tick) {
    shapes += path(fmt::format("M{} {:.1f}H{}", left, y_of(tick * step), right), tick == 0 ? "#555" : "#ddd");
    shapes += text_at(left - 8, y_of(tick * step) + 4, "end", fmt::format("{:g}", tick * step));
  }
  for (std::size_t column = 0; column < columns.size(); ++column) {
    shapes += text_at(x_of(column), bottom + 18, "middle", x_text(experiment, columns[column].x));
  }
  shapes += text_at((left + right) / 2.0, bottom + 40, "middle", experiment.x_title);

  for (std::size_t index = 0; index < experiment.series.size(); ++index) {
    const MeasuredSeries& series = experiment.series[index];
    const char* const color = colors[index % std::size(colors)];
    std::string line;
    for (std::size_t column = 0; column < series.points.size(); ++column) {
      const MeasuredPoint& point = series.points[column];
      line += fmt::format("{}{:.1f} {:.1f}", column == 0 ? 'M' : 'L', x_of(column), y_of(point.median));
      shapes += path(fmt::format("M{:.1f} {:.1f}V{:.1f}", x_of(column), y_of(point.low), y_of(point.high)), color);
      shapes += fmt::format("<circle cx=\"{:.1f}\" cy=\"{:.1f}\" r=\"3\" fill=\"{}\"/>\n", x_of(column),
                            y_of(point.median), color);
    }
    const int key_y = top + 20 + 22 * static_cast<int>(index);
    shapes += path(fmt::format("{}M{} {}h26", line, right + 12, key_y), color, 2, dashes[index % std::size(dashes)]);
    shapes += text_at(right + 44, key_y + 4, "start", series.name);
  }
  return {shapes, bottom + 54};
}

}  // namespace

std::string plot_of(const Experiment& experiment, const std::string& card) {
  const Drawing drawing = experiment.x_title.empty() ? bars(experiment) : curves(experiment);
  return fmt::format(
      R"(<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {0} {1}" width="{0}" height="{1}" role="img" font-family="sans-serif" font-size="12" fill="#222">
<title>{2}</title>
<rect width="{0}" height="{1}" fill="#fff"/>
<text x="16" y="24" font-size="15" font-weight="bold">{2}</text>
<text x="16" y="42" fill="#555">{3}: medians, with lines from quartile to quartile; {4} is better</text>
{5}</svg>
)",
      width, drawing.height, markup_text(experiment.title), markup_text(card),
      experiment.unit == "GB/s" ? "more" : "less", drawing.shapes);
}

}  // namespace memlings
