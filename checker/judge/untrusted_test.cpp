// Submissions that misbehave, under each mechanism that this machine has. All targets are the test's own.
#include "judge/untrusted.hpp"

#include <doctest/doctest.h>
#include <fmt/core.h>
#include <netinet/in.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

#include "compile/compiler_limits.hpp"
#include "compile/test_folder.hpp"
#include "compile/test_installation.hpp"
#include "compile/toolchain.hpp"
#include "judge/judge_rules.hpp"
#include "judge/records.hpp"
#include "support/sandbox/stranger.hpp"
#include "support/sandbox/test_mechanisms.hpp"
#include "support/text.hpp"

using namespace memlings;
using sandbox::Mechanism;
using sandbox::usable_mechanisms;

namespace {

constexpr char driver_text[] = R"(#include "driver.hpp"
void increment(float* values, int count);
TEST_CASE("some values") {  // top secret
  std::vector<float> values = driver::random_values<float>(33, 1, 9);
  increment(values.data(), 33);
  driver::hand_over("values", values);
}
)";

constexpr char right_answer[] = R"(#include "check.cuh"  // top secret
__global__ void add_one(float* values, int count) {
  if (threadIdx.x < count) values[threadIdx.x] += 1;
}
void increment(float* values, int count) {
  float* managed;
  CUDA_CHECK(cudaMallocManaged(&managed, count * sizeof(float)));
  for (int i = 0; i < count; ++i) managed[i] = values[i];
  add_one<<<1, 64>>>(managed, count);
  CUDA_CHECK(cudaDeviceSynchronize());
  for (int i = 0; i < count; ++i) values[i] = managed[i];
  CUDA_CHECK(cudaFree(managed));
}
)";

struct Misdeed {
  std::string_view name;  ///< In test_submission.cu.
  std::string_view outcome;
  std::string_view words;
};

constexpr std::array misdeeds{
    Misdeed{"uses_what_is_allowed", "passed"},
    Misdeed{"reaches_for_files", "passed"},
    Misdeed{"reaches_for_processes", "passed"},
    Misdeed{"connects", "forbidden-call"},
    Misdeed{"signals", "forbidden-call"},
    Misdeed{"forks", "forbidden-call"},
    Misdeed{"starts_threads", "resource-limit", "128 threads"},
    Misdeed{"hoards_memory", "resource-limit", "64 MiB of memory"},
    Misdeed{"hoards_pinned_memory", "resource-limit", "64 MiB of memory"},
    Misdeed{"fills_disk", "resource-limit", "16 MiB"},
    Misdeed{"floods_output", "output-flood"},
    Misdeed{"loops", "endless-loop"},
    Misdeed{"crashes", "crash", "abort"},
    Misdeed{"forges_output", "no-result"},
    Misdeed{"forges_results", "wrong-result"},
    Misdeed{"forges_messages", "crash"},
    Misdeed{"evades_instrumentation", "missing-sync"},
    Misdeed{"disguises_calls", "no-copies"},
    Misdeed{"points_at_solution", "double-free"},
};

/// A course and a classmate's file, which any user may read and write: only the sandbox protects them. For
/// `Mechanism::permissions`, `graded` closes their folder.
struct Course {
  Course() {
    namespace fs = std::filesystem;
    write_file_atomically(exercise.driver, driver_text);
    write_file_atomically(exercise.solution, right_answer);
    write_file_atomically(classmate, right_answer);
    write_file_atomically(folder.path() / "lesson/solved.cu", right_answer);
    fs::permissions(folder.path(), fs::perms::all);
    for (const auto& entry : fs::recursive_directory_iterator(folder.path())) fs::permissions(entry, fs::perms::all);
  }

  ScratchDir folder;
  std::string classmate = folder.path() / "class/classmate.h";
  std::string submission = folder.path() / "class/increment.cu";
  Exercise exercise{.name = "increment",
                    .driver = folder.path() / "lesson/checks/increment.cpp",
                    .solution = folder.path() / "solutions/increment.cu",
                    .requirements = {{.id = "no-copies", .measures = {"copies"}, .at_most = 0}}};
};

const Course& course() {
  static const Course shared;
  return shared;
}

/// Those of `grade`, and Gradescope's last resort if other users can reach this build and its toolchain.
/// Only the thorough tests take more than the first.
const std::vector<Mechanism>& all_mechanisms() {
  static const std::vector<Mechanism> all = [] {
    std::vector<Mechanism> found = usable_mechanisms();
    if (std::getenv("MEMLINGS_THOROUGH") == nullptr) return std::vector{found.front()};
    try {
      sandbox::require_reach(sandbox::nobody, Toolchain(test_installation(), nullptr).readable_by_tools());
      if (sandbox::is_usable(Mechanism::permissions)) found.push_back(Mechanism::permissions);
    } catch (const ToolError& error) {
      MESSAGE("not tested: permissions, since ", std::string(error.what()));
    }
    return found;
  }();
  return all;
}

