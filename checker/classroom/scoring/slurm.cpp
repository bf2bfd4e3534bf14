#include "classroom/scoring/slurm.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>

#include "classroom/text_forms.hpp"
#include "course/stored_files.hpp"
#include "support/capture.hpp"
#include "support/environment.hpp"
#include "support/errors.hpp"
#include "support/text.hpp"
#include "support/wording.hpp"

namespace memlings::classroom {
namespace {

constexpr std::string_view list_heading = "memlings checks, format 1\n";

/// A user's own filters would hide the job from `squeue` and `scancel`, and it would count as ended.
std::vector<std::string> slurm_environment() {
  std::vector<std::string> changes{"SBATCH_WAIT"};
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string name = split(*entry, '=').front();
    if (name.starts_with("SQUEUE_") || name.starts_with("SCANCEL_")) changes.push_back(name);
  }
  // Only `sbatch` reads the first, and all three commands the second.
  const std::string clusters = environment_value("SBATCH_CLUSTERS");
  if (!clusters.empty()) changes.push_back("SLURM_CLUSTERS=" + clusters);
  return changes;
}

class JobArray {
 public:
  JobArray(const Grading& grading, const SlurmRequest& request)
      : grading_(grading),
        request_(request),
        folder_(std::filesystem::canonical(grading.results.state()) / "slurm"),
        name_("memlings-" + fingerprint(folder_.string())) {}

  const std::filesystem::path& folder() const { return folder_; }

  void submit(const std::vector<CheckTask>& tasks) const {
    constexpr std::size_t checks_a_task = 20;
    constexpr std::size_t usual_size = 100;
    const std::size_t wanted = std::min(usual_size, (tasks.size() + checks_a_task - 1) / checks_a_task);
    const std::size_t size = std::min(tasks.size(), request_.array_size != 0 ? request_.array_size : wanted);
    std::vector<std::string> lists(size, std::string(list_heading));
    for (std::size_t index = 0; index < tasks.size(); ++index) lists[index % size] += tasks[index].name() + "\n";
    for (std::size_t index = 0; index < size; ++index) {
      write_file_atomically(folder_ / fmt::format("list-{}", index), lists[index]);
    }
    std::string script = "#!/bin/sh\n#SBATCH --mem=4G\nexec";
    for (const std::string& word : request_.task_command) script += " " + shell_word(word);
    write_file_atomically(folder_ / "task.sh", script + " \"list-$SLURM_ARRAY_TASK_ID\"\n");
    const Capture answer =
        ask({"sbatch", "--parsable", "--job-name=" + name_, fmt::format("--array=0-{}", size - 1),
             "--chdir=" + folder_.string(), "--output=%A_%a.log", "--open-mode=append", folder_ / "task.sh"});
    if (!answer.succeeded()) throw UsageError(fmt::format("Slurm refused the job: {}", trimmed(answer.output)));
    request_.on_news(fmt::format("submitted {} in {}, as Slurm job {}", counted(tasks.size(), "check"),
                                 counted(size, "task"), trimmed(answer.output)));
  }

  /// The job is known by its name, so this also waits for one that a killed grader has left. Without `--all`,
  /// `squeue` leaves out hidden partitions.
  void wait(const std::function<void()>& on_tick) const {
    constexpr int most_failures = 5;
    for (int failures = 0, pause_tenths = 10; !grading_.cancelled; pause_tenths = std::min(pause_tenths + 5, 100)) {
      const Capture queue = ask({"squeue", "--all", "--noheader", "--format=queued %i", "--name=" + name_});
      on_tick();
      if (queue.succeeded() && !contains(queue.output, "queued ")) return;
      failures = queue.succeeded() ? 0 : failures + 1;
      // Until a job has been submitted, a Slurm that does not answer is not worth waiting for.
      if (failures == most_failures || (failures > 0 && !std::filesystem::exists(folder_))) {
        throw UsageError(fmt::format("Slurm does not answer: {}", trimmed(queue.output)));
      }
      for (int tenth = 0; tenth < pause_tenths && !grading_.cancelled; ++tenth) ::usleep(100'000);
    }
    ask({"scancel", "--name=" + name_});
  }

 private:
  static Capture ask(const std::vector<std::string>& arguments) {
    try {
      return capture({.arguments = arguments, .environment = slurm_environment()});
    } catch (const ToolError& error) {
      throw UsageError(fmt::format("--slurm needs Slurm's commands: {}", error.what()));
    }
  }

  const Grading& grading_;
  const SlurmRequest& request_;
  std::filesystem::path folder_;
  std::string name_;
};

}  // namespace

void run_checks_on_slurm(const Grading& grading, std::vector<CheckTask> tasks, const SlurmRequest& request) {
  constexpr int most_idle_rounds = 2;
  const JobArray array(grading, request);
  const std::size_t total = tasks.size();
  const auto drop_finished = [&] {
    std::erase_if(tasks, [&](const CheckTask& task) { return grading.results.has_verdict(task); });
    if (grading.on_progress) grading.on_progress(total - tasks.size());
  };
  if (!tasks.empty()) array.wait(drop_finished);
  for (int idle_rounds = 0; !tasks.empty() && !grading.cancelled;) {
    if (idle_rounds == most_idle_rounds) {
      throw ToolError(fmt::format("Slurm's tasks left {} undone; their logs are in {}. The same command resumes",
                                  counted(tasks.size(), "check"), array.folder().string()));
    }
    const std::size_t open_before = tasks.size();
    array.submit(tasks);
    array.wait(drop_finished);
    idle_rounds = tasks.size() == open_before ? idle_rounds + 1 : 0;
  }
}

void run_array_task(const Grading& grading, const std::filesystem::path& list) {
  const std::string text = read_file(list);
  if (!text.starts_with(list_heading)) throw UsageError(list.string() + " is no list of checks of this version");
  std::vector<CheckTask> tasks;
  for (const std::string_view line : lines_of(std::string_view(text).substr(list_heading.size()))) {
    const std::vector<std::string> parts = split(line, '.');
    if (parts.size() != 3) throw UsageError(list.string() + " is damaged");
    tasks.push_back({parts[0], parts[1], parts[2]});
  }
  run_checks(grading, tasks, 1);
}

}  // namespace memlings::classroom
