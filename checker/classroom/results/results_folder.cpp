#include "classroom/results/results_folder.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>

#include "course/stored_files.hpp"
#include "course/toml_table.hpp"
#include "judge/records.hpp"

namespace memlings::classroom {
namespace {

namespace fs = std::filesystem;

std::string sealed(const std::string& record) {
  return fmt::format("memlings grade, format {}, checksum {}\n{}", file_format, fingerprint(record), record);
}

std::string unsealed(const fs::path& file) {
  const std::string bytes = read_if_possible(file).value_or("");
  std::string record = bytes.substr(bytes.find('\n') + 1);
  return sealed(record) == bytes ? record : "";
}

std::uint64_t fresh_seed() {
  constexpr std::uint32_t seed_count = 1'000'000'000;
  constexpr std::uint32_t least_seed = 1000;  // Students' own checks use the small ones.
  std::uint32_t random = 0;
  if (::getentropy(&random, sizeof random) != 0) throw ToolError("the system gives no random numbers; use --seed");
  return least_seed + random % seed_count;
}

}  // namespace

std::uint64_t ResultsFolder::open(std::optional<std::uint64_t> chosen_seed) {
  const fs::path class_file = state() / "class.toml";
  std::error_code error;
  const bool is_ours = fs::exists(class_file, error);
  for (const char* name : {"grades.csv", "intake.csv", "results.json", "junit.xml", "index.html", "upload.csv",
                           "upload.xls", "feedback", "sources", "skeletons", "for-instructors", "state/scores"}) {
    if (is_ours || !fs::exists(root_ / name, error)) continue;
    throw UsageError(fmt::format("{} would be overwritten, and no earlier grading made it; choose another --out",
                                 (root_ / name).string()));
  }
  fs::create_directories(state(), error);
  lock_ = FileDescriptor(::open((state() / "lock").c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666));
  if (!lock_.is_open()) {
    throw UsageError(fmt::format("cannot write in {}: {}", root_.string(), std::strerror(errno)));
  }
  // Unlike flock's, this lock is not inherited by children, which may outlive a killed grader for a moment.
  if (::lockf(lock_.get(), F_TLOCK, 0) != 0 && (errno == EAGAIN || errno == EACCES)) {
    throw UsageError(fmt::format("another `memlings grade` is working in {}", root_.string()));
  }
  if (is_ours && !chosen_seed) {
    const TomlTable file = TomlTable::read(class_file);
    if (const std::optional<std::uint64_t> seed = file.whole_number("seed")) return *seed;
    file.refuse("seed", "`seed` is missing; results.json has it, and --seed sets it");
  }
  if (is_ours) TomlTable::read(class_file);  // It refuses a newer format.
  const std::uint64_t seed = chosen_seed ? *chosen_seed : fresh_seed();
  write_file_durably(class_file, fmt::format("format = {}\nseed = {}\n", file_format, seed));
  return seed;
}

std::string ResultsFolder::keep_answer(const std::string& text) const {
  // A fingerprint can be forged, so the text itself decides.
  for (std::string answer = fingerprint(text);; answer += "x") {
    const std::optional<std::string> kept = read_if_possible(state() / "answers" / answer);
    if (!kept) write_file_atomically(state() / "answers" / answer, text);
    if (!kept || *kept == text) return answer;
  }
}

bool ResultsFolder::has_answer(const std::string& text) const {
  return read_if_possible(state() / "answers" / fingerprint(text)) == text;
}

std::string ResultsFolder::answer_text(const std::string& answer) const {
  return read_file(state() / "answers" / answer);
}

bool ResultsFolder::has_verdict(const CheckTask& task) const {
  return ::access(verdict_file(task).c_str(), F_OK) == 0;
}

std::optional<Verdict> ResultsFolder::verdict(const CheckTask& task) const {
  Verdict kept;
  if (!from_record(unsealed(verdict_file(task)), kept)) return std::nullopt;
  return kept;
}

void ResultsFolder::keep_verdict(const CheckTask& task, const Verdict& verdict) const {
  write_file_atomically(verdict_file(task), sealed(to_record(verdict)));
}

void ResultsFolder::forget_verdict(const CheckTask& task) const {
  ::unlink(verdict_file(task).c_str());
}

std::optional<std::string> ResultsFolder::record(const std::string& name) const {
  std::error_code missing;
  return fs::exists(state() / name, missing) ? std::optional(unsealed(state() / name)) : std::nullopt;
}

void ResultsFolder::keep_record(const std::string& name, const std::string& bytes) const {
  write_file_durably(state() / name, sealed(bytes));
}

void ResultsFolder::refuse_record(const std::string& name, std::string_view precaution) const {
  throw UsageError(fmt::format("{} is damaged or needs a newer memlings; to go on without it, delete it and {}",
                               (state() / name).string(), precaution));
}

ScoreTable ResultsFolder::scores() const {
  ScoreTable table;
  return from_record(record("scores").value_or(""), table) ? table : ScoreTable();
}

void ResultsFolder::keep_scores(const ScoreTable& scores) const {
  keep_record("scores", to_record(scores));
}

}  // namespace memlings::classroom