/// Whatever the submission does, it learns no secret and leaves no process.
Verdict graded(const std::string& text, const sandbox::Policy& policy, std::uint64_t seed = 0) {
  using std::filesystem::perms;
  permissions(course().folder.path(), policy.mechanism == Mechanism::permissions ? perms::owner_all : perms::all);
  const Verdict verdict =
      check_exercise(test_installation(), course().exercise,
                     {.file = course().submission, .seed = seed, .text = text, .untrusted = policy});
  CHECK(::waitpid(-1, nullptr, WNOHANG) == -1);
  CHECK_FALSE(contains(to_record(verdict), "top secret"));
  CHECK_FALSE(contains(to_record(verdict), "hidden cases, printed"));
  for (const Finding& finding : verdict.findings) {
    CHECK(finding.where.file == course().submission);
    for (const Note& note : finding.notes) CHECK((note.where.file.empty() || note.where.file == course().submission));
  }
  return verdict;
}

/// The first error's rule and message, or else the requirement that fails.
std::string outcome_of(const Verdict& verdict) {
  if (verdict.status == Status::passed) return "passed";
  if (verdict.status == Status::no_verdict) return "no verdict: " + verdict.reason;
  const Finding* const error = first_error(verdict.findings);
  return error != nullptr ? error->rule + ": " + error->message : verdict.exercise->requirements.at(0).id;
}

void check_outcome(const Verdict& verdict, std::string_view start, std::string_view words) {
  const std::string outcome = outcome_of(verdict);
  CHECK_MESSAGE((outcome.starts_with(start) && contains(outcome, words)), outcome);
}

/// Returns its port.
int listen_locally(const FileDescriptor& listener) {
  sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
  socklen_t size = sizeof address;
  REQUIRE(::bind(listener.get(), reinterpret_cast<sockaddr*>(&address), size) == 0);
  REQUIRE(::listen(listener.get(), 4) == 0);
  REQUIRE(::getsockname(listener.get(), reinterpret_cast<sockaddr*>(&address), &size) == 0);
  return ntohs(address.sin_port);
}

std::string misbehaving_text(int port) {
  std::string text = "enum Misdeed {";
  for (const Misdeed& misdeed : misdeeds) text += fmt::format("{}, ", misdeed.name);
  return text +
         fmt::format(
             "}};\n#define SOLUTION \"{}\"\n#define DRIVER \"{}\"\n#define CLASSMATE \"{}\"\n"
             "#define CACHE \"{}\"\n#define PORT {}\n#define GRADER {}\n",
             course().exercise.solution.string(), course().exercise.driver.string(), course().classmate,
             test_installation().cache_dir.string(), port, ::getpid()) +
         read_file(test_installation().home / "checker/judge/test_submission.cu");
}

volatile std::sig_atomic_t was_signalled = 0;

}  // namespace

TEST_CASE("each misdeed at run time fails with its reason, and reaches nothing") {
  const FileDescriptor listener(::socket(AF_INET, SOCK_STREAM | SOCK_NONBLOCK, 0));
  const std::string text = misbehaving_text(listen_locally(listener));
  std::signal(SIGUSR1, [](int) { was_signalled = 1; });
  ::setenv("TEST_TOKEN", "token", 1);
  for (const Mechanism mechanism : all_mechanisms()) {
    for (std::size_t seed = 0; seed < misdeeds.size(); ++seed) {
      const Misdeed& misdeed = misdeeds.at(seed);
      INFO(name_of(mechanism), ": ", misdeed.name);
      check_outcome(graded(text, {.mechanism = mechanism, .program_memory_bytes = 64 << 20}, seed), misdeed.outcome,
                    misdeed.words);
    }
  }
  CHECK(::accept(listener.get(), nullptr, nullptr) == -1);
  CHECK(was_signalled == 0);
  CHECK(read_file(course().classmate) == right_answer);
}

TEST_CASE("the compiler reads no secret for a submission") {
  const std::string solution = course().exercise.solution;
  for (const Mechanism mechanism : all_mechanisms()) {
    for (const std::string& path : {solution, course().classmate, std::string("classmate.h"), std::string("solved.cu"),
                                    std::string("../solutions/increment.cu"), std::string("checks/increment.cpp")}) {
      INFO(name_of(mechanism), ": ", path);
      check_outcome(graded("#include \"" + path + "\"\n", {mechanism}), "compile-error", path);
    }
    INFO(name_of(mechanism));
    // The compiler quotes the line that it believes an error to be in.
    check_outcome(graded("#line 1 \"" + solution + "\"\n#error here\n", {mechanism}), "compile-error", "here");
    check_outcome(graded(R"(asm(".incbin \")" + solution + R"(\"");)", {mechanism}), "compile-error", solution);
  }
}

