#include "judge/recorded_reference.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>

#include "support/base64.hpp"
#include "support/errors.hpp"
#include "support/text.hpp"

namespace memlings {
namespace {

static_assert(std::endian::native == std::endian::little, "outputs are recorded as they lie in memory");

constexpr std::string_view recorded_title = "memlings reference results, format ";
/// By `OutputForm`.
constexpr std::array<std::string_view, 3> output_words{"output", "text", "loose-text"};

/// Names may hold any byte, and a line may not.
std::string escaped_name(std::string_view name) {
  std::string text;
  for (const char byte : name) {
    const auto code = static_cast<unsigned char>(byte);
    text += code < ' ' || code == '%' ? fmt::format("%{:02x}", code) : std::string(1, byte);
  }
  return text;
}

/// The fields of one line: words, and at the end perhaps a name.
class RecordedLine {
 public:
  explicit RecordedLine(std::string_view line) : rest_(line) {}

  std::string_view word() {
    const std::string_view word = rest_.substr(0, rest_.find(' '));
    rest_.remove_prefix(std::min(rest_.size(), word.size() + 1));
    return word;
  }

  template <typename Number>
  Number number() {
    const std::string_view digits = word();
    Number value{};
    std::from_chars(digits.data(), digits.data() + digits.size(), value);
    return value;
  }

  std::string name() const {
    std::string name;
    for (std::size_t i = 0; i < rest_.size(); ++i) {
      auto code = static_cast<unsigned char>(rest_[i]);
      if (code == '%' && i + 2 < rest_.size()) {
        std::from_chars(rest_.data() + i + 1, rest_.data() + i + 3, code, 16);
        i += 2;
      }
      name += static_cast<char>(code);
    }
    return name;
  }

 private:
  std::string_view rest_;
};

std::string case_text(const ReferenceCase& recorded) {
  const auto& [name, outputs, expected_rules, measures, work, input_values_loaded, result_depends_on_kernels,
               never_hidden] = recorded;
  std::string text =
      fmt::format("case {} {} {:d} {}\n", work, input_values_loaded, result_depends_on_kernels, escaped_name(name));
  for (const std::string& rule : expected_rules) text += fmt::format("expect {}\n", escaped_name(rule));
  for (const auto& [measure, value] : measures) text += fmt::format("measure {} {}\n", value, escaped_name(measure));
  for (const Output& output : outputs) {
    text += fmt::format("{} {} {} {} {} {}\n", output_words.at(static_cast<std::size_t>(output.form)),
                        static_cast<int>(output.element), output.tolerance, output.row_length, to_base64(output.bytes),
                        escaped_name(output.name));
  }
  return text;
}

/// False if the line has no place there.
bool add_line(std::string_view kind, RecordedLine& line, Reference& cases) {
  if (kind == "case") {
    cases.push_back({.work = line.number<std::uint64_t>(),
                     .input_values_loaded = line.number<std::uint64_t>(),
                     .result_depends_on_kernels = line.number<int>() != 0});
    cases.back().name = line.name();
    return true;
  }
  if (cases.empty()) return false;
  if (kind == "expect") {
    cases.back().expected_rules.push_back(line.name());
  } else if (kind == "measure") {
    const auto value = line.number<double>();
    cases.back().measures[line.name()] = value;
  } else if (const auto* word = std::ranges::find(output_words, kind); word != output_words.end()) {
    const auto element = line.number<unsigned>();
    if (element > memlings_f64) return false;
    Output output{.element = static_cast<MemlingsElement>(element),
                  .tolerance = line.number<double>(),
                  .row_length = line.number<std::uint64_t>(),
                  .form = static_cast<OutputForm>(word - output_words.begin())};
    std::optional<std::string> bytes = from_base64(line.word());
    if (!bytes) return false;
    output.bytes = std::move(*bytes);
    output.name = line.name();
    cases.back().outputs.push_back(std::move(output));
  } else {
    return false;
  }
  return true;
}

/// Git may have given the file Windows line ends, and an editor a byte order mark.
std::string as_written(std::string_view text) {
  std::string plain;
  for (const std::string_view line : lines_of(without_byte_order_mark(text))) {
    if (!line.empty()) plain.append(line).append("\n");
  }
  return plain;
}

}  // namespace

std::string recorded_text(const RecordedReference& recorded) {
  std::string body = fmt::format("driver {}\n", recorded.driver_checksum);
  for (const auto& [seed, cases] : recorded.by_seed) {
    body += fmt::format("seed {}\n", seed);
    for (const ReferenceCase& recorded_case : cases) body += case_text(recorded_case);
  }
  return fmt::format("{}1\nchecksum {}\n{}", recorded_title, fingerprint(body), body);
}

RecordedReference parse_recorded(std::string_view text, std::string_view name) {
  const auto damaged = [&] { return UsageError(fmt::format("{} is damaged; restore it from the handout", name)); };
  const std::string plain = as_written(text);
  const std::vector<std::string_view> lines = lines_of(plain);
  if (lines.size() < 3 || !lines[0].starts_with(recorded_title)) throw damaged();
  if (lines[0].substr(recorded_title.size()) != "1") {
    throw UsageError(fmt::format("{} has a newer format than this memlings reads; update memlings", name));
  }
  const std::string_view body = std::string_view(plain).substr(lines[0].size() + lines[1].size() + 2);
  if (lines[1] != "checksum " + fingerprint(body)) throw damaged();

  RecordedReference recorded;
  Reference* cases = nullptr;
  for (std::size_t index = 2; index < lines.size(); ++index) {
    RecordedLine line(lines[index]);
    const std::string_view kind = line.word();
    if (kind == "driver") {
      recorded.driver_checksum = line.word();
    } else if (kind == "seed") {
      cases = &recorded.by_seed[line.number<std::uint64_t>()];
    } else if (cases == nullptr || !add_line(kind, line, *cases)) {
      throw damaged();
    }
  }
  return recorded;
}

}  // namespace memlings
