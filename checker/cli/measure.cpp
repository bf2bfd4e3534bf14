#include <fmt/core.h>

#include <memory>

#include "cli/commands.hpp"
#include "cli/configuration.hpp"
#include "cli/console.hpp"
#include "cli/interruption.hpp"
#include "output/json/json.hpp"
#include "real_gpu/measurements.hpp"
#include "support/errors.hpp"
#include "support/files.hpp"

namespace memlings {
namespace {

namespace fs = std::filesystem;

constexpr char data_file_name[] = "results.tsv";
constexpr std::size_t largest_data_bytes = 256 << 10;

struct MeasureOptions {
  std::string out;
  std::string show;
  bool with_managed_memory = false;
};

void save(const fs::path& folder, const std::string& data, const Measurements& measurements) {
  write_file_atomically(folder / data_file_name, data);
  for (const Experiment& experiment : measurements.experiments) {
    write_file_atomically(folder / (experiment.name + ".svg"), plot_of(experiment, measurements.card));
  }
}

void write_tables(Page& page, const Measurements& measurements) {
  page.gap().prose({{measurements.card, Ink::bold},
                    {fmt::format(", driver {}, toolkit {}; each figure is a median", measurements.driver_version,
                                 measurements.toolkit)}});
  for (const Experiment& experiment : measurements.experiments) {
    page.gap().prose({{experiment.title, Ink::bold}, {", in " + experiment.unit}});
    for (const std::string& line : table_of(experiment)) page.verbatim({""}, {line}, {"  "});
  }
}

int measure_command(const CommonOptions& common, MeasureOptions options) {
  if (options.with_managed_memory && !options.show.empty()) throw UsageError("give --managed or --show, not both");
  const Installation installation = locate_installation();
  std::optional<RealCard> card;
  try {
    if (options.show.empty()) card = find_card();
  } catch (const ToolError& error) {
    warn(fmt::format("{}; these are the results that the lessons use, from another computer", error.what()));
    options.show = installation.home / "docs/measurements" / data_file_name;
  }

  std::string data;
  if (card) {
    StatusLine status;
    status.show({{"measuring the " + card->name + "…", Ink::faint}});
    const char* const command = options.with_managed_memory ? "memlings measure --managed" : "memlings measure";
    data = measure_card(installation, *card, options.with_managed_memory, command, &interrupted());
    if (options.out.empty()) options.out = "measurements";
  } else {
    data = read_file(options.show, largest_data_bytes);
  }
  const Measurements measurements = read_measurements(data, card ? "the experiments' output" : options.show);

  Page page = page_for(Channel::output);
  write_tables(page, measurements);
  // The tables come first, so that a folder which cannot be written does not cost the results.
  if (!common.as_json) print(Channel::output, page);
  if (!options.out.empty()) save(options.out, data, measurements);
  if (common.as_json) {
    print(Channel::output, measurements_json(measurements, !card));
  } else {
    const std::string closing = options.out.empty() ? "to save the data and plots, add `--out DIR`"
                                                    : "the data and plots are in " + options.out;
    print(Channel::output, page_for(Channel::output).blank_line().prose({{closing}}));
  }
  return exit_passed;
}

}  // namespace

Action declare_measure(CLI::App& command, CommonOptions& common) {
  const auto options = std::make_shared<MeasureOptions>();
  command.add_option("--out", options->out, "where the data and plots go; by default, measurements")->type_name("DIR");
  command.add_flag("--managed", options->with_managed_memory, "also measure managed memory");
  command.add_option("--show", options->show, "show a saved results.tsv, and measure nothing")->type_name("FILE");
  add_json_flag(command, common);
  return [&common, options] { return measure_command(common, *options); };
}

}  // namespace memlings
