#include <algorithm>
#include <array>
#include <tuple>

#include "compile/source_text.hpp"
#include "output/picture/documents.hpp"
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

/// Of a large program, only the lines near those in `mentioned`.
RawJson files_json(const Snapshot& sources, const std::set<SourceLine>& mentioned) {
  std::size_t total_bytes = 0;
  for (const SourceCopy& file : sources) total_bytes += file.text.size();
  JsonList files;
  std::size_t json_bytes = 0;
  for (const SourceCopy& file : sources) {
    const std::string text = read_source(file.spelling);  // The copy's `#include` lines are not the user's.
    JsonList lines;
    int number = 0;
    for (const std::string_view line : lines_of(text)) {
      const auto near = mentioned.lower_bound({file.spelling, ++number - context_lines});
      const bool is_near =
          near != mentioned.end() && near->file == file.spelling && near->line <= number + context_lines;
      if ((total_bytes > most_whole_source_bytes && !is_near) || json_bytes > most_source_json_bytes) continue;
      const RawJson entry = JsonList().add(number).add(clipped(line, most_line_bytes)).done();
      json_bytes +=
          entry.text.size() + 5 * static_cast<std::size_t>(std::count(entry.text.begin(), entry.text.end(), '<'));
      lines.add(entry);
    }
    files.add(JsonObject().add("name", file.spelling).add("lines", lines.done()).done());
  }
  return files.done();
}

/// The operations of a folded step are one bar in each stream. `bar_numbers` gets each operation's bar.
RawJson bars_json(const Recording& recording, std::vector<std::size_t>& bar_numbers) {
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
  JsonList list;
  for (const auto& [bar, count] : bars) {
    JsonObject object;
    if (bar.unordered) object.add("unordered", bar_numbers[*bar.unordered]);
    object.add("kind", count > 1 ? "fold" : bar.kind).add("name", clipped(bar.name, most_line_bytes / 4));
    object.add("place", bar.place).add("stream", bar.stream).add("start", bar.start).add("end", bar.end);
    list.add(object.add("bytes", bar.bytes).add("step", bar.step).add("count", count).done());
  }
  return list.done();
}

RawJson steps_json(const Recording& recording, const std::vector<std::size_t>& bar_numbers) {
  constexpr std::array kind_names{"call", "access", "fold", "end"};
  JsonList steps;
  for (const Step& step : recording.steps) {
    JsonObject object;
    if (step.scene) object.add("scene", *step.scene);
    if (step.unordered) object.add("unordered", bar_numbers[*step.unordered]);
    if (!step.kernel.empty()) object.add("kernel", clipped(step.kernel, most_line_bytes / 4));
    if (!step.error.empty()) object.add("error", step.error);
    if (step.entry.has_waited) object.add("hasWaited", true);
    if (!step.is_students) object.add("isCheckers", true);
    if (step.kind == Step::Kind::fold) object.add("count", step.count).add("places", json_list(step.folded_places));
    object.add("kind", kind_names.at(static_cast<std::size_t>(step.kind))).add("name", step.entry.name);
    object.add("place", step.entry.place).add("start", step.entry.start).add("end", step.entry.end);
    steps.add(object.add("faults", json_list(step.faults)).add("peak", step.peak_bytes).done());
  }
  return steps.done();
}

/// Allocations of folded steps, of kernels, or past the first many are one band for each line and fate.
RawJson bands_json(const Recording& recording) {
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
  JsonList list;
  for (const auto& [id, block, count] : bands) {
    JsonObject object;
    if (block.released) object.add("released", *block.released);
    object.add("id", id).add("kind", block.kind).add("call", block.call).add("name", block.name);
    object.add("place", block.place).add("size", block.size).add("count", count).add("made", block.made);
    list.add(object.add("lastUsed", block.last_used).add("needsRelease", block.needs_release).done());
  }
  return list.done();
}

/// JSON has a `<` only within strings, so with none left nothing in it can end its script element.
std::string without_tags(const std::string& json) {
  std::string text;
  for (const char character : json) {
    if (character == '<') {
      text += "\\u003c";
    } else {
      text += character;
    }
  }
  return text;
}

}  // namespace

std::string report_page(const RecordedRun& run, const Verdict& verdict) {
  const Recording& recording = run.recording;
  JsonObject places;
  std::set<SourceLine> mentioned;
  for (const auto& [place, line] : recording.lines) {
    const SourceCopy* file = find_copy(run.sources, line.file);
    if (file == nullptr) continue;
    places.add(json_of(place), JsonList().add(file - run.sources.data()).add(line.line).done());
    mentioned.insert({file->spelling, line.line});
  }
  for (const Finding& finding : verdict.findings) {
    mentioned.insert(finding.where);
    for (const Note& note : finding.notes) mentioned.insert(note.where);
  }
  std::vector<std::size_t> bar_numbers;
  JsonObject data;
  data.add("format", 1).add("title", run.title).add("caseName", run.case_name);
  data.add("verdict", RawJson{verdict_json(shortened(verdict))});
  data.add("files", files_json(run.sources, mentioned)).add("places", places.done());
  data.add("bars", bars_json(recording, bar_numbers));
  data.add("steps", steps_json(recording, bar_numbers)).add("scenes", json_list(recording.scenes));
  data.add("bands", bands_json(recording)).add("peakBytes", recording.peak_bytes);
  data.add("warps", json_list(recording.warps)).add("pitches", json_list(recording.pitches));
  return fmt::format("{}{}{}", page_before_data, without_tags(data.done().text), page_after_data);
}

}  // namespace memlings::picture
