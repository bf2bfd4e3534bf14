#include "support/environment.hpp"

#include <cstdlib>

#include "support/text.hpp"

namespace memlings {

std::string environment_value(const char* name) {
  const char* const value = std::getenv(name);
  return value != nullptr ? value : "";
}

std::vector<std::string> environment_list(const char* name, const char* fallback) {
  const char* const value = std::getenv(name);
  std::vector<std::string> entries = split(value != nullptr ? value : fallback, ':');
  if (entries.back().empty()) entries.pop_back();
  return entries;
}

}  // namespace memlings
