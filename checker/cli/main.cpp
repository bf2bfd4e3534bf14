#include <unistd.h>

#include <algorithm>
#include <cstdlib>

#include "cli/common_options.hpp"
#include "cli/configuration.hpp"
#include "cli/console.hpp"
#include "cli/interruption.hpp"
#include "output/json/json.hpp"
#include "support/errors.hpp"
#include "support/janitor.hpp"

namespace memlings {
namespace {

/// Looked for by hand, since the command line may be just what is wrong.
bool asks_for_json(const std::vector<std::string>& words) {
  const auto ours_end = std::find(words.begin(), words.end(), "--");
  return std::find(words.begin(), ours_end, "--json") != ours_end;
}

/// Starts over through the launcher, which builds the rest first. Returns only if that cannot be started.
void hand_over_to_whole_checker(const std::vector<std::string>& words) {
  const std::string launcher = own_sources() / "memlings";
  std::vector<const char*> arguments{"sh", launcher.c_str()};
  for (const std::string& word : words) arguments.push_back(word.c_str());
  arguments.push_back(nullptr);
  ::setenv("MEMLINGS_WHOLE_CHECKER", "1", 1);
  ::execv("/bin/sh", const_cast<char* const*>(arguments.data()));
}

int run(const std::vector<std::string>& words) {
  const auto fail = [&](const std::string& message, int status) {
    if (asks_for_json(words)) print(Channel::output, error_json(message));
    print(Channel::error, page_for(Channel::error).prose({{"error: ", Ink::red}, {message}}, 2));
    return status;
  };
  try {
    const Janitor janitor;
    return dispatch(words);
  } catch (const NeedsWholeChecker&) {
    hand_over_to_whole_checker(words);
    return fail("cannot start the launcher, which builds this command", exit_no_verdict);
  } catch (const UsageError& error) {
    return fail(error.what(), exit_wrong_call);
  } catch (const ToolError& error) {
    return fail(error.what(), exit_no_verdict);
  } catch (const std::exception& error) {
    return fail(std::string(error.what()) + "\nThis is no fault of your code; `memlings doctor` may tell more.",
                exit_no_verdict);
  }
}

}  // namespace
}  // namespace memlings

int main(int count, char** words) {
  memlings::catch_interruptions();
  const int status = memlings::run({words + std::min(count, 1), words + count});
  memlings::end_if_interrupted();
  return memlings::has_lost_output() ? memlings::exit_no_verdict : status;
}
