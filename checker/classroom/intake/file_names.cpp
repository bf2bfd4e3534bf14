#include "classroom/intake/file_names.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <cstdlib>
#include <set>

#include "classroom/intake/brightspace_names.hpp"
#include "classroom/text_forms.hpp"
#include "support/text.hpp"

namespace memlings::classroom {
namespace {

using Words = std::vector<std::string>;

std::string joined_words(const Words& words, std::size_t from, std::size_t to) {
  const auto at = [&](std::size_t index) { return words.begin() + static_cast<std::ptrdiff_t>(index); };
  return joined({at(std::min(from, to)), at(to)}, "_");
}

bool is_canvas_id(const std::string& word) {
  return is_digits(word) && !word.starts_with('0');
}

/// `name[_LATE]_user_file_...`, `[LATE_]anon_id_file_...`, or `name_user_text.html`.
std::optional<Sender> canvas_sender(const std::string& name) {
  const Words words = split(name, '_');
  const std::size_t first = lower_case(words[0]) == "late" && words.size() > 1 && words[1] == "anon" ? 1 : 0;
  for (std::size_t id = first + 1; id + 1 < words.size(); ++id) {
    const bool is_anonymous = id == first + 1 && words[first] == "anon";
    const bool is_text = words.back() == "text.html" || words.back() == "link.html";
    const bool has_upload = id + 2 < words.size() && is_canvas_id(words[id + 1]);
    if (!(is_anonymous || is_canvas_id(words[id])) || !(has_upload || (is_text && id + 2 == words.size()))) continue;
    // In "group_7_1001_5001_a.cu" the 7 is part of the name.
    const bool has_third = id + 3 < words.size() && is_canvas_id(words[id + 2]) && words[id + 2].size() >= 3;
    if (has_upload && has_third && words[id].size() < 3) continue;
    const bool has_late_mark = id > 1 && lower_case(words[id - 1]) == "late";
    return Sender{.name = joined_words(words, first, id - (has_late_mark ? 1 : 0)),
                  .id = words[id],
                  .file = joined_words(words, id + (has_upload ? 2 : 1), words.size()),
                  .upload = has_upload ? std::strtoull(words[id + 1].c_str(), nullptr, 10) : 0,
                  .is_late = has_late_mark || first == 1};
  }
  return std::nullopt;
}

/// `Name_participant_assignsubmission_file[_...]`. A group has its own name and id there, and the default group no id.
std::optional<Sender> moodle_sender(const std::string& name) {
  const Words words = split(name, '_');
  if (words.size() > 2 && !words[0].empty() && words[1] == "assignsubmission") {
    return Sender{.name = words[0], .file = joined_words(words, 3, words.size())};
  }
  for (std::size_t id = 1; id + 2 < words.size(); ++id) {
    if (!is_digits(words[id]) || words[id + 1] != "assignsubmission") continue;
    return Sender{joined_words(words, 0, id), words[id], joined_words(words, id + 3, words.size())};
  }
  return std::nullopt;
}

/// `Title_username_attempt_2026-03-01-14-05-09[_...]`. The id still starts with the title.
std::optional<Sender> blackboard_sender(const std::string& name) {
  const Words words = split(name, '_');
  for (std::size_t at = 3; at < words.size(); ++at) {
    const Words time = split(words[at].substr(0, words[at].rfind(".txt")), '-');
    if (time.size() != 6 || time[0].size() != 4 || !std::all_of(time.begin(), time.end(), is_digits)) continue;
    return Sender{.id = joined_words(words, 0, at - 1),
                  .file = joined_words(words, at + 1, words.size()),
                  .handed_in = fmt::format("{}-{}-{} {}:{}:{}", time[0], time[1], time[2], time[3], time[4], time[5])};
  }
  return std::nullopt;
}

/// Title and username may both hold `_`, so the title is taken to be the words that all names start with.
std::size_t blackboard_title_length(const Words& names) {
  std::optional<std::string> shared;
  for (const std::string& name : names) {
    const std::optional<Sender> sender = blackboard_sender(name);
    if (!sender) continue;
    if (!shared) shared = sender->id;
    shared->erase(std::mismatch(shared->begin(), shared->end(), sender->id.begin(), sender->id.end()).first,
                  shared->end());
  }
  return shared.value_or("").rfind('_') + 1;
}

Layout recognised_layout(const Words& names) {
  std::size_t canvas_count = 0;
  std::set<std::uint64_t> uploads;
  bool has_canvas_ids = true;
  for (const std::string& name : names) {
    if (brightspace_sender(name)) return Layout::brightspace;
    if (moodle_sender(name)) return Layout::moodle;
    if (blackboard_sender(name)) return Layout::blackboard;
    const std::optional<Sender> sender = canvas_sender(name);
    if (!sender || !contains(sender->file, ".")) continue;
    ++canvas_count;
    // People number their files too, but then an id repeats, or is as small as the 1 of "lab_1_20260001_a.zip".
    if (sender->upload != 0 && !uploads.insert(sender->upload).second) has_canvas_ids = false;
    if (sender->id.size() < 3 && std::to_string(sender->upload).size() > 5) has_canvas_ids = false;
  }
  return has_canvas_ids && canvas_count > 0 && 2 * canvas_count >= names.size() ? Layout::canvas : Layout::folders;
}

bool is_letter(char byte) {
  return std::isalpha(static_cast<unsigned char>(byte)) != 0;
}

/// Where `exercise` ends if `stem` spells it from `start` on, with any punctuation between its letters.
std::size_t spelled_end(const std::string& stem, std::size_t start, const std::string& exercise) {
  std::size_t at = start;
  for (const char letter : exercise) {
    if (letter == '_') continue;
    while (at > start && at < stem.size() && contains("_- .", {&stem[at], 1})) ++at;
    if (at == stem.size() || stem[at++] != letter) return not_found;
  }
  return at;
}

}  // namespace

std::string name_of(Layout layout) {
  constexpr std::array names{"folders", "canvas", "moodle", "blackboard", "brightspace"};
  return names.at(static_cast<std::size_t>(layout));
}

SenderNames::SenderNames(const std::vector<std::string>& top_names, std::optional<Layout> chosen)
    : layout_(chosen ? *chosen : recognised_layout(top_names)), title_length_(blackboard_title_length(top_names)) {}

std::optional<Sender> SenderNames::sender_of(const std::string& top_name) const {
  if (layout_ == Layout::canvas) return canvas_sender(top_name);
  if (layout_ == Layout::moodle) return moodle_sender(top_name);
  if (layout_ == Layout::brightspace) return brightspace_sender(top_name);
  std::optional<Sender> sender = layout_ == Layout::blackboard ? blackboard_sender(top_name) : std::nullopt;
  if (sender) sender->id.erase(0, title_length_);
  return sender && !sender->id.empty() ? sender : std::nullopt;
}

bool is_cuda_file(const std::string& file_name) {
  const std::string lower = lower_case(file_name);
  return lower.ends_with(".cu") || lower.ends_with(".cu.txt");
}

std::optional<int> copy_number_in(const std::string& suffix) {
  constexpr std::size_t uuid_length = 36;
  constexpr int first_with_uuid = 8;
  if (suffix.size() == uuid_length + 1 && suffix.find_first_not_of("-0123456789abcdef") == not_found) {
    return first_with_uuid;
  }
  if (suffix.size() > 12 || suffix.find_first_not_of(" _-()0123456789") != not_found) return std::nullopt;
  const std::size_t digits = suffix.find_first_of("0123456789");
  return digits == not_found ? 0 : static_cast<int>(std::strtol(suffix.substr(digits, 4).c_str(), nullptr, 10));
}

std::optional<NameMatch> match_exercise(const std::string& file_name, const std::vector<std::string>& exercises) {
  if (!is_cuda_file(file_name)) return std::nullopt;
  std::string stem = lower_case(file_name);
  stem.erase(stem.rfind(".cu"));
  if (stem.ends_with(".cu")) stem.erase(stem.rfind(".cu"));
  std::optional<NameMatch> best;
  for (const std::string& exercise : exercises) {
    if (best && best->exercise.size() >= exercise.size()) continue;
    for (std::size_t start = stem.find(exercise[0]); start != not_found; start = stem.find(exercise[0], start + 1)) {
      if (start > 0 && is_letter(stem[start - 1])) continue;
      const std::size_t end = spelled_end(stem, start, exercise);
      if (end == not_found || (end < stem.size() && is_letter(stem[end]))) continue;
      const std::optional<int> copy_number = copy_number_in(stem.substr(end));
      std::string prefix = file_name.substr(0, start);
      prefix.erase(prefix.find_last_not_of("_- .") + 1);
      best = {exercise, start == 0 && copy_number.has_value(), copy_number.value_or(0), prefix};
      break;
    }
  }
  return best;
}

}  // namespace memlings::classroom
