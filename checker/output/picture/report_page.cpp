#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <tuple>

#include "compile/source_text.hpp"
#include "output/picture/documents.hpp"
#include "output/picture/figure_json.hpp"
#include "support/text.hpp"

namespace memlings::picture {

/// `page/embed.sh` makes them of the files in `page/`.
extern const std::string_view page_before_data;
extern const std::string_view page_after_data;

namespace {

constexpr std::size_t most_output_bytes = 16'000;
constexpr std::size_t most_findings = 200;
constexpr std::size_t most_whole_source_bytes = 200'000;
constexpr std::size_t most_source_json_bytes = 700'000;
constexpr std::size_t most_line_bytes = 400;
constexpr int context_lines = 3;
constexpr std::size_t most_single_bands = 150;
constexpr std::size_t most_bands = 600;
constexpr std::size_t most_bars = 3000;

Verdict shortened(Verdict verdict) {
  for (std::string* text : {&verdict.standard_output, &verdict.standard_error, &verdict.compiler_output}) {
    *text = clipped(*text, most_output_bytes);
  }
  verdict.findings.resize(std::min(verdict.findings.size(), most_findings));
  verdict.sections.clear();
  return verdict;
}

/// JSON has a `<` only within strings, so with none left nothing in it can end its script element.
std::string without_tags(std::string_view json) {
  std::string text;
  for (std::size_t tag = json.find('<'); tag != not_found; tag = json.find('<')) {
    text.append(json.substr(0, tag)).append("\\u003c");
    json.remove_prefix(tag + 1);
  }
  return std::move(text.append(json));
}

/// Of a large program, only the lines near those in `mentioned`.
Json files_json(const Snapshot& sources, const std::set<SourceLine>& mentioned) {
  std::size_t total_bytes = 0;
  for (const SourceCopy& file : sources) total_bytes += file.text.size();
  Json files = Json::array();
  std::size_t json_bytes = 0;
  for (const SourceCopy& file : sources) {
    const std::string text = read_source(file.spelling);  // The copy's `#include` lines are not the user's.
    Json lines = Json::array();
    int number = 0;
    for (const std::string_view line : lines_of(text)) {
      const auto near = mentioned.lower_bound({file.spelling, ++number - context_lines});
      const bool is_near =
          near != mentioned.end() && near->file == file.spelling && near->line <= number + context_lines;
      if ((total_bytes > most_whole_source_bytes && !is_near) || json_bytes > most_source_json_bytes) continue;
      Json entry = Json::array({number, clipped(line, most_line_bytes)});
      json_bytes += without_tags(compact_json(entry)).size();
      lines.push_back(std::move(entry));
    }
    files.push_back({{"name", file.spelling}, {"lines", std::move(lines)}});
  }
  return files;
}

/// The operations of a folded step are one bar in each stream. `bar_numbers` gets each operation's bar.
Json bars_json(const Recording& recording, std::vector<std::size_t>& bar_numbers) {
  std::vector<std::pair<QueuedWork, std::uint64_t>> bars;
  std::map<std::pair<std::size_t, std::uint32_t>, std::size_t> folded_bars;
  for (const QueuedWork& work : recording.work) {
    std::size_t number = bars.size();
    if (recording.steps[work.step].kind == Step::Kind::fold) {
      const std::uint32_t lane = bars.size() < most_bars ? work.stream : 0;
      number = folded_bars.try_emplace({work.step, lane}, number).first->second;
    }
    if (number == bars.size()) bars.emplace_back(work, 0);
    auto& [bar, count] = bars[number];
    bar.end = std::max(bar.end, work.end);
    if (count++ > 0) bar.bytes += work.bytes;
    bar_numbers.push_back(number);
  }
  Json list = Json::array();
  for (const auto& [bar, count] : bars) {
    Json& object = list.emplace_back(object_with_room(10));
    if (bar.unordered) object["unordered"] = bar_numbers[*bar.unordered];
    object["kind"] = count > 1 ? "fold" : bar.kind;
    object["name"] = clipped(bar.name, most_line_bytes / 4);
    object["place"] = bar.place;
    object["stream"] = bar.stream;
    object["start"] = json_number(bar.start);
    object["end"] = json_number(bar.end);
    object["bytes"] = bar.bytes;
    object["step"] = bar.step;
    object["count"] = count;
  }
  return list;
}

Json steps_json(const Recording& recording, const std::vector<std::size_t>& bar_numbers) {
  constexpr std::array kind_names{"call", "access", "fold", "end"};
  Json steps = Json::array();
  for (const Step& step : recording.steps) {
    Json& object = steps.emplace_back(object_with_room(15));
    if (step.scene) object["scene"] = *step.scene;
    if (step.unordered) object["unordered"] = bar_numbers[*step.unordered];
    if (!step.kernel.empty()) object["kernel"] = clipped(step.kernel, most_line_bytes / 4);
    if (!step.error.empty()) object["error"] = step.error;
    if (step.entry.has_waited) object["hasWaited"] = true;
    if (!step.is_students) object["isCheckers"] = true;
    if (step.kind == Step::Kind::fold) {
      object["count"] = step.count;
      object["places"] = step.folded_places;
    }
    object["kind"] = kind_names.at(static_cast<std::size_t>(step.kind));
    object["name"] = step.entry.name;
    object["place"] = step.entry.place;
    object["start"] = json_number(step.entry.start);
    object["end"] = json_number(step.entry.end);
    object["faults"] = step.faults;
    object["peak"] = step.peak_bytes;
  }
  return steps;
}

/// Allocations of folded steps, of kernels, or past the first many are one band for each line and fate.
Json bands_json(const Recording& recording) {
  struct Band {
    std::size_t id = 0;
    Block block;
    std::uint64_t count = 0;
  };
  std::vector<Band> bands;
  std::map<std::tuple<Place, std::string_view, bool>, std::size_t> groups;
  for (std::size_t id = 0; id < recording.blocks.size(); ++id) {
    const Block& block = recording.blocks[id];
    std::size_t number = bands.size();
    if (block.kind == "heap" || recording.steps[block.made].kind == Step::Kind::fold || number >= most_single_bands) {
      const Place place = number < most_bands ? block.place : Place::unknown;
      number = groups.try_emplace({place, block.kind, block.released.has_value()}, number).first->second;
    }
    if (number == bands.size()) bands.push_back({id, block});
    Band& band = bands[number];
    if (band.count++ > 0) band.block.size += block.size;
    band.block.released = std::max(band.block.released, block.released);
  }
  Json list = Json::array();
  for (const auto& [id, block, count] : bands) {
    Json& object = list.emplace_back(object_with_room(11));
    if (block.released) object["released"] = *block.released;
    object["id"] = id;
    object["kind"] = block.kind;
    object["call"] = block.call;
    object["name"] = block.name;
    object["place"] = block.place;
    object["size"] = block.size;
    object["count"] = count;
    object["made"] = block.made;
    object["lastUsed"] = block.last_used;
    object["needsRelease"] = block.needs_release;
  }
  return list;
}

}  // namespace

std::string report_page(const RecordedRun& run, const Verdict& verdict) {
  const Recording& recording = run.recording;
  Json::object_t places;
  std::set<SourceLine> mentioned;
  for (const auto& [place, line] : recording.lines) {
    const SourceCopy* file = find_copy(run.sources, line.file);
    if (file == nullptr) continue;
    // `[]` would search all the keys so far.
    places.emplace_back(std::to_string(place.number()), Json::array({file - run.sources.data(), line.line}));
    mentioned.insert({file->spelling, line.line});
  }
  for (const Finding& finding : verdict.findings) {
    mentioned.insert(finding.where);
    for (const Note& note : finding.notes) mentioned.insert(note.where);
  }
  std::vector<std::size_t> bar_numbers;
  Json data = object_with_room(13);
  data["format"] = 1;
  data["title"] = run.title;
  data["caseName"] = run.case_name;
  data["verdict"] = verdict_object(shortened(verdict));
  data["files"] = files_json(run.sources, mentioned);
  data["places"] = std::move(places);
  data["bars"] = bars_json(recording, bar_numbers);
  data["steps"] = steps_json(recording, bar_numbers);
  data["scenes"] = list_of(recording.scenes, scene_json);
  data["bands"] = bands_json(recording);
  data["peakBytes"] = recording.peak_bytes;
  data["warps"] = list_of(recording.warps, warp_json);
  data["pitches"] = list_of(recording.pitches, pitched_use_json);
  return fmt::format("{}{}{}", page_before_data, without_tags(compact_json(data)), page_after_data);
}

}  // namespace memlings::picture
