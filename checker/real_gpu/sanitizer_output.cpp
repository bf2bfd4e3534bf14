#include "real_gpu/sanitizer_output.hpp"

#include <cstdlib>

#include "support/text.hpp"

namespace memlings {
namespace {

using Lines = std::vector<std::string_view>;

constexpr std::string_view margin = "=========";

/// A report whose first line has `heading`, and which has `detail` anywhere. The first row that fits counts.
struct ComplaintKind {
  std::string_view heading;
  std::string_view detail;
  const char* rule;
  Severity severity = Severity::error;
};

constexpr ComplaintKind complaint_kinds[] = {
    {"Invalid __", "is misaligned", "misaligned"},
    {"Invalid __", "after it is free'd", "use-after-free"},
    {"Invalid __global__", " 0x0 is out of bounds", "null-pointer"},
    {"Invalid __", "", "out-of-bounds"},
    {"Use-after-free", "", "use-after-free"},
    {"Use-before-alloc", "", "use-after-free"},
    {"Malloc/Free", "Double free", "double-free"},
    {"Malloc/Free", "", "wrong-free"},
    {"Error: Race reported", "", "data-race"},
    {"Warning: Race reported", "", "data-race", Severity::warning},
    {"Barrier error", "", "barrier-divergence"},
    // The tool also reports the padding that nvcc loads with a struct, which is no mistake.
    {"Uninitialized __", "", "uninitialized-read", Severity::warning},
    {"Leaked ", "", "leak", Severity::warning},
};

/// What the tool says when it cannot work.
constexpr std::string_view troubles[] = {"not supported", "Internal Sanitizer Error", "Failed to", "Unable to"};

/// A report starts at the margin, and its further lines are indented.
std::vector<Lines> split_complaints(std::string_view log) {
  std::vector<Lines> complaints;
  for (std::string_view line : lines_of(log)) {
    if (!line.starts_with(margin)) continue;
    line.remove_prefix(margin.size());
    if (trimmed(line).empty()) continue;
    if (!line.starts_with("  ") || complaints.empty()) complaints.emplace_back();
    complaints.back().push_back(trimmed(line));
  }
  return complaints;
}

const ComplaintKind* kind_of(const Lines& complaint) {
  for (const ComplaintKind& kind : complaint_kinds) {
    if (!contains(complaint.front(), kind.heading)) continue;
    for (const std::string_view line : complaint) {
      if (contains(line, kind.detail)) return &kind;
    }
  }
  return nullptr;
}

SourceLine users_line_in(std::string_view line, const Snapshot& sources) {
  for (const SourceCopy& source : sources) {
    const std::size_t at = line.find(source.name + ":");
    if (at == not_found || source.recorded_path.starts_with(recorded_library_dir)) continue;
    const std::string number(line.substr(at + source.name.size() + 1));
    return {source.spelling, static_cast<int>(std::strtol(number.c_str(), nullptr, 10))};
  }
  return {};
}

/// Without the place or address that may follow, which differs from run to run.
std::string up_to_place(std::string_view line) {
  return std::string(line.substr(0, line.find(" at ")));
}

Finding finding_of(const Lines& complaint, const ComplaintKind& kind, const Snapshot& sources) {
  std::string heading = up_to_place(complaint.front());
  if (heading.ends_with('.')) heading.pop_back();
  const bool is_race = contains(heading, "Race reported");
  if (is_race) heading = "threads race for shared memory, with a " + heading.substr(heading.rfind("between ") + 8);
  Finding finding{
      .rule = kind.rule, .severity = kind.severity, .message = "on the card, compute-sanitizer says: " + heading};
  bool is_in_backtrace = false;
  for (const std::string_view line : complaint) {
    const SourceLine place = users_line_in(line, sources);
    if (line.starts_with("by thread")) finding.detail = "first" + std::string(line.substr(2));
    if (line.starts_with("and is")) finding.detail += "; the address" + up_to_place(line.substr(3));
    if (place.file.empty()) continue;
    if (finding.where.file.empty()) {
      finding.where = place;
    } else if (is_race) {
      // An unrolled loop is listed once for each turn.
      if (finding.notes.empty()) finding.notes.push_back({place, "the other access is here"});
    } else if (contains(line, "Host Frame") && !is_in_backtrace) {
      finding.notes.push_back({place, "launched here"});
    }
    is_in_backtrace = is_in_backtrace || contains(line, "Host Frame");
  }
  return finding;
}

}  // namespace

Finding* add_unless_known(std::vector<Finding>& findings, const Finding& finding) {
  for (Finding& known : findings) {
    if (known.rule == finding.rule && known.where == finding.where) return &known;
  }
  findings.push_back(finding);
  return nullptr;
}

SanitizerOutput read_sanitizer_log(std::string_view log, const Snapshot& sources) {
  SanitizerOutput result;
  bool has_error = false;
  bool has_summary = false;
  bool counts_nothing = false;
  for (const Lines& complaint : split_complaints(log)) {
    const std::string_view heading = complaint.front();
    for (const std::string_view trouble : troubles) {
      if (contains(heading, trouble)) return {.trouble = std::string(heading)};
    }
    if (heading.starts_with("ERROR SUMMARY") || heading.starts_with("RACECHECK SUMMARY")) {
      counts_nothing = has_summary ? counts_nothing : contains(heading, ": 0 ");
      has_summary = true;
    }
    const ComplaintKind* const kind = kind_of(complaint);
    // After a fault nothing can be freed.
    if (kind == nullptr || (has_error && kind->rule == std::string_view("leak"))) continue;
    has_error = has_error || kind->severity == Severity::error;
    add_unless_known(result.findings, finding_of(complaint, *kind, sources));
  }
  if (!has_summary) result.trouble = "it gave no summary, as when a program makes no CUDA call";
  if (has_summary && !counts_nothing && result.findings.empty()) {
    result.trouble = "it reports something that memlings cannot read";
  }
  return result;
}

}  // namespace memlings