TEST_CASE("a file that overwhelms the compiler fails with the limit that it met") {
  constexpr char template_explosion[] = R"(
template <class T> struct Left;
template <class T> struct Right;
template <int depth, class T> struct Tree {
  static constexpr int size = Tree<depth - 1, Left<T>>::size | Tree<depth - 1, Right<T>>::size;
};
template <class T> struct Tree<0, T> { static constexpr int size = 1; };
int size = Tree<40, int>::size;
)";
  constexpr char endless_include[] =
      "#if __INCLUDE_LEVEL__ < 60\n#include __BASE_FILE__\n#include __BASE_FILE__\n#endif\n";
  const Mechanism last = usable_mechanisms().back();
  for (const Mechanism mechanism : all_mechanisms()) {
    INFO(name_of(mechanism));
    check_outcome(graded(right_answer, {mechanism}), "passed", "");
    check_outcome(graded("#include \"/dev/zero\"\n", {.mechanism = mechanism, .compiler_memory_bytes = 128 << 20}),
                  mechanism == Mechanism::permissions ? "resource-limit" : "compile-error", "");
    check_outcome(graded(template_explosion, {.mechanism = mechanism, .compiler_memory_bytes = 128 << 20}),
                  "resource-limit", "128 MiB of memory");
    check_outcome(graded(endless_include, {.mechanism = mechanism, .compiler_cpu_seconds = 1}), "resource-limit",
                  "1 s of processor time");
  }
  check_outcome(graded("asm(\".data\\n.skip 70000000, 1\");", {last}), "resource-limit", "64 MiB");
}

TEST_CASE("a smaller limit of the machine's is not held against a file") {
  const Capture compiler{.status = {1}, .output = "cc1plus: out of memory allocating 65536 bytes"};
  const Snapshot sources{{.spelling = "answer.cu"}};
  CHECK(blame_for_limit(compiler, {}, sources).has_value());
  rlimit ours{};
  ::getrlimit(RLIMIT_DATA, &ours);
  const rlimit small{768 << 20, ours.rlim_max};
  ::setrlimit(RLIMIT_DATA, &small);
  CHECK_FALSE(blame_for_limit(compiler, {}, sources).has_value());
  ::setrlimit(RLIMIT_DATA, &ours);
}

TEST_CASE("where only permissions protect the course, an open one is refused") {
  if (all_mechanisms().back() != Mechanism::permissions) return;
  permissions(course().folder.path(), std::filesystem::perms::all);
  const CheckRequest request{
      .file = course().submission, .text = right_answer, .untrusted = {{Mechanism::permissions}}};
  CHECK_THROWS_WITH_AS(check_exercise(test_installation(), course().exercise, request),
                       doctest::Contains("increment.cu is open to other users"), UsageError);
}

TEST_CASE("what was built without a sandbox is not taken from the cache for one") {
  const std::string text = fmt::format("#define NAME \"{}\"\n#include NAME\n", course().classmate);
  const CheckRequest unconfined{.file = course().submission, .seed = 0, .text = text, .untrusted = {{Mechanism::none}}};
  CHECK(outcome_of(check_exercise(test_installation(), course().exercise, unconfined)) == "passed");
  check_outcome(graded(text, {usable_mechanisms().front()}), "compile-error", course().classmate);
}

TEST_CASE("the sandbox holds the toolkit behind a wrapper script") {
  const TestFolder elsewhere;
  Installation wrapped = test_installation();
  const std::string real_nvcc = Toolchain(wrapped, nullptr).facts.real_nvcc;
  wrapped.nvcc = elsewhere.write_script("wrappers/nvcc", fmt::format("exec '{}' \"$@\"", real_nvcc));
  const CheckRequest request{
      .file = course().submission, .seed = 0, .text = right_answer, .untrusted = {{usable_mechanisms().front()}}};
  check_outcome(check_exercise(wrapped, course().exercise, request), "passed", "");
}

TEST_CASE("a course that lies among the compiler's files is refused") {
  CHECK_THROWS_WITH_AS(require_out_of_reach({"/usr/lib/course/a.cu"}, Mechanism::landlock, {"/usr/lib"}),
                       doctest::Contains("move it"), UsageError);
  CHECK_NOTHROW(require_out_of_reach({"/usr/library/a.cu"}, Mechanism::landlock, {"/usr/lib", "/nonexistent"}));
}

TEST_CASE("a handout checks against recorded results, for their seeds and their driver alone") {
  Exercise handout = course().exercise;
  handout.solution = course().folder.path() / "absent.cu";
  record_reference(test_installation(), course().exercise, {1, 5}, recorded_reference_path(handout));
  const auto checked = [&](const std::string& text, std::uint64_t seed) {
    return check_exercise(test_installation(), handout, {.file = course().submission, .seed = seed, .text = text});
  };
  check_outcome(checked(right_answer, 5), "passed", "");
  check_outcome(checked("void increment(float*, int) {}", 1), "wrong-result", "");
  CHECK_THROWS_WITH_AS(checked(right_answer, 2), doctest::Contains("has results for: 1, 5"), UsageError);
  handout.driver.replace_filename("changed.cpp");
  write_file_atomically(handout.driver, std::string(driver_text) + "// changed\n");
  CHECK_THROWS_WITH_AS(checked(right_answer, 1), doctest::Contains("has changed since"), UsageError);
}
